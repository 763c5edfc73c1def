#include "store/shelf.h"

#include "base/error.h"
#include "store/shelf_jetstream.h"
#include "store/shelf_sqlite.h"

FsShelf *fs_shelf_open(const char *place, FsShelfAccess access, GError **error)
{
    if (fs_is_jetstream(place))
        return fs_jetstream_shelf_open(place, access, error);
    if (!*place || strstr(place, "://")) {
        fs_fail(error, FS_ERROR_USAGE, "--db takes the path of a file, or a nats:// or tls:// URL");
        return NULL;
    }
    return fs_sqlite_shelf_open(place, access == FS_SHELF_PROMPT ? FS_SHELF_REOPEN : access, error);
}

void fs_shelf_close(FsShelf *shelf)
{
    if (shelf)
        shelf->to->close(shelf);
}

bool fs_shelf_check_format(const char *place, int64_t format, GError **error)
{
    return format <= FS_STORE_FORMAT ||
           fs_fail(error, FS_ERROR_STORE,
                   "%s has store format %d, and this release reads up to %d; use a newer Forestall",
                   place, (int)format, FS_STORE_FORMAT);
}

bool fs_shelf_damaged(const FsShelf *shelf, const char *detail, GError **error)
{
    return fs_fail(error, FS_ERROR_STORE,
                   "%s is damaged (%s); restore it from a backup, or import into a new file",
                   shelf->place, detail);
}
