/* One name is often spelled in several ways: web-1 and WEB-1, or an accent joined or apart. */
#pragma once

#include "input/catalog.h"

/* The same for all spellings of a name. */
char *fs_name_key(const char *name);

/* Gives each of a node's metrics its commonest spelling, unless the spellings run side by side. */
void fs_unify_metrics(const GPtrArray *tracks);

/* The commonest of the tracks' spellings of their node, or NULL if those are different nodes. */
const char *fs_unify_node(const GPtrArray *tracks);
