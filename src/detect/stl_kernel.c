/* STL: seasonal-trend decomposition by loess (Cleveland, Cleveland, McRae and Terpenning, 1990),
 * with one inner pass and five robust ones, as CloudDet sets it.
 *
 * A pass smooths the detrended values of each phase of the cycle, takes the slow part out of that
 * to leave the season, and smooths the rest into the trend. Between passes, points far from the
 * fit lose weight. The seasonal fits are constants and the others are lines, which are evaluated
 * every tenth of their span and interpolated. Edge cases follow statsmodels.
 *
 * Departures: points can be absent, the first pass takes weights, the outlier cutoff has a floor,
 * and period 0 skips the season. No operation is fused, so every width gives the same bits. */
#include "detect/stl_kernel.h"

#include <glib.h>
#include <math.h>

#include "base/simd.h"

/* The points of one loess fit, and their weights by distance. */
typedef struct {
    int points, span; /* of the whole series, and as asked for */
    int first, size;
    int offset; /* of the fitted position from `first` */
    float *tricube;
} Neighbourhood;

static Neighbourhood neighbourhood(const FsStl *stl, int points, int span)
{
    return (Neighbourhood){points, span, 0, MIN(span, points), G_MININT, stl->tricube};
}

/* `position` may be one step outside the series. Away from the ends the weights stay the same. */
FS_INLINE void centre_on(Neighbourhood *near, int position)
{
    near->first = CLAMP(position - near->span / 2, 0, near->points - near->size);
    int offset = position - near->first;
    if (offset == near->offset)
        return;
    near->offset = offset;
    int reach = MAX(offset, near->size - 1 - offset) + (near->span - near->size) / 2;
    for (int i = 0; i < near->size; i += FS_LANES) {
        FsVec distance = v_abs(v_lane_numbers() + (float)(i - offset)) / (float)reach;
        FsVec root = 1 - distance * distance * distance;
        v_store(near->tricube + i, v_select(distance <= 0.999F, root * root * root, v_all(0)));
    }
}

FS_INLINE FsVec fit_constant(const Neighbourhood *near, const FsVec *values, const FsVec *weights,
                             int stride, FsVec without_weight)
{
    FsVec total = {0}, sum = {0};
    for (int i = 0, at = near->first * stride; i < near->size; i++, at += stride) {
        FsVec weight = near->tricube[i] * weights[at];
        total += weight;
        sum += weight * values[at];
    }
    return v_select(total > 0, sum / total, without_weight);
}

FS_INLINE FsVec fit_line(const Neighbourhood *near, const FsVec *values, const FsVec *weights)
{
    values += near->first;
    weights += near->first;
    FsVec total = {0}, sum_x = {0}, sum_xx = {0}, sum_y = {0}, sum_xy = {0};
    FsVec x = v_all((float)-near->offset);
    for (int i = 0; i < near->size; i++, x += 1) {
        FsVec weight = near->tricube[i] * weights[i], weighted_x = weight * x;
        total += weight;
        sum_x += weighted_x;
        sum_xx += weighted_x * x;
        sum_y += weight * values[i];
        sum_xy += weighted_x * values[i];
    }
    FsVec share = 1 / total, mean_x = sum_x * share, mean_y = sum_y * share;
    FsVec spread = sum_xx * share - mean_x * mean_x;
    FsVec slope = (sum_xy * share - mean_x * mean_y) / spread;
    float least_deviation = 0.001F * (float)(near->points - 1);
    FsVec fit =
        v_select(spread > least_deviation * least_deviation, mean_y - slope * mean_x, mean_y);
    return v_select(total > 0, fit, values[near->offset]);
}

static void loess(const FsStl *stl, int span, const FsVec *values, const FsVec *weights,
                  FsVec *smooth)
{
    Neighbourhood near = neighbourhood(stl, stl->count, span);
    int last = stl->count - 1, jump = (span + 9) / 10;
    centre_on(&near, 0);
    smooth[0] = fit_line(&near, values, weights);
    for (int from = 0; from < last; from += jump) {
        int to = MIN(from + jump, last);
        centre_on(&near, to);
        smooth[to] = fit_line(&near, values, weights);
        FsVec rise = (smooth[to] - smooth[from]) * (1 / (float)(to - from));
        for (int i = from + 1; i < to; i++)
            smooth[i] = smooth[from] + rise * (float)(i - from);
    }
}

/* Smooths the phases from `first` up to `end`, which have `points` each, and extends them by one
 * cycle each way. So `cycles` starts a period before the window. */
static void smooth_phases(const FsStl *stl, FsStlSpans spans, int first, int end, int points)
{
    const FsVec *values = (FsVec *)stl->adjusted, *weights = (FsVec *)stl->weight;
    int period = spans.period;
    FsVec *cycles = (FsVec *)stl->cycles + period;
    Neighbourhood near = neighbourhood(stl, points, spans.seasonal);
    /* The cycle before the window comes last, as it may have to copy the first. */
    for (int turn = 0; turn <= points + 1; turn++) {
        int cycle = turn <= points ? turn : -1;
        const FsVec *fallback = cycle < 0        ? cycles
                                : cycle < points ? values + cycle * period
                                                 : cycles + (points - 1) * period;
        centre_on(&near, cycle);
        for (int phase = first; phase < end; phase++)
            cycles[cycle * period + phase] =
                fit_constant(&near, values + phase, weights + phase, period, fallback[phase]);
    }
}

