/* A bin is a lane. Sums run in one order, so every width gives the same bits. */
#include "predict/chances_kernel.h"

#include "base/simd.h"

enum { PARTS = FS_BINS / FS_LANES };

typedef struct {
    FsVec part[PARTS];
} Row;

#define EACH_PART _Pragma("GCC unroll 4") for (int k = 0; k < PARTS; k++)

FS_INLINE void add_scaled(Row *sum, const float *row, float scale)
{
    EACH_PART sum->part[k] += v_load(row + k * FS_LANES) * scale;
}

FS_INLINE void store(float *to, const Row *row)
{
    EACH_PART v_store(to + k * FS_LANES, row->part[k]);
}

static void advance(const FsChain *chain, int current, const FsChances *first, size_t steps,
                    FsChances *ahead, size_t stride)
{
    unsigned mode = v_flush_subnormals();
    /* The chance of each pair, by the previous bin and then the current one. */
    _Alignas(64) FsChances pairs[2][FS_BINS];
    memset(pairs[0], 0, sizeof pairs[0]);
    pairs[0][current] = *first;
    if (steps > 0)
        ahead[0] = *first;
    for (size_t step = 1; step < steps; step++) {
        const FsChances *before = pairs[(step - 1) % 2];
        Row all = {0};
        for (int bin = 0, state = 0; bin < FS_BINS; bin++) {
            Row next = {0};
            for (; state < chain->ends[bin]; state++)
                add_scaled(&next, chain->after_two[state].of,
                           before[chain->previous[state]].of[bin]);
            store(pairs[step % 2][bin].of, &next);
            EACH_PART all.part[k] += next.part[k];
        }
        store(ahead[step * stride].of, &all);
    }
    v_restore_mode(mode);
}

static float weigh(const FsTan *tan, const FsChances *chances, size_t first, size_t end)
{
    unsigned mode = v_flush_subnormals();
    Row total = {0};
    for (size_t i = first; i < end; i++) {
        const FsTanNode *node = &tan->nodes[i];
        Row even = {0}, odd = {0};
        for (int bin = 0; bin < FS_BINS; bin += 2) {
            add_scaled(&even, node->impact[bin], chances[node->parent].of[bin]);
            add_scaled(&odd, node->impact[bin + 1], chances[node->parent].of[bin + 1]);
        }
        EACH_PART total.part[k] +=
            (even.part[k] + odd.part[k]) * v_load(chances[i].of + k * FS_LANES);
    }
    float lanes[FS_BINS], sum = 0;
    store(lanes, &total);
    for (int bin = 0; bin < FS_BINS; bin++)
        sum += lanes[bin];
    v_restore_mode(mode);
    return sum;
}

const FsChancesKernel FS_KERNEL(fs_chances_kernel) = {advance, weigh};
