/* Each vector's exact nearest neighbours, in all its dimensions. */
#pragma once

#include <stdint.h>

#include "project/panels.h"

typedef struct {
    float square; /* of the distance */
    uint32_t index;
} FsNeighbour;

typedef struct {
    size_t count, each;
    FsNeighbour *items; /* [vector * each + rank], nearest first, without the vector itself */
} FsNeighbours;

/* `each` is from 1 to one less than the count of vectors. Release `items` with g_free. */
FsNeighbours fs_neighbours_find(const FsPanels *panels, size_t each);
