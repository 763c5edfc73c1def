/* Follows one node's scored blocks, and sums them up in its record. */
#pragma once

#include "detect/episode.h"
#include "detect/silence.h"
#include "fleet/record.h"

typedef struct FsWatch FsWatch;

/* The cursors are fresh, and they and the node outlive the watch. `from` is the reported range's
 * start, in seconds. */
FsWatch *fs_watch_new(const FsNode *node, const FsGridCursor *cursors, float threshold,
                      int64_t from);
void fs_watch_block(FsWatch *watch, const FsNodeBlock *block);

/* Those in which the node had a cell, so far. */
uint64_t fs_watch_rows(const FsWatch *watch);

/* Appends what it carries on, at a time where a bucket ends. */
void fs_watch_save(FsWatch *watch, GByteArray *state);

/* Copies the silence and each series' episode out of a saved state, if that can be used. */
bool fs_watch_peek(const GByteArray *state, size_t series, FsSilence *silence, FsEpisode *episodes);

typedef struct {
    const GByteArray *state;
    int64_t time;               /* at which that was saved */
    const FsNodeRecord *record; /* as it was finished since, with its detail */
    const GArray *findings;     /* of that record, in their order then */
} FsWatchPast;

/* Goes on from there with the same series, or returns NULL if that state cannot be used. */
FsWatch *fs_watch_resume(const FsNode *node, const FsGridCursor *cursors, float threshold,
                         const FsWatchPast *past);

/* Frees the watch. The record has its profiles and their detail. */
FsNodeRecord *fs_watch_finish(FsWatch *watch);
