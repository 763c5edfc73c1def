#include "project/plane.h"

#include <glib.h>
#include <string.h>

#include "project/eigen.h"
#include "project/panels_kernel.h"

enum { STEPS = 10 };

typedef struct {
    const FsPanelsKernel *kernel;
    const FsPanels *panels;
    const double *taken; /* the first axis, or zeros while that is being found */
} Search;

static void remove_taken(const Search *search, double *vector)
{
    double along = 0;
    for (size_t at = 0; at < search->panels->length; at++)
        along += vector[at] * search->taken[at];
    for (size_t at = 0; at < search->panels->length; at++)
        vector[at] -= along * search->taken[at];
}

static void multiply(const void *data, const double *vector, double *product)
{
    const Search *search = data;
    const FsPanels *panels = search->panels;
    g_autofree double *axis = g_memdup2(vector, panels->length * sizeof(double));
    remove_taken(search, axis);
    for (size_t first = 0; first < panels->count; first += FS_PANEL) {
        float scores[FS_PANEL];
        search->kernel->project(fs_panel(panels, first), panels->length, axis, scores);
        search->kernel->combine(fs_panel(panels, first), panels->length, scores, product);
    }
    remove_taken(search, product);
}

static void find_axis(const Search *search, double *axis, float *places)
{
    const FsPanels *panels = search->panels;
    fs_leading_eigenvector((FsCovariance){panels->length, multiply, search}, STEPS, axis);
    remove_taken(search, axis);
    for (size_t first = 0; first < panels->count; first += FS_PANEL) {
        float scores[FS_PANEL];
        search->kernel->project(fs_panel(panels, first), panels->length, axis, scores);
        memcpy(places + first, scores, MIN(FS_PANEL, panels->count - first) * sizeof(float));
    }
}

void fs_principal_plane(const FsPanels *panels, float *x, float *y)
{
    const FsPanelsKernel *kernel = FS_KERNEL_PICK(fs_panels_kernel, fs_cpu_lanes());
    g_autofree double *first = g_new0(double, panels->length);
    g_autofree double *second = g_new0(double, panels->length);
    find_axis(&(Search){kernel, panels, second}, first, x);
    find_axis(&(Search){kernel, panels, first}, second, y);
}
