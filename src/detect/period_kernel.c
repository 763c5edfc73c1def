/* A lane is a lag or a frequency. Every width adds in the same order and fuses nothing, so all
 * give the same bits, and a period never depends on the processor. */
#include "detect/period_kernel.h"

#include <float.h>

#include "base/simd.h"

enum { CHAINED_LANES = FS_PERIOD_CHAINS * FS_LANES };

static const float ROUNDING_ERROR = 4 * FLT_EPSILON;

/* A part of the window with less than this share of the energy is too flat to correlate. */
static const float FLAT_SHARE = 1e-3F;

static float dot(const float *a, const float *b, int count)
{
    float sums[FS_MOST_LANES];
    for (int lane = 0; lane < FS_MOST_LANES; lane += FS_LANES) {
        FsVec sum = {0};
        for (int i = lane; i < count; i += FS_MOST_LANES)
            sum += v_load(a + i) * v_load(b + i);
        v_store(sums + lane, sum);
    }
    float quarters[4];
    for (int i = 0; i < 4; i++)
        quarters[i] = (sums[i] + sums[i + 4]) + (sums[i + 8] + sums[i + 12]);
    return (quarters[0] + quarters[1]) + (quarters[2] + quarters[3]);
}

static float largest_magnitude(const float *values, int count)
{
    FsVec lanes = {0};
    for (int i = 0; i < count; i += FS_LANES)
        lanes = v_max(v_abs(v_load(values + i)), lanes);
    float largest = 0;
    for (int lane = 0; lane < FS_LANES; lane++)
        largest = lanes[lane] > largest ? lanes[lane] : largest;
    return largest;
}

static bool detrend(FsPeriodWindow *window, const float *values)
{
    int count = window->count;
    float *x = window->detrended;
    memcpy(x, values, count * sizeof *x);
    float magnitude = largest_magnitude(x, count);
    if (magnitude == 0)
        return false;
    for (int i = 0; i < count; i += FS_LANES) {
        FsVec scaled = (v_load(x + i) - values[0]) / magnitude;
        v_store(x + i, v_select(v_load(window->level + i) > 0, scaled, v_all(0)));
    }

    float level = dot(x, window->level, count), ramp = dot(x, window->ramp, count);
    for (int i = 0; i < count; i += FS_LANES) {
        FsVec line = level * v_load(window->level + i) + ramp * v_load(window->ramp + i);
        v_store(x + i, v_load(x + i) - line);
    }
    window->energy = dot(x, x, count);
    if (window->energy > (float)count * ROUNDING_ERROR * ROUNDING_ERROR)
        return true;
    /* A NaN would have spread to the padding, which must stay 0. */
    memset(x + count, 0, FS_MOST_LANES * sizeof *x);
    return false;
}

static void sum_heads_and_tails(FsPeriodWindow *window)
{
    const float *x = window->detrended;
    float head = 0, tail = 0, head_squares = window->energy, tail_squares = window->energy;
    for (int lag = 1; lag <= window->last_lag; lag++) {
        float last = x[window->count - lag], first = x[lag - 1];
        window->head_sum[lag] = head -= last;
        window->tail_sum[lag] = tail -= first;
        window->head_squares[lag] = head_squares -= last * last;
        window->tail_squares[lag] = tail_squares -= first * first;
    }
}

/* Pearson's correlation of the window's head with its tail, from the sum of their products. */
FS_INLINE FsVec normalise(const FsPeriodWindow *window, int lag, FsVec products)
{
    FsVec share = 1 / v_max((float)(window->count - lag) - v_lane_numbers(), v_all(1));
    FsVec head = v_load(window->head_sum + lag), tail = v_load(window->tail_sum + lag);
    FsVec head_spread = v_load(window->head_squares + lag) - head * head * share;
    FsVec tail_spread = v_load(window->tail_squares + lag) - tail * tail * share;
    FsVec flat = v_all(FLAT_SHARE * window->energy);
    return (products - head * tail * share) /
           v_sqrt(v_max(head_spread, flat) * v_max(tail_spread, flat));
}

static void autocorrelation(FsPeriodWindow *window)
{
    const float *x = window->detrended;
    sum_heads_and_tails(window);
    for (int lag = 1; lag <= window->last_lag; lag += CHAINED_LANES) {
        FsVec products[FS_PERIOD_CHAINS] = {0};
        for (int i = 0; i < window->count - lag; i++) {
#pragma GCC unroll 4
            for (int chain = 0; chain < FS_PERIOD_CHAINS; chain++)
                products[chain] += x[i] * v_load(x + i + lag + chain * FS_LANES);
        }
#pragma GCC unroll 4
        for (int chain = 0; chain < FS_PERIOD_CHAINS; chain++) {
            int first = lag + chain * FS_LANES;
            v_store(window->correlation + first, normalise(window, first, products[chain]));
        }
    }
}

/* Goertzel's recurrence takes any length and needs no table of sines. */
static void periodogram(FsPeriodWindow *window)
{
    float to_share = 2 / (window->energy * (float)window->count);
    for (int bin = 1; bin <= window->last_bin; bin += CHAINED_LANES) {
        const float *factors = window->twice_cosine + bin;
        FsVec newer[FS_PERIOD_CHAINS] = {0}, older[FS_PERIOD_CHAINS] = {0};
        for (int i = 0; i < window->count; i++) {
#pragma GCC unroll 4
            for (int chain = 0; chain < FS_PERIOD_CHAINS; chain++) {
                FsVec next = v_load(factors + chain * FS_LANES) * newer[chain] +
                             (window->detrended[i] - older[chain]);
                older[chain] = newer[chain];
                newer[chain] = next;
            }
        }
#pragma GCC unroll 4
        for (int chain = 0; chain < FS_PERIOD_CHAINS; chain++) {
            FsVec a = newer[chain], b = older[chain];
            FsVec power = a * a + b * b - v_load(factors + chain * FS_LANES) * a * b;
            v_store(window->power + bin + chain * FS_LANES, power * to_share);
        }
    }
}

const FsPeriodKernel FS_KERNEL(fs_period_kernel) = {detrend, autocorrelation, periodogram};
