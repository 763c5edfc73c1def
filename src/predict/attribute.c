/* Time to exhaustion: how long a steady course takes to reach the level at which the SLO was
 * violated before or, the first time, most of the limit. PREPARE has no such step.
 *
 * A sawtooth or a daily load is on such a course half of the time. So the level also has to be past
 * any that proved harmless, or else the detector has to find it unusual. */
#include "predict/attribute.h"

#include <glib.h>
#include <math.h>

enum {
    CALM_TO_RETURN = 4,
    LATEST_VALUES = 4,
    STEPS_TO_CLIMB = 12,
    LONGEST_TOOTH = 360,
    LOOKAHEADS_TO_REST = 6,
    LOOKAHEADS_TO_DISPROVE = 6,
    STEPS_TO_FORGET = 200000
};

#define FULL 0.9F /* queues grow and caches shrink before the limit itself */
#define FILLING 0.7F
#define STEP_LIKE 0.7F      /* the mean of an excursion over its last level; a ramp has 0.5 */
#define ERRORS_TO_PASS 4.0F /* a burst lifts the median by about that */
#define TRUST_NEAR_BRINK 0.25F
#define BRINK_MARGIN 0.05F
#define MOST_OF_RECORD 0.85F
#define WEIGHT_OF_FIRST_CLIMB 0.6F
#define UNUSUAL 0.5F
#define LARGEST 1e30F

void fs_attribute_init(FsAttribute *attribute, const char *name, bool is_resource)
{
    *attribute = (FsAttribute){.name = g_strdup(name),
                               .is_resource = is_resource,
                               .level = NAN,
                               .limit = NAN,
                               .origin = NAN,
                               .brink = NAN,
                               .harmless = NAN,
                               .crest = NAN};
}

void fs_attribute_add(FsAttribute *attribute, FsPace pace, float value, float limit,
                      bool in_trouble)
{
    if (limit >= 0 && isfinite(limit) &&
        (isnan(attribute->limit) || (limit > 0) == (attribute->limit > 0))) {
        if (isnan(attribute->limit)) {
            attribute->sign = limit > 0 ? 1 : -1;
            attribute->brink = attribute->harmless = attribute->crest = NAN;
        }
        attribute->limit = limit;
    }
    bool was_known = !isnan(attribute->level);
    attribute->level = fs_smoother_add(&attribute->smoother, pace.lag,
                                       CLAMP(value, -LARGEST, LARGEST), !in_trouble);
    if (!isnan(attribute->level))
        fs_trend_add(&attribute->trend, attribute->level);
    else if (was_known)
        fs_trend_skip(&attribute->trend, pace.lookahead);
}

void fs_attribute_skip(FsAttribute *attribute, FsPace pace, int64_t steps)
{
    for (int64_t step = 0; step < MIN(steps, pace.lag + 2); step++)
        fs_attribute_add(attribute, pace, NAN, NAN, false);
    if (isnan(attribute->level))
        fs_trend_skip(&attribute->trend, steps);
}

/* A crest is harmless once the level has come halfway back, or has rested there for long. */
static void learn_harmless(FsAttribute *attribute, FsPace pace, float reach, float error,
                           bool is_rising, bool in_trouble)
{
    attribute->calm = is_rising || in_trouble ? 0 : attribute->calm + 1;
    attribute->away = reach > attribute->harmless && !in_trouble ? attribute->away + 1 : 0;
    attribute->excess = attribute->away ? attribute->excess + reach - attribute->harmless : 0;
    /* Two bursts in a row get past the median. So brief a jump must not hide a later leak. */
    bool is_brief = !is_rising && attribute->away < 2 * pace.settle;
    float shown = is_brief ? fminf(reach, attribute->harmless + ERRORS_TO_PASS * error) : reach;
    attribute->crest = in_trouble ? NAN : fmaxf(attribute->crest, shown);
    bool is_back = !(reach > (attribute->harmless + attribute->crest) / 2);
    if (attribute->calm < (is_back ? CALM_TO_RETURN : LOOKAHEADS_TO_REST * pace.lookahead))
        return;
    float faded = attribute->harmless +
                  (reach - attribute->harmless) * (float)attribute->calm / STEPS_TO_FORGET;
    /* Near a level that has done harm, one escape proves little. */
    float trust = isnan(attribute->brink) || isnan(faded) ? 1 : TRUST_NEAR_BRINK;
    attribute->harmless =
        fmaxf(faded, trust == 1 ? attribute->crest : faded + trust * (attribute->crest - faded));
    attribute->crest = NAN;
    attribute->calm = 0;
    if (attribute->harmless >= attribute->brink)
        attribute->brink = attribute->harmless + BRINK_MARGIN * fabsf(attribute->harmless);
}

