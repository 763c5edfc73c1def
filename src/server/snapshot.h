/* One generation of a store: a catalogue with the marks laid over it. It never changes. */
#pragma once

#include "server/catalogue.h"

typedef struct {
    FsMarkKind mark;
    int64_t muted_by; /* an id, or 0 */
} FsMarking;

typedef struct {
    int64_t generation;
    FsCatalogue *catalogue;
    FsMarking *markings;   /* for each incident */
    double *metric_scores; /* for each metric */
} FsSnapshot;

/* Shares the catalogue of the earlier one, which may be NULL, if only marks have changed. A
 * snapshot is counted as a GRcBox, and one lock has to guard all counts. */
FsSnapshot *fs_snapshot_load(FsShelf *shelf, FsHead head, const FsSnapshot *earlier,
                             GError **error);
void fs_snapshot_release(FsSnapshot *snapshot);

static inline int64_t fs_snapshot_muted_by(const FsSnapshot *snapshot, const FsIncidentEntry *entry)
{
    return snapshot->markings[entry->index].muted_by;
}