/* Gives count - length + 1 means. `means` may be `values`. */
static void moving_average(const FsVec *values, int count, int length, FsVec *means)
{
    float share = 1 / (float)length;
    FsVec sum = {0};
    for (int i = 0; i < length; i++)
        sum += values[i];
    for (int i = 0; i < count - length; i++) {
        FsVec change = values[i + length] - values[i];
        means[i] = sum * share;
        sum += change;
    }
    means[count - length] = sum * share;
}

static void subtract(const FsVec *a, const FsVec *b, int count, FsVec *difference)
{
    for (int i = 0; i < count; i++)
        difference[i] = a[i] - b[i];
}

static void fit_season(FsStl *stl, FsStlSpans spans)
{
    int count = stl->count, period = spans.period;
    FsVec *cycles = (FsVec *)stl->cycles, *averaged = (FsVec *)stl->averaged;
    FsVec *season = (FsVec *)stl->season;

    subtract((FsVec *)stl->value, (FsVec *)stl->trend, count, (FsVec *)stl->adjusted);
    int longer_phases = count % period;
    if (longer_phases > 0)
        smooth_phases(stl, spans, 0, longer_phases, count / period + 1);
    smooth_phases(stl, spans, longer_phases, period, count / period);

    moving_average(cycles, count + 2 * period, period, averaged);
    moving_average(averaged, count + period + 1, period, averaged);
    moving_average(averaged, count + 2, 3, averaged);
    loess(stl, spans.low_pass, averaged, (FsVec *)stl->ones, season);
    subtract(cycles + period, season, count, season);
}

FS_INLINE FsMask count_below(const FsVec *sizes, int count, FsVec limit)
{
    FsMask even = {0}, odd = {0};
    for (int i = 0; i + 1 < count; i += 2) {
        even -= sizes[i] < limit;
        odd -= sizes[i + 1] < limit;
    }
    return count % 2 ? even + odd - (sizes[count - 1] < limit) : even + odd;
}

/* The median of the finite `sizes`. Floats that are not negative sort as their bits do, so the
 * lower middle value is built bit by bit: linear work, and no lane needs a branch of its own. */
static FsVec median(const FsVec *sizes, int count)
{
    FsMask finite = count_below(sizes, count, v_all(INFINITY));
    FsMask rank = (finite - 1) >> 1, bits = {0};
    for (int bit = 1 << 30; bit > 0; bit >>= 1)
        bits |= bit & (count_below(sizes, count, (FsVec)(bits | bit)) <= rank);

    FsVec lower = (FsVec)bits, next = v_all(INFINITY);
    FsMask up_to_lower = {0};
    for (int i = 0; i < count; i++) {
        up_to_lower -= sizes[i] <= lower;
        next = v_min(next, v_select(sizes[i] > lower, sizes[i], v_all(INFINITY)));
    }
    return (lower + v_select(up_to_lower > finite >> 1, lower, next)) / 2;
}

/* Bisquare weights, which reach 0 at six times the median residual. */
static void reweigh(FsStl *stl)
{
    const FsVec *value = (FsVec *)stl->value, *present = (FsVec *)stl->present;
    const FsVec *trend = (FsVec *)stl->trend, *season = (FsVec *)stl->season;
    FsVec *size = (FsVec *)stl->adjusted, *weight = (FsVec *)stl->weight;
    int count = stl->count;
    for (int i = 0; i < count; i++)
        size[i] = v_select(present[i] > 0, v_abs(value[i] - trend[i] - season[i]), v_all(INFINITY));
    FsVec per_cutoff = 1 / v_max(6 * median(size, count), v_all(FS_STL_LEAST_CUTOFF));
    for (int i = 0; i < count; i++) {
        FsVec share = size[i] * per_cutoff, root = 1 - share * share;
        weight[i] = v_select(share <= 0.999F, root * root, v_all(0));
    }
}

static void fit(FsStl *stl, FsStlSpans spans)
{
    FsVec *adjusted = (FsVec *)stl->adjusted;
    memset(stl->trend, 0, stl->count * sizeof(FsVec));
    memset(stl->season, 0, stl->count * sizeof(FsVec));
    for (int pass = 0; pass <= FS_STL_ROBUST_PASSES; pass++) {
        if (pass > 0)
            reweigh(stl);
        if (spans.period > 0)
            fit_season(stl, spans);
        subtract((FsVec *)stl->value, (FsVec *)stl->season, stl->count, adjusted);
        loess(stl, spans.trend, adjusted, (FsVec *)stl->weight, (FsVec *)stl->trend);
    }
}

const FsStlKernel FS_KERNEL(fs_stl_kernel) = {fit};