/* Something that merely grew at the time of a violation goes on past its brink. */
static void doubt_brink(FsAttribute *attribute, FsPace pace, float reach, bool in_trouble)
{
    attribute->beyond = reach >= attribute->brink && !in_trouble ? attribute->beyond + 1 : 0;
    if (attribute->beyond > LOOKAHEADS_TO_DISPROVE * pace.lookahead)
        attribute->brink = NAN;
}

float fs_attribute_danger(const FsAttribute *attribute)
{
    if (!isnan(attribute->brink) || isnan(attribute->limit))
        return attribute->brink;
    return fs_attribute_has_ceiling(attribute) ? fmaxf(FULL, (attribute->harmless + 1) / 2)
                                               : fminf(attribute->harmless * (1 - FULL), 0);
}

bool fs_attribute_is_unusually_full(const FsAttribute *attribute)
{
    float share = attribute->level / attribute->limit;
    return fs_attribute_has_ceiling(attribute) && share >= FULL && share > attribute->harmless;
}

/* A morning's load also climbs for hours. */
static bool may_look_far(const FsAttribute *attribute)
{
    return !isnan(attribute->brink) || !fs_attribute_has_ceiling(attribute) ||
           attribute->level >= FILLING * attribute->limit;
}

/* Load that comes in waves climbs on no steady course. What counts then is how much of the way from
 * the harmless level it has covered. */
static FsExhaustion by_excursion(const FsAttribute *attribute, FsPace pace, float scale,
                                 bool is_warned)
{
    float reach = attribute->level * scale, away = (float)attribute->away;
    float covered = reach - attribute->harmless, left = fs_attribute_danger(attribute) - reach;
    bool is_far = (isnan(attribute->brink) ? WEIGHT_OF_FIRST_CLIMB : 1) * covered >= left &&
                  may_look_far(attribute);
    bool is_climbing = attribute->away >= MIN(pace.settle, STEPS_TO_CLIMB) &&
                       attribute->excess / away <= STEP_LIKE * covered;
    if (is_warned ? !(2 * covered >= left) : !(is_far && is_climbing))
        return (FsExhaustion){.steps = INFINITY};
    float slope = covered / MAX(away, 1);
    return (FsExhaustion){MAX(left / slope, 0), away, {slope / scale, attribute->level, away}};
}

/* A climb that is all there is to see may be a saw's. It has to be high and head for the very
 * limit, or be at the level of danger already. */
static bool may_be_first_tooth(const FsAttribute *attribute, FsPace pace)
{
    /* No level counts as harmless before these steps. */
    int64_t known_steps = attribute->trend.steps - 2 * (int64_t)pace.lag - CALM_TO_RETURN;
    return known_steps < LONGEST_TOOTH && attribute->away >= MOST_OF_RECORD * (float)known_steps &&
           isnan(attribute->brink);
}

/* The median goes on climbing for a while after a swell has passed. */
static bool has_turned_back(const FsAttribute *attribute, FsPace pace, FsCourse course)
{
    if (course.steps > FS_TREND_POINTS || MIN(pace.lag, attribute->smoother.count) < LATEST_VALUES)
        return false;
    float behind = 0;
    for (int age = 0; age < LATEST_VALUES; age++)
        behind += course.level - course.slope * (float)age -
                  fs_smoother_raw(&attribute->smoother, pace.lag, age);
    return attribute->sign * behind / LATEST_VALUES >
           MAX(attribute->smoother.jitter, fabsf(course.slope) * (float)pace.lag / 2);
}

