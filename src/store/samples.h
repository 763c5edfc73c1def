/* A node's samples on the shelf, in chunks of time. */
#pragma once

#include "store/nodes.h"

/* The seconds in a chunk: some thousand cells, and a whole number of days and of every step. */
int64_t fs_chunk_span(const FsGridCursor *cursors, size_t count);

/* The place of the node's last chunk that starts by that time, in seconds, or else 0. */
size_t fs_chunk_of(const FsStoredNode *node, int64_t time);

/* The chunks from `first` and before `end`, for some of the series, or with `wanted` NULL for all.
 * A series may come out with no sample. */
FsNode *fs_samples_read(FsShelf *shelf, const FsStoredNode *stored, size_t first, size_t end,
                        const uint32_t *wanted, size_t count, GError **error);

/* Writes the samples of one chunk, and counts them in it. */
bool fs_samples_write(FsShelf *shelf, const FsNode *node, int64_t span, FsChunk *chunk,
                      GError **error);

/* A checkpoint is a short cut: whatever cannot use it starts from the node's first chunk. */
bool fs_checkpoint_write(FsShelf *shelf, const char *node, int64_t number,
                         const GByteArray *scoring, const GByteArray *watch, GError **error);
bool fs_checkpoint_read(FsShelf *shelf, const char *node, int64_t number, GByteArray *scoring,
                        GByteArray *watch, GError **error);

/* The place of the last chunk up to `chunk` that has a checkpoint, or 0. */
size_t fs_checkpoint_before(const FsStoredNode *node, size_t chunk);

/* Removes the chunks from `first` on, and their checkpoints. */
bool fs_chunks_remove(FsShelf *shelf, const FsStoredNode *node, size_t first, GError **error);
