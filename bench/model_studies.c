/* PREPARE's trace-driven studies (its figures 10 to 13) on the simulated applications, and the cost
 * of its model. As in the paper, a model is trained on unsmoothed samples up to the end of the
 * first fault, and is judged on the second. Prints CSV for bench/studies.py. */
#include <stdio.h>
#include <time.h>

#include "hosts/simulated.h"
#include "predict/model.h"
#include "predict/vote.h"

enum { SEEDS = 50, LOOKAHEADS = 9, LOOKAHEAD_SECONDS = 10, PAPER_ATTRIBUTES = 13 };

typedef struct {
    size_t rows, width, first_test, culprit;
    float *values;
    FsExample *examples;
} Trace;

static Trace record(FsTopology topology, FsFaultKind kind, uint64_t seed, int64_t step)
{
    FsApplication *application = fs_application_new(topology, seed, kind, 2);
    FsSimulatedHosts *simulated = fs_simulated_hosts_open(application);
    g_autoptr(FsHosts) hosts = &simulated->hosts;
    const FsAppFault *faults = (FsAppFault *)application->faults->data;
    Trace trace = {.rows = (size_t)(fs_application_duration(application) / step),
                   .width = application->count * FS_MEASURES,
                   .first_test = (size_t)((faults[0].end + faults[1].start) / 2 / step),
                   .culprit = faults[0].part};
    trace.values = g_new(float, trace.rows *trace.width);
    trace.examples = g_new(FsExample, trace.rows);
    FsReading before[FS_MOST_PARTS] = {0}, now;
    for (size_t row = 0; row < trace.rows; row++) {
        float *values = trace.values + row * trace.width;
        trace.examples[row] = (FsExample){
            values, fs_simulated_hosts_run(simulated, step) > application->slo_ms, row > 0};
        for (size_t part = 0; part < application->count; part++) {
            double rates[FS_MEASURES];
            hosts->to->measure(hosts, application->parts[part].name, &now, NULL);
            fs_reading_rates(&before[part], &now, (double)step, rates);
            before[part] = now;
            for (size_t i = 0; i < FS_MEASURES; i++)
                *values++ = (float)rates[i];
        }
    }
    return trace;
}

static void trace_clear(Trace *trace)
{
    g_free(trace->values);
    g_free(trace->examples);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trace, trace_clear)

static FsModel *train(const FsExample *examples, size_t rows, size_t first, size_t count, int order)
{
    uint32_t attributes[FS_MOST_PARTS * FS_MEASURES];
    for (size_t i = 0; i < count; i++)
        attributes[i] = (uint32_t)(first + i);
    return fs_model_train(examples, rows, attributes, count, order);
}

typedef struct {
    const char *name;
    bool is_monolithic;
    int order, needed, counted;
    int64_t step;
} Variant;

typedef double Confusion[LOOKAHEADS][2][2]; /* by what happened, then what was predicted */

static void judge(const Trace *trace, Variant variant, Confusion counts)
{
    g_autoptr(FsModel) model =
        train(trace->examples, trace->first_test,
              variant.is_monolithic ? 0 : trace->culprit * FS_MEASURES,
              variant.is_monolithic ? trace->width : FS_MEASURES, variant.order);
    size_t stride = (size_t)(LOOKAHEAD_SECONDS / variant.step), steps = LOOKAHEADS * stride;
    uint32_t votes[LOOKAHEADS] = {0};
    for (size_t row = trace->first_test; model && row + steps < trace->rows; row++) {
        const FsExample *now = &trace->examples[row];
        const float *log_odds = fs_model_foresee(model, now[-1].values, now->values, steps);
        for (size_t i = 0, ahead = stride; i < LOOKAHEADS; i++, ahead += stride)
            counts[i][now[ahead].abnormal]
                  [fs_vote(&votes[i], log_odds[ahead] > 0, variant.needed, variant.counted)]++;
    }
}

static void study(const char *case_name, FsTopology topology, FsFaultKind kind, Variant variant)
{
    Confusion counts = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        g_auto(Trace) trace = record(topology, kind, seed, variant.step);
        judge(&trace, variant, counts);
    }
    for (int i = 0; i < LOOKAHEADS; i++)
        printf("%s,%s,%d,%f,%f\n", case_name, variant.name, (i + 1) * LOOKAHEAD_SECONDS,
               counts[i][1][1] / (counts[i][1][1] + counts[i][1][0]),
               counts[i][0][1] / (counts[i][0][1] + counts[i][0][0]));
}

static double microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

/* A change in the number of steps keeps one forecast from serving the next. */
static void time_model(void)
{
    enum { ROWS = 600, STEPS = 24, TRAININGS = 20, FORECASTS = 400 };
    double training = 0, forecasting = 0;
    for (uint64_t seed = 1; seed <= SEEDS; seed++) {
        g_auto(Trace) trace = record(FS_THREE_TIER, FS_LEAK, seed, 5);
        const FsExample *examples = trace.examples + MAX(trace.first_test, ROWS) - ROWS;
        g_autoptr(FsModel) model = NULL;
        double start = microseconds();
        for (int round = 0; round < TRAININGS; round++) {
            fs_model_free(model);
            model = train(examples, ROWS, trace.culprit * FS_MEASURES, PAPER_ATTRIBUTES, 2);
        }
        training += (microseconds() - start) / TRAININGS / SEEDS;
        start = microseconds();
        for (size_t round = 0, row = 0; round < FORECASTS;
             round++, row = (row + 257) % (ROWS - 1)) {
            uint32_t causes[PAPER_ATTRIBUTES];
            fs_model_foresee(model, examples[row].values, examples[row + 1].values,
                             STEPS + round % 2);
            fs_model_explain(model, STEPS, causes, PAPER_ATTRIBUTES);
        }
        forecasting += (microseconds() - start) / FORECASTS / SEEDS;
    }
    printf("%f,%f\n", forecasting, training);
}

int main(int argc, char **argv)
{
    if (argc > 1 && g_str_equal(argv[1], "speed")) {
        time_model();
        return 0;
    }
    static const Variant variants[] = {
        {"paper", false, 2, 1, 1, 5},  {"monolithic", true, 2, 1, 1, 5},
        {"simple", false, 1, 1, 1, 5}, {"1 of 4", false, 2, 1, 4, 5},
        {"2 of 4", false, 2, 2, 4, 5}, {"3 of 4", false, 2, 3, 4, 5},
        {"1 s", false, 2, 1, 1, 1},    {"10 s", false, 2, 1, 1, 10},
    };
    puts("case,variant,lookahead,true_positive_rate,false_alarm_rate");
    for (size_t i = 0; i < G_N_ELEMENTS(variants); i++) {
        study("leak", FS_STREAM, FS_LEAK, variants[i]);
        study("bottleneck", FS_THREE_TIER, FS_BOTTLENECK, variants[i]);
    }
    return 0;
}