/* So short a course says little, unless it is high and has not far to go. */
static FsExhaustion by_quick_course(const FsAttribute *attribute, FsPace pace, float scale)
{
    FsCourse course =
        fs_trend_quick_course(&attribute->trend, &attribute->smoother, pace.lag, attribute->sign);
    float reach = course.level * scale, horizon = MIN(course.steps, (float)pace.lookahead);
    float steps = (fs_attribute_danger(attribute) - reach) / (course.slope * scale);
    if (course.slope == 0 || !fs_attribute_has_ceiling(attribute) || reach < FILLING ||
        isnan(attribute->harmless) || steps > horizon)
        return (FsExhaustion){.steps = INFINITY};
    return (FsExhaustion){MAX(steps, 0), horizon, course};
}

FsExhaustion fs_attribute_exhaustion(FsAttribute *attribute, FsPace pace, bool in_trouble,
                                     bool is_warned)
{
    FsExhaustion soonest = {.steps = INFINITY};
    if (isnan(attribute->level) || (isnan(attribute->limit) && isnan(attribute->brink)))
        return soonest;
    FsCourse courses[FS_TREND_SCALES];
    int count = fs_trend_courses(&attribute->trend, &attribute->smoother, pace.lag,
                                 attribute->level, attribute->sign, courses);
    float scale = attribute->sign / fs_attribute_unit(attribute), reach = attribute->level * scale;
    float error = fs_smoother_error(&attribute->smoother, pace.lag, 1) * fabsf(scale);
    /* Until the median has all its values, it may be that of a burst. */
    if (attribute->smoother.count > 2 * pace.lag)
        learn_harmless(attribute, pace, reach, error, count > 0, in_trouble);
    doubt_brink(attribute, pace, reach, in_trouble);

    bool is_known = reach <= attribute->harmless + (is_warned ? 0 : ERRORS_TO_PASS * error);
    if (is_known && attribute->alarm < UNUSUAL && !is_warned && !attribute->is_strained)
        return soonest;
    bool is_doubtful = may_be_first_tooth(attribute, pace);
    if (!is_known && !is_doubtful)
        soonest = by_excursion(attribute, pace, scale, is_warned);
    bool looks_far = is_warned || (!is_doubtful && !is_known && may_look_far(attribute));
    for (const FsCourse *course = courses; course < courses + count; course++) {
        if (!is_warned && (has_turned_back(attribute, pace, *course) ||
                           (is_doubtful && !may_look_far(attribute))))
            continue;
        float horizon = MAX((float)pace.lookahead, looks_far ? course->steps / 2 : 0);
        float danger = fs_attribute_danger(attribute);
        if (is_doubtful && !is_warned && course->level * scale < danger)
            danger = fs_attribute_has_ceiling(attribute) ? 1 : 0;
        float steps = (danger - course->level * scale) / (course->slope * scale);
        /* The longest course has the least noise. */
        if (steps <= (is_warned ? 2 : 1) * horizon)
            soonest = (FsExhaustion){MAX(steps, 0), horizon, *course};
    }
    if (isinf(soonest.steps) && !is_known)
        soonest = by_quick_course(attribute, pace, scale);
    float lookahead = (float)pace.lookahead;
    if (attribute->is_strained && soonest.steps > lookahead)
        soonest =
            (FsExhaustion){lookahead, lookahead, count > 0 ? courses[count - 1] : (FsCourse){0}};
    return soonest;
}

void fs_attribute_learn_brink(FsAttribute *attribute, float usual, float reached)
{
    float sign = reached > usual ? 1 : -1;
    if (sign != attribute->sign) {
        if (!isnan(attribute->limit))
            return;
        attribute->sign = sign;
        attribute->brink = attribute->harmless = NAN;
    }
    attribute->brink = fminf(sign * reached, (attribute->brink + sign * reached) / 2);
    attribute->harmless = fminf(attribute->harmless, (sign * usual + attribute->brink) / 2);
    attribute->crest = NAN;
}
