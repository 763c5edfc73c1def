/* Numbers the distinct contents of some columns, taken together, in order of appearance. */
#pragma once

#include <glib.h>

#include "input/cells.h"

typedef struct FsDictionary FsDictionary;

/* `columns`, of size_t, outlives the dictionary. Unless it `is_exact`, control characters become
 * spaces, and spaces of any kind around a cell are dropped. */
FsDictionary *fs_dictionary_new(const GArray *columns, bool is_exact);
void fs_dictionary_free(FsDictionary *dictionary);

/* Of text, for each column of the table: what an empty cell stands for. They may change between
 * reads, and outlive the reading. */
void fs_dictionary_use_defaults(FsDictionary *dictionary, const GPtrArray *defaults);

void fs_dictionary_read(FsDictionary *dictionary, const FsRows *rows, uint32_t *ids);

/* Frees what only reading needs. */
void fs_dictionary_finish(FsDictionary *dictionary);

size_t fs_dictionary_count(const FsDictionary *dictionary);

/* What the `index`th column held. */
const char *fs_dictionary_cell(const FsDictionary *dictionary, uint32_t id, size_t index);
