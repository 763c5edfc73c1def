/* value = level x (1 + load gain x (load - 1) + job gain x job) + noise unit x (noise + shift)
 *
 * The load is the cluster's daily and weekly curve, times a slow wandering of the cluster and a
 * smaller one of the node. Part of the noise is common to a node's metrics. */
#include "simulate/signal.h"

#include "base/time.h"

enum {
    KEY_LEVELS,
    KEY_NOISE,
    KEY_FAST_WANDER,
    KEY_SLOW_WANDER,
    KEY_VOLATILITY,
    KEY_BURSTS,
    KEYS,
};

enum {
    QUIETEST_TIME = 4 * FS_HOUR,
    EPOCH_WEEKDAY = 3, /* Monday is 0 */
    SATURDAY = 5,
    CYCLE_SPEED_UP = 3,
};

/* The weights' squares sum to 1. */
#define COMMON_NOISE 0.6
#define OWN_NOISE 0.8

/* Brings bursty noise, with its tails and bursts, back to a deviation of about one noise unit. */
#define BURSTY_SCALE 0.8

typedef struct {
    double load, job;
    double volatility, burst, common_noise;
    double fault_share; /* how far the fault has grown, from 0 to 1 */
    FsRandom noise;
} Moment;

/* A root is random already and every draw is scrambled, so a far jump in its sequence serves as a
 * fork, at a fraction of the cost. */
static inline FsRandom draws_at(FsRandom root, uint64_t key, int64_t index)
{
    return (FsRandom){root.state + ((uint64_t)index * KEYS + key) * UINT64_C(0xd1342543de82ef95)};
}

/* A smooth curve through a random height, from -1 to 1, every `spacing` seconds. */
static inline double wander(FsRandom root, uint64_t key, int64_t time, int64_t spacing)
{
    int64_t knot = fs_floor_div(time, spacing);
    FsRandom before = draws_at(root, key, knot), after = draws_at(root, key, knot + 1);
    double from = fs_random_between(&before, -1, 1), to = fs_random_between(&after, -1, 1);
    double along = (double)(time - knot * spacing) * (1 / (double)spacing);
    return from + (to - from) * along * along * (3 - 2 * along);
}

/* From 0 at the quietest time, where the curve starts, to 1 in the afternoon. */
static double daily_curve(int64_t time)
{
    static const double hourly[25] = {0,    0.02, 0.09, 0.24, 0.47, 0.70, 0.86, 0.93, 0.92,
                                      0.95, 1,    0.99, 0.94, 0.86, 0.77, 0.70, 0.63, 0.53,
                                      0.40, 0.27, 0.16, 0.09, 0.04, 0.01, 0};
    double hours = (double)fs_floor_mod(time, FS_DAY) * (1.0 / FS_HOUR);
    int hour = (int)hours;
    return hourly[hour] + (hourly[hour + 1] - hourly[hour]) * (hours - hour);
}

/* `hurry` is how many seconds the daily curve runs ahead of the clock. */
static double load_at(const FsSimNode *node, int64_t time, int64_t hurry)
{
    /* Days turn at the quietest time, so that the weekend begins without a jump. */
    int64_t local = time + node->clock_offset - QUIETEST_TIME;
    bool weekend = fs_floor_mod(fs_floor_div(local, FS_DAY) + EPOCH_WEEKDAY, 7) >= SATURDAY;
    const FsSimRole *role = node->role;
    double rise = daily_curve(local + hurry) * (weekend ? role->weekend_share : 1);
    double wandering = 0.04 * wander(node->shared, KEY_FAST_WANDER, time, INT64_C(5) * FS_HOUR) +
                       0.05 * wander(node->shared, KEY_SLOW_WANDER, time, INT64_C(53) * FS_HOUR) +
                       0.02 * wander(node->own, KEY_SLOW_WANDER, time, INT64_C(11) * FS_HOUR);
    return (role->night_load + (1 - role->night_load) * rise) * (1 + wandering);
}

int64_t fs_sim_job_age(const FsSimNode *node, int64_t cell)
{
    int64_t local = fs_sim_time(node->layout, cell) + node->clock_offset;
    return fs_floor_mod(local - node->job_start, FS_DAY);
}

