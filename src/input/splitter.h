/* Cuts lines into cells. Regular rows are cut where they lie; the others are copied into the same
 * form, through libcsv if they have quoted cells. */
#pragma once

#include "input/cells.h"
#include "input/text.h"

enum { FS_MOST_COLUMNS = 250000 };

typedef struct FsSplitter FsSplitter;

FsSplitter *fs_splitter_new(char separator);
void fs_splitter_free(FsSplitter *splitter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsSplitter, fs_splitter_free)

/* Cuts up to `most` rows from the start of the window and drops them from it, without filling it.
 * With SIZE_MAX it may write over them.
 *
 * Blank rows are passed over. The rows are `width` wide, once empty cells past the first `needed`
 * are added or removed. A row of another width comes alone. There are no rows if the window ends
 * inside a quoted cell. They last until the next call or until the window is filled. */
bool fs_splitter_cut(FsSplitter *splitter, FsText *window, size_t width, size_t needed, size_t most,
                     FsRows *rows, GError **error);

/* Puts the rows of the last cut back into the window as they were, from that line on. */
void fs_splitter_put_back(FsSplitter *splitter, FsText *window, uint64_t line);
