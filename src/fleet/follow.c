/* A line is fitted from the guide to the series, on buckets old enough that a slow departure is not
 * part of the fit yet. Misses then add up in a cumulative sum (Page, 1954), which gives a departure
 * its start and its end whichever side they fall on. */
#include "fleet/follow.h"

#include <math.h>

enum { MEMORY = 336, LEAST_BUCKETS = 4 };

/* In standard misses: what a bucket gets free, the most that it adds, and the sum that alarms. */
#define ALLOWANCE 2.5
#define MOST_EVIDENCE 4.0
#define ALARM_SUM 15.0
#define MOST_SUM 24.0

/* A departure matters from this share of the series' ordinary deviation. */
#define LEAST_DISTANCE 0.7

/* The share of its variance that a line is taken to miss, however well it fits. */
#define LEAST_MISS 0.01

/* Fading moments of the guide, x, and the series, y. */
typedef struct {
    double count, x, y, xx, xy, yy;
    double swing; /* mean distance of y from its mean */
} Fit;

typedef struct {
    double slope, miss;
} Line;

typedef struct {
    const FsFollowing *following;
    size_t lag;
    Fit fit;
    Line line;
    size_t learnt;    /* buckets before this are in the fit, or forgotten */
    double sum, best; /* the cumulative sum, and its peak */
    size_t first, last;
} Search;

static void learn(Fit *fit, double x, double y)
{
    fit->count++;
    double weight = 1 / MIN(fit->count, MEMORY), dx = x - fit->x, dy = y - fit->y;
    fit->x += weight * dx;
    fit->y += weight * dy;
    fit->xx = (1 - weight) * (fit->xx + weight * dx * dx);
    fit->xy = (1 - weight) * (fit->xy + weight * dx * dy);
    fit->yy = (1 - weight) * (fit->yy + weight * dy * dy);
    fit->swing += weight * (fabs(y - fit->y) - fit->swing);
}

static bool is_followed(const Fit *fit, double least_fit)
{
    /* A few shared bursts make any two series correlate, so the swing must be broad. */
    return !(fit->xy * fit->xy <= least_fit * fit->xx * fit->yy ||
             fit->swing * fit->swing < 0.4 * fit->yy);
}

static Line line_of(const Fit *fit)
{
    double slope = fit->xy / fit->xx;
    return (Line){slope, sqrt(fmax(fit->yy - slope * fit->xy, LEAST_MISS * fit->yy))};
}

/* Whether a bucket is clearly within the allowance, as nearly all are. Both sides are multiplied
 * out, so that it takes no division and no root. */
static bool is_near_line(const Fit *fit, double x, double y)
{
    double miss = (y - fit->y) * fit->xx - (x - fit->x) * fit->xy, whole = fit->xx * fit->yy;
    return miss * miss < 0.99 * ALLOWANCE * ALLOWANCE * fit->xx *
                             MAX(whole - fit->xy * fit->xy, LEAST_MISS * whole);
}

static double expected_at(const Search *search, size_t i)
{
    return search->fit.y + search->line.slope * (search->following->guide[i] - search->fit.x);
}

static void report(const Search *search, bool unfinished, GArray *findings)
{
    const FsFollowing *following = search->following;
    FsFinding finding = following->blank;
    double total = 0, worst = 0;
    for (size_t i = search->first; i <= search->last; i++) {
        double expected = expected_at(search, i), distance = fabs(following->values[i] - expected);
        if (isnan(distance))
            continue;
        total += distance;
        finding.cells_away++;
        if (distance > worst) {
            worst = distance;
            finding.value = following->origin + following->values[i];
            finding.expected = following->origin + expected;
        }
    }
    double distance = total / finding.cells_away, misses = distance / search->line.miss;
    if (finding.cells_away < LEAST_BUCKETS || distance < LEAST_DISTANCE * sqrt(search->fit.yy))
        return;
    finding.distance = (float)distance;
    finding.alarm = (float)(misses * misses / (misses * misses + ALLOWANCE * ALLOWANCE));
    finding.start = fs_bucket_start(following->buckets, search->first);
    finding.end = fs_bucket_start(following->buckets, search->last);
    finding.step = following->buckets.width;
    finding.unfinished = unfinished;
    if (unfinished) {
        /* Like a step, it ends once it has got to where it stays. */
        size_t arrival = search->first;
        while (!(fabs(following->values[arrival] - expected_at(search, arrival)) >=
                 fmin(1.5 * distance, 0.9 * worst)))
            arrival++;
        finding.reach = finding.end - fs_bucket_start(following->buckets, arrival);
        finding.end -= finding.reach;
    }
    g_array_append_val(findings, finding);
}

/* Goes on to the next bucket where a departure may begin, or to the end, learning what is old
 * enough. Nearly all the time is spent here, so it works on copies that can stay in registers. */
static size_t skip_calm(Search *search, size_t now)
{
    const FsFollowing *following = search->following;
    const float *guide = following->guide, *values = following->values;
    double least_count = (double)MAX(2 * search->lag, FS_LEAST_FOLLOWED);
    size_t learnt = search->learnt, lag = search->lag;
    Fit fit = search->fit;
    while (now < following->buckets.count) {
        if (learnt + lag <= now) {
            if (!isnan(guide[learnt]) && !isnan(values[learnt]))
                learn(&fit, guide[learnt], values[learnt]);
            if (++learnt + lag <= now)
                continue;
        }
        if (fit.count >= least_count && !is_near_line(&fit, guide[now], values[now]) &&
            is_followed(&fit, following->least_fit))
            break;
        now++;
    }
    search->fit = fit;
    search->learnt = learnt;
    return now;
}

void fs_find_departures(const FsFollowing *following, GArray *findings)
{
    size_t count = following->buckets.count;
    Search search = {.following = following,
                     .lag = CLAMP((size_t)(FS_DAY / following->buckets.width), 4, count / 8 + 4)};
    for (size_t i = 0; i < count; i++) {
        if (search.sum == 0) {
            if ((i = skip_calm(&search, i)) == count)
                break;
            search.line = line_of(&search.fit);
            search.first = i;
        }
        if (isnan(following->values[i]) || isnan(following->guide[i]))
            continue;
        double misses = fabs(following->values[i] - expected_at(&search, i)) / search.line.miss;
        double evidence = fmin(misses - ALLOWANCE, MOST_EVIDENCE);
        search.sum = CLAMP(search.sum + evidence, 0, MOST_SUM);
        if (evidence > 0 && search.sum >= fmin(search.best, ALARM_SUM / 2))
            search.last = i;
        search.best = fmax(search.best, search.sum);

        bool alarmed = search.best >= ALARM_SUM;
        bool for_good = alarmed && search.last - search.first >= 3 * search.lag;
        if (alarmed && (search.sum == 0 || for_good))
            report(&search, for_good, findings);
        if (for_good)
            search = (Search){.following = following, .lag = search.lag, .learnt = i};
        if (search.sum == 0)
            search.best = 0;
    }
    if (search.best >= ALARM_SUM)
        report(&search, search.sum >= ALARM_SUM, findings);
}
