/* Fits "level, then a ramp" and "level, then a step" to the normal past by least squares, at every
 * possible onset. A jump in the last few samples weighs too little in that, and is tested apart. */
#include "predict/change.h"

#include <math.h>

#include "base/quantile.h"

enum {
    MOST_POINTS = FS_MOST_STRETCHES * FS_STRETCH_ROWS + FS_RECENT_ROWS + FS_LONGEST_LAG,
    LEAST_BASELINE = 8,
    LEAST_LASTING = 4,
};

#define FINEST_SHARE 0.01 /* of the level: what stands in for the deviation of a constant */

typedef struct {
    size_t count, first_recent;
    float values[MOST_POINTS];
    uint16_t ages[MOST_POINTS];
} Past;

static void add_point(Past *past, float value, size_t age)
{
    past->values[past->count] = value;
    past->ages[past->count] = (uint16_t)age;
    past->count += !isnan(value);
}

static void gather(Past *past, const FsAttribute *attribute, const FsExperience *experience,
                   size_t place, int lag, size_t troubled)
{
    past->count = 0;
    for (size_t i = 0; i < experience->older->len; i++)
        for (size_t row = 0; row < FS_STRETCH_ROWS; row++)
            add_point(past,
                      g_array_index(experience->older, FsStretch, i)
                          .values[row * experience->width + place],
                      0);
    past->first_recent = past->count;
    for (size_t age = fs_experience_recent(experience); age-- > 0;)
        if (age < troubled || *fs_experience_label(experience, age) == FS_NORMAL)
            add_point(past, fs_experience_row(experience, age)[place], age + (size_t)lag);
    for (int age = MIN(lag, attribute->smoother.count); age-- > 0;)
        add_point(past,
                  fs_smoother_raw(&attribute->smoother, lag, age) / fs_attribute_unit(attribute),
                  (size_t)age);
}

static double mean_of(const float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return sum / (double)count;
}

typedef struct {
    double level, deviation;
} Baseline;

/* By quartiles, since an earlier climb may be among them; but rare spikes still count for some. */
static Baseline baseline_of(const float *values, size_t count)
{
    float sorted[MOST_POINTS];
    double mean = mean_of(values, count), squares = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[i] = values[i];
        squares += (values[i] - mean) * (values[i] - mean);
    }
    double deviation = sqrt(squares / (double)count), median = fs_quantile(sorted, count, 0.5);
    double between = fs_quantile(sorted, count, 0.75) - fs_quantile(sorted, count, 0.25);
    return (Baseline){median, CLAMP(between / 1.35, deviation / 2, deviation)};
}

typedef struct {
    double explained;
    size_t onset;
    double rise; /* by the end */
    bool is_ramp;
} Fit;

/* A change that lasts began not long before the level last crossed its mean. Without this, an
 * earlier one that has passed would draw the onset back. */
static size_t earliest_onset(const Past *past, double mean, int lag)
{
    size_t end = past->count - MIN((size_t)lag, past->count - 1), since = 0;
    while (since < end && (past->values[end - 1 - since] > mean) == (past->values[end - 1] > mean))
        since++;
    size_t earliest = end - MIN(2 * since + LEAST_BASELINE, end);
    return MAX(earliest, MAX(past->first_recent, LEAST_BASELINE));
}

static Fit best_fit(const Past *past, int lag)
{
    double all = (double)past->count, mean = mean_of(past->values, past->count);
    double after = 0, moment = 0;
    Fit best = {0};
    for (size_t onset = past->count, earliest = earliest_onset(past, mean, lag);
         onset-- > earliest;) {
        double n = (double)(past->count - onset), sum = n * (n + 1) / 2;
        after += past->values[onset] - mean;
        moment += after;
        if (n < LEAST_LASTING)
            continue;
        double step_spread = n - n * n / all, ramp_spread = sum * (2 * n + 1) / 3 - sum * sum / all;
        if (after * after > best.explained * step_spread)
            best = (Fit){after * after / step_spread, onset, after / step_spread, false};
        if (moment * moment > best.explained * ramp_spread)
            best = (Fit){moment * moment / ramp_spread, onset, n * moment / ramp_spread, true};
    }
    return best;
}

static float size_of(double usual, double now, double deviation)
{
    double finest = FINEST_SHARE * MAX(fabs(usual), fabs(now));
    return now == usual ? 0 : (float)(fabs(now - usual) / MAX(deviation, finest));
}

static FsChange lasting_change(const Past *past, Fit fit, double error, double level, int lag)
{
    size_t half = fit.onset / 2, length = past->count - fit.onset;
    double usual = mean_of(past->values, fit.onset), slope = fit.rise / (double)length;
    double earlier_slope =
        (mean_of(past->values + half, half) - mean_of(past->values, half)) / (double)half;
    /* A burst sways the latest values, and a curve the fit. */
    double fitted = usual + fit.rise, smoothed = level + slope * lag;
    double latest = mean_of(past->values + past->count - LEAST_LASTING, LEAST_LASTING);
    double now = fit.is_ramp ? CLAMP(latest, MIN(fitted, smoothed), MAX(fitted, smoothed)) : fitted;
    Baseline baseline = baseline_of(past->values, fit.onset);
    return (FsChange){
        .size = (now - baseline.level) * fit.rise > 0
                    ? size_of(baseline.level, now, MAX(baseline.deviation, error))
                    : 0,
        .usual = (float)baseline.level,
        .now = (float)now,
        .age = past->ages[fit.onset],
        .is_gradual = fit.is_ramp && length > 2 * (size_t)lag + LEAST_LASTING,
        .is_drift = fit.is_ramp && (fit.onset < 2 * LEAST_BASELINE || earlier_slope / slope > 0.4),
    };
}

static FsChange jump(const FsAttribute *attribute, int lag)
{
    const FsSmoother *smoother = &attribute->smoother;
    double unit = fs_attribute_unit(attribute), sum = 0, best = 0;
    FsChange change = {0};
    for (int count = 1; count <= MIN(lag, smoother->count / 2); count++) {
        sum += fs_smoother_raw(smoother, lag, count - 1) - attribute->level;
        if (sum * sum / count <= best)
            continue;
        best = sum * sum / count;
        double now = attribute->level + sum / count;
        change = (FsChange){size_of(attribute->level, now, smoother->wildness),
                            (float)(attribute->level / unit),
                            (float)(now / unit),
                            (size_t)count - 1,
                            false,
                            false};
    }
    return change;
}

FsChange fs_change_find(const FsAttribute *attribute, const FsExperience *experience, size_t place,
                        int lag, size_t troubled)
{
    if (isnan(attribute->level))
        return (FsChange){0};
    Past past;
    gather(&past, attribute, experience, place, lag, troubled);
    FsChange sudden = jump(attribute, lag);
    Fit fit = past.count > 0 ? best_fit(&past, lag) : (Fit){0};
    if (fit.onset == 0)
        return sudden;
    double unit = fs_attribute_unit(attribute);
    FsChange lasting =
        lasting_change(&past, fit, fs_smoother_error(&attribute->smoother, lag, 1) / unit,
                       attribute->level / unit, lag);
    /* The smoother has yet to show a change this young, whose size is then that of raw values. */
    if (lasting.age < (size_t)lag)
        return sudden;
    return sudden.size >= 3 && fabsf(sudden.now - sudden.usual) > fabsf(lasting.now - lasting.usual)
               ? sudden
               : lasting;
}
