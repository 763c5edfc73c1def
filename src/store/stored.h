/* What holds for a store as a whole: its generation, its settings and its marks. These, like all of
 * store/, work within the shelf's transaction. */
#pragma once

#include "detect/detector.h"
#include "store/shelf.h"

/* Both are 0 in a new store. */
typedef struct {
    int64_t generation; /* goes up with each change */
    int64_t revision;   /* the generation of the last change other than a mark */
} FsHead;

/* Fails if the store has to be upgraded first. */
bool fs_head_read(FsShelf *shelf, FsHead *head, GError **error);

/* Writes the head that follows that generation, for a change of anything. */
bool fs_head_revise(FsShelf *shelf, int64_t generation, GError **error);

/* How the store is scored. The first import chooses, and later ones follow. */
typedef struct {
    char *zone, *detector;
    FsDetectorOptions detector_options; /* but for `tuning` */
    float threshold;
    int64_t step;
    GStrv counters, gauges;
} FsSettings;

/* In a new store, the zone stays NULL. */
bool fs_settings_read(FsShelf *shelf, FsSettings *settings, GError **error);
bool fs_settings_write(FsShelf *shelf, const FsSettings *settings, GError **error);
void fs_settings_clear(FsSettings *settings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsSettings, fs_settings_clear)

typedef enum { FS_UNMARKED, FS_MARKED_EXPECTED, FS_MARKED_REAL } FsMarkKind;

typedef struct {
    int64_t incident;
    FsMarkKind kind;
} FsMark;

/* Of FsMark, the oldest first. */
GArray *fs_stored_marks(FsShelf *shelf, GError **error);

/* Sets or, with FS_UNMARKED, removes a mark, as the next generation. */
bool fs_stored_mark(FsShelf *shelf, FsMark mark, GError **error);
