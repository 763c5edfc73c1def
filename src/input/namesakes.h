/* Decides whether the tables of one node name are one node or several. */
#pragma once

#include "input/catalog.h"

/* Loads a list of parts and appends their nodes. `taken` has the names that a qualified one must
 * not be. */
bool fs_namesakes_load(const FsPart *parts, GHashTable *taken, GPtrArray *nodes, GError **error);
