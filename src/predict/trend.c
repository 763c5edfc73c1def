#include "predict/trend.h"

#include <glib.h>
#include <math.h>

enum { QUARTERS = 4, QUARTER = FS_TREND_POINTS / QUARTERS, LEAST_QUICK_QUARTER = 3 };

#define ERRORS_TO_RISE 5.5
#define LEAST_SHARE_OF_RISE 0.1
#define LARGEST_SCATTER 0.4 /* of the rise */
#define SCATTERS_TO_BREAK 2.0F
#define JITTERS_TO_RISE_QUICKLY 4.0F
#define LEAST_SHARE_OF_QUICK_RISE 0.15F

static float point_at(const FsTrendScale *scale, int64_t number)
{
    return scale->points[number % FS_TREND_POINTS];
}

void fs_trend_add(FsTrend *trend, float level)
{
    trend->steps++;
    for (FsTrendScale *scale = trend->scales; scale < trend->scales + FS_TREND_SCALES; scale++) {
        scale->points[scale->count++ % FS_TREND_POINTS] = level;
        scale->age = trend->steps;
        if (scale->count % 2)
            return;
        level = level / 2 + point_at(scale, scale->count - 2) / 2;
    }
}

void fs_trend_skip(FsTrend *trend, int64_t steps)
{
    for (int scale = 0; scale < FS_TREND_SCALES && INT64_C(2) << scale <= steps; scale++)
        trend->scales[scale] = (FsTrendScale){0};
}

/* A line through a step, or through the crest of a wave, has a slope too. So each quarter has to
 * take its part of the rise, and the last one limits the slope. */
static void fit(FsTrendScale *scale, float width, float error)
{
    double means[QUARTERS] = {0}, sum = 0, moment = 0, squares = 0;
    double middle = (FS_TREND_POINTS - 1) / 2.0, origin = point_at(scale, scale->count);
    for (int i = 0; i < FS_TREND_POINTS; i++) {
        double value = point_at(scale, scale->count + i) - origin;
        means[i / QUARTER] += value / QUARTER;
        sum += value;
        moment += (i - middle) * value;
        squares += value * value;
    }
    scale->fitted = scale->count;
    scale->slope = 0;
    double rise = means[QUARTERS - 1] - means[0];
    if (fabs(rise) <= ERRORS_TO_RISE * error)
        return;
    for (int i = 1; i < QUARTERS; i++)
        if ((means[i] - means[i - 1]) / rise < LEAST_SHARE_OF_RISE)
            return;

    double spread = FS_TREND_POINTS * (FS_TREND_POINTS * FS_TREND_POINTS - 1) / 12.0;
    double slope = moment / spread, lately = (means[QUARTERS - 1] - means[QUARTERS - 2]) / QUARTER;
    double left = squares - sum * sum / FS_TREND_POINTS - slope * moment;
    scale->scatter = (float)sqrt(MAX(left, 0) / (FS_TREND_POINTS - 2));
    if (scale->scatter > LARGEST_SCATTER * fabs(rise))
        return;
    slope = copysign(MIN(fabs(slope), 1.5 * fabs(lately)), slope);
    scale->level = (float)(origin + means[QUARTERS - 1] + slope * (QUARTER - 1) / 2);
    scale->slope = (float)(slope / width);
}

/* The older half are medians, which no burst lifts, and each quarter has to take its part. */
FsCourse fs_trend_quick_course(const FsTrend *trend, const FsSmoother *smoother, int lag,
                               float sign)
{
    const FsTrendScale *finest = trend->scales;
    int quarter = MAX((lag + 1) / 2, LEAST_QUICK_QUARTER), length = QUARTERS * quarter;
    if (smoother->missed || smoother->count <= 2 * lag || length - lag > FS_TREND_POINTS ||
        finest->count < length)
        return (FsCourse){0};
    float means[QUARTERS] = {0}; /* the latest first */
    for (int age = 0; age < length; age++)
        means[age / quarter] += (age < lag ? fs_smoother_raw(smoother, lag, age)
                                           : point_at(finest, finest->count - 1 - (age - lag))) /
                                (float)quarter;
    float rise = means[0] - means[QUARTERS - 1];
    if (!(sign * rise > JITTERS_TO_RISE_QUICKLY * smoother->jitter))
        return (FsCourse){0};
    for (int i = 1; i < QUARTERS; i++)
        if ((means[i - 1] - means[i]) / rise < LEAST_SHARE_OF_QUICK_RISE)
            return (FsCourse){0};
    float slope = rise / (float)(length - quarter);
    return (FsCourse){slope, means[0] + slope * (float)(quarter - 1) / 2, (float)length};
}

int fs_trend_courses(FsTrend *trend, const FsSmoother *smoother, int lag, float level, float sign,
                     FsCourse courses[FS_TREND_SCALES])
{
    int count = 0;
    for (int i = 0; i < FS_TREND_SCALES; i++) {
        FsTrendScale *scale = &trend->scales[i];
        float width = (float)(1 << i);
        if (scale->count < FS_TREND_POINTS)
            continue;
        if (scale->fitted != scale->count)
            fit(scale, width, fs_smoother_error(smoother, lag, QUARTER * width));
        if (sign * scale->slope <= 0)
            continue;
        float on_course =
            scale->level + scale->slope * ((width - 1) / 2 + (float)(trend->steps - scale->age));
        float leeway = SCATTERS_TO_BREAK * (scale->scatter + fs_smoother_error(smoother, lag, 1)) +
                       sign * scale->slope * width;
        if (sign * (on_course - level) <= leeway)
            courses[count++] = (FsCourse){scale->slope, on_course + scale->slope * (float)lag,
                                          FS_TREND_POINTS * width};
    }
    return count;
}
