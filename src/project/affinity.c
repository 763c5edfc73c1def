#include "project/affinity.h"

#include <glib.h>
#include <math.h>

#include "base/cpu.h"

enum { PERPLEXITY = 30, NEIGHBOURS_PER_PERPLEXITY = 3, LEAST_PERPLEXITY = 2, HALVINGS = 20 };

/* The search covers Gaussians from flat to 2^40 times narrower than the neighbourhood's square. */
static const float LEAST_LOG_SHARPNESS = -8, MOST_LOG_SHARPNESS = 40;

size_t fs_affinity_neighbours(size_t count)
{
    return MIN(count - 1, PERPLEXITY * NEIGHBOURS_PER_PERPLEXITY);
}

/* Writes Gaussian shares that sum to 1, and returns their entropy. */
static float spread(const FsNeighbour *own, size_t each, float sharpness, float *shares)
{
    float range = own[each - 1].square - own[0].square, total = 0, moment = 0;
    for (size_t j = 0; j < each; j++) {
        float exponent = range > 0 ? (own[j].square - own[0].square) / range * sharpness : 0;
        shares[j] = exponent < 30 ? expf(-exponent) : 0;
        total += shares[j];
        moment += shares[j] * exponent;
    }
    for (size_t j = 0; j < each; j++)
        shares[j] /= total;
    return logf(total) + moment / total;
}

static void calibrate(const FsNeighbour *own, size_t each, float *shares)
{
    float entropy = logf(fmaxf((float)each / NEIGHBOURS_PER_PERPLEXITY, LEAST_PERPLEXITY));
    float low = LEAST_LOG_SHARPNESS, high = MOST_LOG_SHARPNESS;
    for (int turn = 0; turn < HALVINGS; turn++) {
        float middle = (low + high) / 2;
        if (spread(own, each, exp2f(middle), shares) > entropy)
            low = middle;
        else
            high = middle;
    }
}

/* Lists each choice of a neighbour under both its ends. */
static FsAffinities list_both_ways(const FsNeighbours *near)
{
    size_t count = near->count, each = near->each, choices = count * each;
    FsAffinities links = {g_new0(size_t, count + 1), g_new(uint32_t, 2 * choices),
                          g_new(float, 2 * choices)};
    for (size_t i = 0; i < choices; i++)
        links.start[near->items[i].index]++;
    /* Each start stands at the end of its list, and moves back as that fills. */
    for (size_t i = 0; i < count; i++)
        links.start[i] += each + (i ? links.start[i - 1] : 0);
    links.start[count] = 2 * choices;

    g_autofree float *shares = g_new(float, each);
    for (size_t i = 0; i < count; i++) {
        const FsNeighbour *own = near->items + i * each;
        calibrate(own, each, shares);
        for (size_t j = 0; j < each; j++) {
            size_t there = --links.start[i], back = --links.start[own[j].index];
            links.other[there] = own[j].index;
            links.other[back] = (uint32_t)i;
            links.weight[there] = links.weight[back] = shares[j] / (float)(2 * count);
        }
    }
    return links;
}

FsAffinities fs_affinities_make(const FsNeighbours *near)
{
    FsAffinities listed = list_both_ways(near);
    size_t count = near->count, room = listed.start[count] + count * FS_MOST_LANES, end = 0;
    FsAffinities links = {g_new0(size_t, count + 1), g_new0(uint32_t, room), g_new0(float, room)};
    g_autofree float *sums = g_new0(float, count);
    for (size_t i = 0; i < count; i++) {
        for (size_t at = listed.start[i]; at < listed.start[i + 1]; at++)
            sums[listed.other[at]] += listed.weight[at];
        for (size_t at = listed.start[i]; at < listed.start[i + 1]; at++) {
            uint32_t other = listed.other[at];
            if (sums[other] > 0) {
                links.other[end] = other;
                links.weight[end++] = sums[other];
                sums[other] = 0;
            }
        }
        links.start[i + 1] = end = (end + FS_MOST_LANES - 1) / FS_MOST_LANES * FS_MOST_LANES;
    }
    fs_affinities_clear(&listed);
    return links;
}

void fs_affinities_clear(FsAffinities *links)
{
    g_free(links->start);
    g_free(links->other);
    g_free(links->weight);
    *links = (FsAffinities){0};
}
