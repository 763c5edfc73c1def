#pragma once

#include "project/panels.h"

/* Places the vectors on their first two principal axes, found only roughly if they are close in
 * variance to the next. */
void fs_principal_plane(const FsPanels *panels, float *x, float *y);
