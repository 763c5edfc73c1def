/* The period test of CloudDet (Xu et al., 2019), section 4.1. Once the window's line is removed, a
 * period must be a periodogram peak that beats noise, and lie on a hill of the autocorrelation,
 * whose top gives its length.
 *
 * Departures:
 * - The authors take the noise level from shuffled copies of the window. Fisher's test for the
 *   largest periodogram bin gives the level of white noise in closed form, without random numbers.
 * - The hill is found first, since most windows have none and then need no periodogram.
 * - The autocorrelation is Pearson's, so that it does not fade with the lag.
 * - A peak at a harmonic of the hill counts, and narrow pulses, which spread their power over so
 *   many harmonics that none beats noise, pass by repeating closely three times.
 * - With fewer than three cycles the raw values must repeat too: a step less its line looks like
 *   two teeth of a saw. */
#include "detect/period.h"

#include <glib.h>
#include <math.h>

#include "detect/period_kernel.h"

static const double FALSE_PEAK_RATE = 0.01;
static const float LEAST_STRENGTH = 0.4F;
static const float LEAST_RISE = 0.3F;         /* from a valley to a hill, and down to the next */
static const float FUNDAMENTAL_SHARE = 0.75F; /* of the highest hill, which may be a multiple */
static const float CLOSE_REPEAT = 0.8F;       /* two stray pulses reach 0.71 at most */

enum { SURE_CYCLES = 3, CLOSE_REPEAT_LEAST_PAIRS = 24, WINDOW_ARRAYS = 10 };

typedef struct {
    float lag, height;
} Hill;

struct FsPeriodFinder {
    const FsPeriodKernel *kernel;
    FsPeriodWindow window;
    float noise_power;
    float *memory;
    Hill *hills;
};

static float *take_array(float **unused, size_t size)
{
    *unused += size;
    return *unused - size;
}

FsPeriodFinder *fs_period_finder_new(size_t count)
{
    FsPeriodFinder *finder = g_new0(FsPeriodFinder, 1);
    FsPeriodWindow *window = &finder->window;
    window->count = (int)count;
    if (count < FS_PERIOD_LEAST_POINTS)
        return finder;

    int bins = (window->count - 1) / 2;
    finder->kernel = FS_KERNEL_PICK(fs_period_kernel, fs_cpu_lanes());
    finder->noise_power = (float)(1 - pow(FALSE_PEAK_RATE / bins, 1.0 / (bins - 1)));
    finder->hills = g_new(Hill, bins);
    window->last_lag = bins + 1; /* the longest period needs a neighbour to be a top */
    window->last_bin = window->count / FS_PERIOD_SHORTEST + 1;

    size_t size = (2 * count / FS_MOST_LANES + 1) * FS_MOST_LANES + FS_PERIOD_PADDING;
    float *unused = finder->memory =
        g_aligned_alloc0(WINDOW_ARRAYS * size, sizeof(float), FS_MOST_LANES * sizeof(float));
    float *level, *ramp, *twice_cosine;
    window->level = level = take_array(&unused, size);
    window->ramp = ramp = take_array(&unused, size);
    window->twice_cosine = twice_cosine = take_array(&unused, size);
    window->detrended = take_array(&unused, size);
    window->correlation = take_array(&unused, size);
    window->power = take_array(&unused, size);
    window->head_sum = take_array(&unused, size);
    window->head_squares = take_array(&unused, size);
    window->tail_sum = take_array(&unused, size);
    window->tail_squares = take_array(&unused, size);

    double n = (double)count;
    for (int i = 0; i < window->count; i++) {
        level[i] = (float)(1 / sqrt(n));
        ramp[i] = (float)((i - (n - 1) / 2) / sqrt(n * (n * n - 1) / 12));
        twice_cosine[i] = (float)(2 * cos(2 * G_PI * i / n));
    }
    return finder;
}

void fs_period_finder_free(FsPeriodFinder *finder)
{
    if (!finder)
        return;
    g_aligned_free(finder->memory);
    g_free(finder->hills);
    g_free(finder);
}