/* A harmless burst fills one or both cells of a pair, in about one pair of 100. */
static double burst_at(const FsSimNode *node, int64_t cell)
{
    FsRandom random = draws_at(node->own, KEY_BURSTS, cell / 2);
    if (fs_random_below(&random, 100) != 0)
        return 0;
    double size = fs_random_between(&random, 3, 7);
    return cell % 2 == 0 || fs_random_below(&random, 2) ? size : 0;
}

static Moment moment_at(const FsSimNode *node, int64_t cell, const FsSimFault *fault)
{
    const FsSimOptions *options = &node->layout->options;
    int64_t time = fs_sim_time(node->layout, cell), hurry = 0;
    Moment moment = {
        .job = fs_sim_job_age(node, cell) < node->role->job_seconds,
        .noise = draws_at(node->own, KEY_NOISE, cell),
        .load = 1,
    };
    if (fault) {
        int64_t age = cell - fault->first;
        moment.fault_share = (double)MIN(age + 1, fault->ramp) / (double)fault->ramp;
        moment.load += fault->load_change * moment.fault_share;
        if (fault->kind == FS_SIM_SKIPPED_JOB)
            moment.job = 0;
        if (fault->kind == FS_SIM_CHANGED_CYCLE)
            hurry = (CYCLE_SPEED_UP - 1) * age * options->step;
    }
    moment.load *= load_at(node, time, hurry);
    moment.common_noise = fs_random_normal(&moment.noise);
    if (options->bursty) {
        double unrest = 1 + 0.6 * wander(node->own, KEY_VOLATILITY, time, INT64_C(3) * FS_HOUR);
        moment.volatility = BURSTY_SCALE * unrest * unrest * (0.5 + 0.5 * moment.load);
        moment.burst = burst_at(node, cell);
    }
    return moment;
}

static double next_noise(Moment *moment, const FsSimMetric *kind, bool bursty)
{
    double noise =
        COMMON_NOISE * moment->common_noise + OWN_NOISE * fs_random_normal(&moment->noise);
    if (!bursty)
        return noise;
    /* A Pareto tail of index 4, and upward only: machines overshoot far more than they dip. */
    double tail = 1 / sqrt(sqrt(1 - fs_random_uniform(&moment->noise)));
    return moment->volatility * noise * (noise > 0 ? tail : 1) + moment->burst * kind->load_gain;
}

typedef struct {
    double level, noise;
} Scale;

static inline Scale scale_of(const FsSimNode *node, int metric)
{
    const FsSimMetric *kind = fs_sim_metric(metric);
    FsRandom shared = draws_at(node->shared, KEY_LEVELS, metric);
    FsRandom own = draws_at(node->own, KEY_LEVELS, metric);
    double level = kind->level * node->role->levels[kind->resource] *
                   fs_random_between(&shared, 0.88, 1.12) * fs_random_between(&own, 0.92, 1.08);
    return (Scale){level, level * kind->noise * fs_random_between(&own, 0.7, 1.2)};
}

double fs_sim_noise(const FsSimNode *node, int metric)
{
    return scale_of(node, metric).noise;
}

bool fs_sim_sample(const FsSimNode *node, int64_t cell, double *values)
{
    const FsSimOptions *options = &node->layout->options;
    const FsSimFault *fault = node->fault;
    if (fault && (cell < fault->first || cell > fault->last))
        fault = NULL;
    if (fault && fault->kind == FS_SIM_STOP)
        return false;
    if (fault && fault->kind == FS_SIM_FREEZE) {
        cell = fault->first - 1;
        fault = NULL;
    }

    Moment moment = moment_at(node, cell, fault);
    for (int metric = 0; metric < options->metrics; metric++) {
        const FsSimMetric *kind = fs_sim_metric(metric);
        Scale scale = scale_of(node, metric);
        double activity = 1 + kind->load_gain * (moment.load - 1) + kind->job_gain * moment.job;
        double deviation = next_noise(&moment, kind, options->bursty);
        if (fault && (metric == fault->metrics[0] || metric == fault->metrics[1]))
            deviation += fault->shift * moment.fault_share;
        double value = scale.level * activity + scale.noise * deviation;
        values[metric] = CLAMP(value, 0, kind->ceiling);
    }
    return true;
}
