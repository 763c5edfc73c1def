/* A copy of the map's vectors, arranged so that kernels work on a vector in each lane. */
#pragma once

#include <stddef.h>

enum { FS_PANEL = 64 };

/* Centred on their mean and scaled to within +-1, so that no square overflows. Vectors of zeros
 * fill the last panel. */
typedef struct {
    size_t count, length;
    float *values;
} FsPanels;

void fs_panels_make(FsPanels *panels, const float *vectors, size_t count, size_t length);
void fs_panels_clear(FsPanels *panels);

/* The FS_PANEL vectors from `first`, a multiple of FS_PANEL, as [position * FS_PANEL + vector]. */
static inline float *fs_panel(const FsPanels *panels, size_t first)
{
    return panels->values + first * panels->length;
}
