/* Says how a file was understood, for fs_input_shapes. */
#pragma once

#include "input/table.h"

/* Once it has been read. Both do nothing unless that is asked for. */
void fs_table_describe(const FsTable *table, const FsText *text, const FsNumbers *numbers);
void fs_replies_describe(const FsLegends *legends, const FsText *text);
