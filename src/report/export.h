#pragma once

#include <stdio.h>

#include "store/shelf.h"

/* Writes every stored sample as a long table, exactly: node by node, and then in time order. */
bool fs_export(FsShelf *shelf, int threads, FILE *out, GError **error);
