/* Seeded signals, and a way to run at each vector width, for the period, STL and CloudDet tests. */
#pragma once

#include <glib.h>
#include <math.h>

#include "base/cpu.h"

static inline double gaussian(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

static inline double sine(double time, double period)
{
    return sin(2 * G_PI * time / period);
}

/* Makes later objects use this width. False if the processor lacks it. */
static inline gboolean use_lanes(int lanes)
{
    g_autofree char *text = g_strdup_printf("%d", lanes);
    g_setenv("FORESTALL_LANES", text, TRUE);
    return fs_cpu_lanes() == lanes;
}

/* Ends on the widest, so that what follows runs on it. */
#define FOR_EACH_WIDTH(lanes)                                                                      \
    for (int(lanes) = 4; (lanes) <= FS_MOST_LANES && use_lanes(lanes); (lanes) *= 2)
