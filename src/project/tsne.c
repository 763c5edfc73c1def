/* t-SNE (van der Maaten and Hinton, 2008), by gradient descent with momentum and a gain for each
 * coordinate. The learning rate is the count over the exaggeration, so that the steps needed hardly
 * grow with the count. */
#include "project/tsne.h"

#include <glib.h>

#include "base/random.h"
#include "project/force_kernel.h"

enum { LATE_STEPS = 375, STEPS_PER_DIVISION = 8 };

/* Exaggeration gathers a large layout's clusters, but shrinks a small one until its order is lost.
 */
enum { LEAST_EARLY_STEPS = 30, MOST_EARLY_STEPS = 125, POINTS_PER_EARLY_STEP = 50 };

static const float EARLY_EXAGGERATION = 12, MOMENTUM = 0.8F;
static const float LEAST_GAIN = 0.01F, LONGEST_STEP = 5;
static const double FIRST_DEVIATION = 1e-4;
static const double JITTER = 0.01; /* of that deviation: points in one place could never part */

typedef struct {
    float speed, gain;
} Motion;

typedef struct {
    const FsForceKernel *kernel;
    FsAffinities links;
    FsTree tree;
    FsPoint *points, *pull, *push;
} Layout;

static void place(FsPoint *points, const float *x, const float *y, size_t count)
{
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (double)x[i] * x[i];
    double deviation = sqrt(squares / (double)count);
    FsRandom random = fs_random_new(1);
    for (size_t i = 0; i < count; i++) {
        points[i].x =
            (float)(FIRST_DEVIATION * (x[i] / deviation + JITTER * fs_random_normal(&random)));
        points[i].y =
            (float)(FIRST_DEVIATION * (y[i] / deviation + JITTER * fs_random_normal(&random)));
    }
}

static inline float advance(Motion *motion, float slope)
{
    float gain = motion->speed * slope < 0 ? motion->gain + 0.2F : motion->gain * 0.8F;
    motion->gain = MAX(gain, LEAST_GAIN);
    float speed = MOMENTUM * motion->speed - motion->gain * slope;
    return motion->speed = CLAMP(speed, -LONGEST_STEP, LONGEST_STEP);
}

static void descend(Layout *layout, int steps, float exaggeration)
{
    size_t count = layout->tree.count;
    FsPoint *points = layout->points, *pull = layout->pull, *push = layout->push;
    g_autofree Motion *motions = g_new0(Motion, 2 * count);
    for (size_t i = 0; i < 2 * count; i++)
        motions[i].gain = 1;

    for (int step = 0; step < steps; step++) {
        if (step % STEPS_PER_DIVISION == 0)
            fs_tree_divide(&layout->tree, points);
        fs_tree_follow(&layout->tree, points);
        layout->kernel->attract(&layout->links, points, count, pull);
        double closeness = fmax(layout->kernel->repel(&layout->tree, push), 1e-6);
        float pulling = (float)count, pushing = (float)(pulling / exaggeration / closeness);
        /* Floats tell a shrunken layout's points apart only near the origin. */
        FsPoint centre = layout->tree.cells[0].centre;
        for (size_t i = 0; i < count; i++) {
            float slope_x = pulling * pull[i].x - pushing * push[i].x;
            float slope_y = pulling * pull[i].y - pushing * push[i].y;
            points[i].x += advance(&motions[2 * i], slope_x) - centre.x;
            points[i].y += advance(&motions[2 * i + 1], slope_y) - centre.y;
        }
    }
}

void fs_tsne(const FsNeighbours *near, float *x, float *y)
{
    size_t count = near->count;
    g_autofree FsPoint *points = g_new(FsPoint, count);
    g_autofree FsPoint *pull = g_new(FsPoint, count);
    g_autofree FsPoint *push = g_new(FsPoint, count);
    Layout layout = {.kernel = FS_KERNEL_PICK(fs_force_kernel, fs_cpu_lanes()),
                     .links = fs_affinities_make(near),
                     .tree = fs_tree_make(count),
                     .points = points,
                     .pull = pull,
                     .push = push};
    place(points, x, y, count);
    int early_steps = (int)MIN(LEAST_EARLY_STEPS + count / POINTS_PER_EARLY_STEP, MOST_EARLY_STEPS);
    descend(&layout, early_steps, EARLY_EXAGGERATION);
    descend(&layout, LATE_STEPS, 1);
    for (size_t i = 0; i < count; i++) {
        x[i] = points[i].x;
        y[i] = points[i].y;
    }
    fs_tree_clear(&layout.tree);
    fs_affinities_clear(&layout.links);
}
