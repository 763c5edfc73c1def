#include "simulate/csv.h"

#include <string.h>

#include "base/number.h"
#include "base/time.h"
#include "simulate/fault.h"

enum {
    PIECE_SIZE = 1 << 16,
    LONGEST_CELL = 64,
    CACHED_TIMES = 1 << 15,
};

/* No name or number holds a comma or a quote, so no cell needs quoting. */
typedef struct {
    FsSimSink sink;
    GError **error;
    bool failed;
    char *end;
    char text[PIECE_SIZE + LONGEST_CELL];
} Output;

typedef struct {
    int64_t cell;
    char text[FS_TIME_TEXT_SIZE]; /* empty while unused */
} CachedTime;

typedef char MetricName[FS_SIM_NAME_SIZE];

typedef struct {
    Output *output;
    bool long_format;
    int metrics;
    MetricName *metric_names;
    CachedTime *times; /* formatting a time costs more than the rest of a row */
    double *values;
} Table;

static Output *output_new(FsSimSink sink, GError **error)
{
    Output *output = g_new0(Output, 1);
    output->sink = sink;
    output->error = error;
    output->end = output->text;
    return output;
}

static bool flush(Output *output)
{
    size_t size = (size_t)(output->end - output->text);
    output->end = output->text;
    if (!output->failed)
        output->failed =
            !output->sink.write(output->text, size, output->sink.context, output->error);
    return !output->failed;
}

static inline void end_cell(Output *output, char *end, char separator)
{
    *end = separator;
    output->end = end + 1;
    if (output->end - output->text >= PIECE_SIZE)
        flush(output);
}

static void put_text(Output *output, const char *text, char separator)
{
    end_cell(output, stpcpy(output->end, text), separator);
}

static void put_number(Output *output, double value, int decimals, char separator)
{
    end_cell(output, fs_number_write_fixed(output->end, value, decimals), separator);
}

static void put_header(const Table *table)
{
    if (table->long_format) {
        put_text(table->output, "timestamp,node,metric,value,datacenter,cluster", '\n');
        return;
    }
    put_text(table->output, "timestamp,datacenter,cluster,node", ',');
    for (int metric = 0; metric < table->metrics; metric++)
        put_text(table->output, table->metric_names[metric],
                 metric + 1 < table->metrics ? ',' : '\n');
}

static const char *time_text(const Table *table, const FsSimLayout *layout, int64_t cell)
{
    CachedTime *cached = &table->times[cell % CACHED_TIMES];
    if (cached->cell != cell || !cached->text[0])
        fs_time_format(fs_sim_time(layout, cell), cached->text);
    cached->cell = cell;
    return cached->text;
}

static void put_wide_row(const Table *table, const char *time, const FsSimNames *names)
{
    Output *output = table->output;
    put_text(output, time, ',');
    put_text(output, names->datacenter, ',');
    put_text(output, names->cluster, ',');
    put_text(output, names->node, ',');
    for (int metric = 0; metric < table->metrics; metric++)
        put_number(output, table->values[metric], fs_sim_metric(metric)->decimals,
                   metric + 1 < table->metrics ? ',' : '\n');
}

static void put_long_rows(const Table *table, const char *time, const FsSimNames *names)
{
    Output *output = table->output;
    for (int metric = 0; metric < table->metrics; metric++) {
        put_text(output, time, ',');
        put_text(output, names->node, ',');
        put_text(output, table->metric_names[metric], ',');
        put_number(output, table->values[metric], fs_sim_metric(metric)->decimals, ',');
        put_text(output, names->datacenter, ',');
        put_text(output, names->cluster, '\n');
    }
}

/* Every node in turn, each from cell `first` up to `end`. */
static void put_cells(const Table *table, const FsSimulation *simulation, int64_t first,
                      int64_t end)
{
    const FsSimLayout *layout = fs_simulation_layout(simulation);
    for (int64_t index = 0; index < layout->options.nodes && !table->output->failed; index++) {
        FsSimNode node = fs_simulation_node(simulation, index);
        FsSimNames names = fs_sim_names(&node);
        for (int64_t cell = first; cell < end && !table->output->failed; cell++) {
            if (!fs_sim_sample(&node, cell, table->values))
                continue;
            if (table->long_format)
                put_long_rows(table, time_text(table, layout, cell), &names);
            else
                put_wide_row(table, time_text(table, layout, cell), &names);
        }
    }
}

bool fs_sim_csv_samples(const FsSimulation *simulation, FsSimCsvOptions options, FsSimSink sink,
                        GError **error)
{
    const FsSimLayout *layout = fs_simulation_layout(simulation);
    int metrics = layout->options.metrics;
    g_autofree Output *output = output_new(sink, error);
    g_autofree MetricName *metric_names = g_new(MetricName, metrics);
    g_autofree CachedTime *times = g_new0(CachedTime, CACHED_TIMES);
    g_autofree double *values = g_new(double, metrics);
    for (int metric = 0; metric < metrics; metric++)
        fs_sim_metric_name(metric, metric_names[metric]);

    Table table = {output, options.long_format, metrics, metric_names, times, values};
    put_header(&table);
    int64_t cells_per_pass = options.time_order ? 1 : layout->cells;
    for (int64_t first = 0; first < layout->cells && !output->failed; first += cells_per_pass)
        put_cells(&table, simulation, first, first + cells_per_pass);
    return flush(output);
}

static void put_truth_row(Output *output, const FsSimNode *node, int metric, double size)
{
    const FsSimFault *fault = node->fault;
    FsSimNames names = fs_sim_names(node);
    char name[FS_SIM_NAME_SIZE], time[FS_TIME_TEXT_SIZE];
    put_text(output, names.node, ',');
    put_text(output, fs_sim_metric_name(metric, name), ',');
    put_text(output, fs_sim_fault_pattern(fault->kind), ',');
    put_text(output, fs_time_format(fs_sim_time(node->layout, fault->first), time), ',');
    put_text(output, fs_time_format(fs_sim_time(node->layout, fault->last), time), ',');
    if (isnan(size))
        put_text(output, "", ',');
    else
        put_number(output, size, 1, ',');
    put_text(output, fs_sim_fault_name(fault->kind), '\n');
}

bool fs_sim_csv_truth(const FsSimulation *simulation, FsSimSink sink, GError **error)
{
    const FsSimOptions *options = &fs_simulation_layout(simulation)->options;
    g_autofree Output *output = output_new(sink, error);
    g_autofree double *sizes = g_new(double, options->metrics);
    put_text(output, "node,metric,pattern,start,end,size,kind", '\n');
    for (int64_t index = 0; index < options->nodes && !output->failed; index++) {
        FsSimNode node = fs_simulation_node(simulation, index);
        if (!node.fault)
            continue;
        fs_sim_fault_measure(&node, sizes);
        for (int metric = 0; metric < options->metrics; metric++)
            if (sizes[metric] != 0)
                put_truth_row(output, &node, metric, sizes[metric]);
    }
    return flush(output);
}
