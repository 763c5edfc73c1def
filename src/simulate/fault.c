#include "simulate/fault.h"

#include "base/time.h"

enum {
    SMALLEST_VISIBLE_SIZE = 6,
    FEWEST_CELLS = 4,
    MOST_MEASURED_CELLS = 512,
    NIGHTS_TO_LEARN = 3,
};

static const struct {
    const char *name, *pattern;
    int shortest_minutes, longest_minutes; /* of the fault, or of its growth if it stays */
    double smallest_shift, largest_shift;
    bool grows, stays;
} kinds[FS_SIM_FAULT_KINDS] = {
    [FS_SIM_SPIKE] = {"spike", "spike", 20, 60, 8, 15, false, false},
    [FS_SIM_STEP] = {"step", "trend", 360, 360, 8, 15, false, true},
    [FS_SIM_SKIPPED_JOB] = {"skipped_job", "periodic", 1440, 1440, 0, 0, false, false},
    [FS_SIM_DRIFT] = {"drift", "divergent", 1440, 2880, 0, 0, true, true},
    [FS_SIM_STOP] = {"stop", "silent", 180, 720, 0, 0, false, false},
    [FS_SIM_LEAK] = {"leak", "trend", 1440, 2880, 30, 50, true, false},
    [FS_SIM_CHANGED_CYCLE] = {"changed_cycle", "periodic", 1440, 1440, 0, 0, false, false},
    [FS_SIM_FREEZE] = {"freeze", "silent", 180, 720, 0, 0, false, false},
    [FS_SIM_CLUSTER_EVENT] = {"cluster_event", "spike", 30, 90, 8, 15, false, false},
};

const char *fs_sim_fault_name(FsSimFaultKind kind)
{
    return kinds[kind].name;
}

const char *fs_sim_fault_pattern(FsSimFaultKind kind)
{
    return kinds[kind].pattern;
}

static int64_t cells_in(const FsSimLayout *layout, int64_t seconds)
{
    return (seconds + layout->options.step - 1) / layout->options.step;
}

/* Half the run, or two weeks if a third is left after them. */
static int64_t history_cells(const FsSimLayout *layout)
{
    int64_t half = (layout->cells + 1) / 2;
    if (layout->options.duration < INT64_C(3) * FS_WEEK)
        return half;
    return MAX(half, cells_in(layout, INT64_C(2) * FS_WEEK));
}

/* Narrows a day-long fault to the run of the nightly job that begins in it. */
static bool narrow_to_job(const FsSimNode *node, FsSimFault *fault)
{
    const FsSimLayout *layout = node->layout;
    if (fault->first < cells_in(layout, (int64_t)NIGHTS_TO_LEARN * FS_DAY))
        return false;
    fault->first += cells_in(layout, (FS_DAY - fs_sim_job_age(node, fault->first)) % FS_DAY);
    int64_t seconds_left = node->role->job_seconds - fs_sim_job_age(node, fault->first);
    fault->last = fault->first + cells_in(layout, seconds_left) - 1;
    return seconds_left > 0 && fault->last < layout->cells;
}

static bool draw_span(const FsSimNode *node, FsRandom *random, FsSimFault *fault)
{
    const FsSimLayout *layout = node->layout;
    FsSimFaultKind kind = fault->kind;
    double minutes =
        fs_random_between(random, kinds[kind].shortest_minutes, kinds[kind].longest_minutes);
    int64_t length = cells_in(layout, (int64_t)minutes * FS_MINUTE);
    int64_t history = history_cells(layout), room = layout->cells - history;

    bool daily = kind == FS_SIM_SKIPPED_JOB || kind == FS_SIM_CHANGED_CYCLE;
    if (daily && (length > room || layout->options.step > INT64_C(2) * FS_HOUR))
        return false;
    if (!daily)
        length = MAX(MIN(length, room / 2), FEWEST_CELLS);
    if (length > room)
        return false;

    fault->first = history + (int64_t)fs_random_below(random, (uint64_t)(room - length + 1));
    fault->last = kinds[kind].stays ? layout->cells - 1 : fault->first + length - 1;
    fault->ramp = kinds[kind].grows ? length : 1;
    return kind != FS_SIM_SKIPPED_JOB || narrow_to_job(node, fault);
}

static void draw_effect(int metrics, FsRandom *random, FsSimFault *fault)
{
    FsSimFaultKind kind = fault->kind;
    fault->shift = fs_random_between(random, kinds[kind].smallest_shift, kinds[kind].largest_shift);
    int *moved = fault->metrics;
    moved[0] = moved[1] = (int)fs_random_below(random, (uint64_t)metrics);
    /* Memory has so little noise that a jump of a few units would matter to no operator. */
    if (moved[0] == FS_SIM_MEMORY_PERCENT)
        moved[0] = moved[1] = FS_SIM_CPU_PERCENT;
    if (kind == FS_SIM_SPIKE && fs_random_below(random, 2))
        moved[1] = FS_SIM_CPU_PERCENT;
    if (kind == FS_SIM_LEAK && metrics > FS_SIM_MEMORY_PERCENT)
        moved[0] = moved[1] = FS_SIM_MEMORY_PERCENT;
    if (kind == FS_SIM_CLUSTER_EVENT && metrics > FS_SIM_LATENCY_MS)
        moved[1] = FS_SIM_LATENCY_MS;
    if (kind == FS_SIM_DRIFT) {
        double direction = fs_random_below(random, 2) ? 1 : -1;
        fault->load_change = direction * fs_random_between(random, 0.45, 0.65);
    }
}

bool fs_sim_fault_draw(FsSimFaultKind kind, const FsSimNode *node, FsRandom *random,
                       FsSimFault *fault)
{
    int metrics = node->layout->options.metrics;
    *fault = (FsSimFault){.kind = kind};
    if (!draw_span(node, random, fault))
        return false;
    draw_effect(metrics, random, fault);

    FsSimNode struck = *node;
    struck.fault = fault;
    g_autofree double *sizes = g_new0(double, metrics);
    fs_sim_fault_measure(&struck, sizes);
    for (int metric = 0; metric < metrics; metric++)
        if (sizes[metric] != 0)
            return true;
    return false;
}

void fs_sim_fault_measure(const FsSimNode *node, double *sizes)
{
    const FsSimFault *fault = node->fault;
    int metrics = node->layout->options.metrics;
    for (int metric = 0; metric < metrics; metric++)
        sizes[metric] = fault->kind == FS_SIM_STOP ? NAN : 0;

    FsSimNode healthy = *node;
    healthy.fault = NULL;
    g_autofree double *with = g_new(double, metrics), *without = g_new(double, metrics);
    int64_t stride = (fault->last - fault->first) / MOST_MEASURED_CELLS + 1;
    for (int64_t cell = fault->last; cell >= fault->first; cell -= stride) {
        if (!fs_sim_sample(node, cell, with) || !fs_sim_sample(&healthy, cell, without))
            return;
        for (int metric = 0; metric < metrics; metric++)
            sizes[metric] = fmax(sizes[metric], fabs(with[metric] - without[metric]));
    }

    /* A frozen metric stands out by its stillness, however near its healthy course it stays. */
    double smallest = fault->kind == FS_SIM_FREEZE ? 0 : SMALLEST_VISIBLE_SIZE;
    for (int metric = 0; metric < metrics; metric++) {
        double size = sizes[metric] / fs_sim_noise(node, metric);
        sizes[metric] = size >= smallest ? size : 0;
    }
}
