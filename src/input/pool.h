/* Keeps rows, sorted by node, from reading until loading: in memory up to a budget, and then in an
 * unlinked temporary file. Thread-safe. */
#pragma once

#include <stdbool.h>

#include "input/sheet.h"

typedef struct FsPool FsPool;

/* Some rows of one node. The stored bytes are the FsPiece before it, and then the columns. */
typedef struct {
    uint64_t place; /* an address, or an offset in the file */
    uint32_t rows;  /* 0 if there is no piece */
    bool on_disk;
} FsPiece;

/* All the rows of one node in one table. It stays this small however many pieces there are. */
typedef struct {
    FsPiece last;
    size_t rows;
    uint32_t arriving;       /* 0 outside fs_pool_store */
    uint32_t keys, next_key; /* for the table's estimate of its series */
} FsShelf;

FsPool *fs_pool_new(size_t budget, int threads);
void fs_pool_free(FsPool *pool);

/* The bytes to gather before each fs_pool_store. */
size_t fs_pool_batch_size(const FsPool *pool);

/* Moves each row to shelves[owners[row]], or with NULL to the first, and leaves the sheet empty. */
bool fs_pool_store(FsPool *pool, FsSheet *sheet, const uint32_t *owners, FsShelf *shelves,
                   GError **error);

/* Fills an empty sheet of the same width with the shelf's rows, in the order they came. */
bool fs_pool_fetch(FsPool *pool, const FsShelf *shelf, FsSheet *sheet, GError **error);
