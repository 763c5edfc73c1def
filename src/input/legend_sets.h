/* Names in free text, such as "alder cpu", show their nodes only when they are seen together. */
#pragma once

#include "input/legend.h"

/* Takes each name as the `metric` of its item, and replaces the item. True if any has a node. */
bool fs_legends_read_all(const FsLegends *legends, FsSeriesName *names, size_t count);