/* The top of the parabola through a local maximum and its neighbours. */
static Hill hill_at(const float *correlation, int lag)
{
    float before = correlation[lag - 1], top = correlation[lag], after = correlation[lag + 1];
    float shift = (after - before) / (2 * ((top - before) + (top - after)));
    return (Hill){(float)lag + shift, top + (after - before) * shift / 4};
}

/* Lists the hills that are high enough, shortest lag first. Ripples on a slope are not hills. */
static int find_hills(const FsPeriodWindow *window, Hill *hills)
{
    const float *correlation = window->correlation;
    int count = 0;
    float valley = correlation[1];
    for (int lag = 2; lag < window->last_lag; lag++) {
        valley = MIN(valley, correlation[lag]);
        if (correlation[lag] < MAX(LEAST_STRENGTH, valley + LEAST_RISE))
            continue;
        int top = lag;
        for (; lag < window->last_lag && correlation[lag] > correlation[top] - LEAST_RISE; lag++)
            top = correlation[lag + 1] > correlation[top] ? lag + 1 : top;
        valley = correlation[lag];
        if (top >= FS_PERIOD_SHORTEST && top < window->last_lag)
            hills[count++] = hill_at(correlation, top);
    }
    return count;
}

/* The first hill that is about as high as any. Its multiples then pin it down. */
static float fundamental(const Hill *hills, int count, int points)
{
    float highest = 0;
    for (int i = 0; i < count; i++)
        highest = MAX(highest, hills[i].height);
    float sampling_error = MAX(1 - highest, 0) / sqrtf((float)points);
    float enough = FUNDAMENTAL_SHARE * highest - sampling_error;

    int first = 0;
    while (hills[first].height < enough)
        first++;
    float period = hills[first].lag;
    for (int i = first + 1; i < count; i++) {
        float cycles = floorf(hills[i].lag / period + 0.5F);
        if (hills[i].height >= enough && fabsf(hills[i].lag / cycles - period) < 0.05F * period)
            period = hills[i].lag / cycles;
    }
    return period;
}

static bool has_peak_at_a_harmonic(FsPeriodFinder *finder, float period)
{
    FsPeriodWindow *window = &finder->window;
    finder->kernel->periodogram(window);
    float spacing = (float)window->count / period;
    for (int bin = 2; bin <= window->last_bin; bin++) {
        if (window->power[bin] <= finder->noise_power)
            continue;
        float harmonic = MAX(floorf((float)bin / spacing + 0.5F), 1);
        if (fabsf((float)bin - harmonic * spacing) < 1)
            return true;
    }
    return false;
}

static bool raw_values_repeat(const float *values, int count, int lag)
{
    int pairs = count - lag;
    double head = 0, tail = 0, squares = 0, products = 0;
    for (int i = 0; i < pairs; i++) {
        double early = (double)values[i] - values[0], late = (double)values[i + lag] - values[lag];
        head += early;
        tail += late;
        squares += early * early + late * late;
        products += early * late;
    }
    double covariance = products - head * tail / pairs;
    double variance = (squares - (head * head + tail * tail) / pairs) / 2;
    return covariance > LEAST_STRENGTH * variance;
}

FsPeriod fs_period_find(FsPeriodFinder *finder, const float *values)
{
    const FsPeriod none = {0};
    FsPeriodWindow *window = &finder->window;
    int count = window->count;
    if (count < FS_PERIOD_LEAST_POINTS || !finder->kernel->detrend(window, values))
        return none;
    finder->kernel->autocorrelation(window);
    int hills = find_hills(window, finder->hills);
    if (hills == 0)
        return none;

    float exact = fundamental(finder->hills, hills, count);
    int lag = CLAMP((int)(exact + 0.5F), FS_PERIOD_SHORTEST, window->last_lag - 1);
    FsPeriod period = {lag, exact, MIN(window->correlation[lag], 1)};

    bool few_cycles = lag * SURE_CYCLES > count;
    if (!few_cycles && period.strength >= CLOSE_REPEAT && count - lag >= CLOSE_REPEAT_LEAST_PAIRS)
        return period;
    if (!has_peak_at_a_harmonic(finder, exact))
        return none;
    return !few_cycles || raw_values_repeat(values, count, lag) ? period : none;
}
