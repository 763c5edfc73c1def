/* Where a store's entries are kept: values by key, changed all together or not at all. This is all
 * that a back end provides; docs/store.md says what the entries hold. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { FS_STORE_FORMAT = 2 };

/* No value that is put is larger, since JetStream's messages must stay under 1 MB. */
enum { FS_SHELF_MOST_BYTES = 1 << 19 };

typedef struct FsShelf FsShelf;

/* Between `begin` and its end, reads see one moment, and any thread may call the next three. */
typedef struct {
    /* Sets `format`, and refuses a newer one. */
    bool (*begin)(FsShelf *shelf, bool to_write, GError **error);
    /* Sets `value` to NULL if there is no such key. */
    bool (*get)(FsShelf *shelf, const char *key, GBytes **value, GError **error);
    bool (*put)(FsShelf *shelf, const char *key, const void *value, size_t size, GError **error);
    bool (*remove)(FsShelf *shelf, const char *key, GError **error);
    /* The store is then of FS_STORE_FORMAT. */
    bool (*commit)(FsShelf *shelf, GError **error);
    /* Ends it and keeps nothing. Does nothing if it has ended. */
    void (*abandon)(FsShelf *shelf);
    void (*close)(FsShelf *shelf);

    /* Begins to write, without shutting other writers out if the back end can. */
    bool (*begin_beside)(FsShelf *shelf, GError **error);
    /* Shuts them out, and from then on sees what they have committed. Like a commit, it fails with
     * FS_ERROR_BUSY if one of them has changed a key that this one has. */
    bool (*catch_up)(FsShelf *shelf, GError **error);
} FsShelfOperations;

struct FsShelf {
    const FsShelfOperations *to;
    char *place;
    int format;
};

typedef enum {
    FS_SHELF_REOPEN, /* one that this process has opened before */
    FS_SHELF_PROMPT, /* the same, for one who would rather fail than wait for a cluster */
    FS_SHELF_OPEN,   /* one that exists; it is checked for damage */
    FS_SHELF_CREATE, /* the same, or else a new one; a file goes again if it is closed empty */
} FsShelfAccess;

/* The place is a path or a NATS URL. One that is damaged, newer or no store is refused untouched.
 */
FsShelf *fs_shelf_open(const char *place, FsShelfAccess access, GError **error);
void fs_shelf_close(FsShelf *shelf);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsShelf, fs_shelf_close)

bool fs_shelf_check_format(const char *place, int64_t format, GError **error);

/* Sets the error and returns false. */
bool fs_shelf_damaged(const FsShelf *shelf, const char *detail, GError **error);
