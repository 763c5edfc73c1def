/* Equations 4 to 7 of CloudDet (Xu et al., 2019). As printed they give white noise a high score,
 * so each is repaired as its comment says. docs/clouddet.md has the reasons at length. */
#include "detect/clouddet_score.h"

#include <float.h>
#include <glib.h>
#include <math.h>

enum { SETTLING_WINDOWS = 5 };

/* A weaker period serves STL, but comes and goes with the noise and so is not worth a score. */
static const float SETTLING_STRENGTH = 0.7F;

static const double NOISE_SIGMAS = 3;
static const double LEAST_NOISE_SHARE = 0.01; /* of the window's range */
static const double LEAST_RISE_SHARE = 0.5;   /* likewise */

static float share_of(double part, double whole)
{
    return part <= 0 ? 0 : part >= whole ? 1 : (float)(part / whole);
}

FsClouddetRhythm fs_clouddet_first_rhythm(FsPeriod found)
{
    return (FsClouddetRhythm){.settled = found.strength >= SETTLING_STRENGTH ? found.lag : 0};
}

/* Equation 4, |T - T'| / T', between periods that have held: for a few windows, and a new one for a
 * cycle. To appear or vanish scores 1. A disturbance hides a period until it has left the window,
 * so one that soon follows a lost period is compared with that. */
float fs_clouddet_periodic_score(FsClouddetRhythm *rhythm, FsPeriod found, int count)
{
    if (rhythm->grace > 0 && --rhythm->grace == 0)
        rhythm->former = 0;
    bool weak = found.lag != 0 && found.strength < SETTLING_STRENGTH;
    rhythm->dissent = weak || found.lag == rhythm->settled ? 0 : rhythm->dissent + 1;
    if (rhythm->dissent < MAX(SETTLING_WINDOWS, found.lag))
        return 0;

    int before = rhythm->former && found.lag ? rhythm->former : rhythm->settled;
    *rhythm = (FsClouddetRhythm){.settled = found.lag,
                                 .former = found.lag ? 0 : rhythm->settled,
                                 .grace = found.lag ? 0 : 2 * count};
    return share_of(ABS(found.lag - before), before);
}

/* The earlier residuals are too small, since the fit has bent towards their points, and the newest
 * is too large, since the fit may have left it out. With a share h of the window's freedom spent
 * on the fit, their spreads differ by about 1 / (1 - h). */
double fs_clouddet_noise(const FsClouddetFit *fit, int period, int count, int gaps)
{
    FsStlSpans spans = fs_stl_spans(period, count);
    double present = (double)(count - gaps) / count;
    double widening = 1 + 4 / (present * MIN(spans.trend, count));
    if (period > 0)
        widening *= 1 + 2 / (present * MIN(spans.seasonal, (double)count / period));
    double rounding = 2 * (double)FLT_EPSILON * fabsf(fit->expected);
    return MAX(widening * fit->sigma, MAX(LEAST_NOISE_SHARE * fit->range, rounding));
}

/* Equation 5, |K - K'| / |K'|, with each slope times the window's length. The change counts beyond
 * what noise does, and the divisor has a floor. A slope that only eases does not count: that is
 * how an old change leaves the window. Nor do slopes compare when STL had different periods. */
float fs_clouddet_trend_score(FsClouddetSlope before, FsClouddetSlope now, double range,
                              double noise, int count)
{
    if (now.period != before.period)
        return 0;
    double old_size = fabsf(before.rise);
    double change = fabsf(now.rise) - ((now.rise < 0) == (before.rise < 0) ? old_size : 0);
    /* The standard errors of a regression line's rise, and of its change when the window slides. */
    double rise_error = noise * sqrt(12.0 / count), change_error = noise * 6 * G_SQRT2 / count;
    double least_size = MAX(NOISE_SIGMAS * rise_error, LEAST_RISE_SHARE * range);
    return share_of(change - NOISE_SIGMAS * change_error, MAX(old_size, least_size));
}

/* Equation 6 as intended: the excess of |R - mean| over 3 sigma, as a share of 3 sigma. */
float fs_clouddet_spike_score(const FsClouddetFit *fit, double noise)
{
    return share_of(fabsf(fit->surprise) - NOISE_SIGMAS * noise, NOISE_SIGMAS * noise);
}

float fs_clouddet_aggregate(const FsDetectorOptions *options, float periodic, float trend,
                            float spike)
{
    if (options->aggregate == FS_AGGREGATE_MAX)
        return MAX(periodic, MAX(trend, spike));
    if (options->aggregate == FS_AGGREGATE_MIN)
        return MIN(periodic, MIN(trend, spike));
    const float *weights = options->weights;
    return MIN(weights[0] * periodic + weights[1] * trend + weights[2] * spike, 1);
}
