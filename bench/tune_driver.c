/* tune_driver LABELLED_FILE...: scores the files again and again, for bench/tune.py.
 *
 * It prints a line with each tuning's name and default. Then, for each FsTuning that it reads, it
 * writes three arrays for each file: the cells' times, their scores, and the incidents' FsSpan.
 * An array is its size in bytes, in 64 bits, and then its bytes. */
#include <stdio.h>

#include "base/parallel.h"
#include "evaluate/trial.h"
#include "input/input.h"

typedef struct {
    GPtrArray *nodes;
    FsScoringOptions options;
    FsTrial *trials;
} Round;

static bool try_node(size_t index, void *context, GError **error G_GNUC_UNUSED)
{
    Round *round = context;
    float threshold = round->options.detector->threshold(&round->options.detector_options);
    round->trials[index] =
        fs_trial_run(round->nodes->pdata[index], &round->options, INT32_MIN, &threshold, 1);
    return true;
}

static void write_array(GArray *array)
{
    uint64_t size = (uint64_t)array->len * g_array_get_element_size(array);
    fwrite(&size, sizeof size, 1, stdout);
    fwrite(array->data, 1, size, stdout);
}

static bool load(const char *path, GTimeZone *zone, GPtrArray *nodes, GError **error)
{
    g_autoptr(FsInput) input = fs_input_open((const char *[]){path, NULL},
                                             &(FsInputOptions){.zone = zone, .threads = 1}, error);
    if (!input || !fs_input_load(input, 0, nodes, error))
        return false;
    g_array_unref(fs_node_take_series(nodes->pdata[nodes->len - 1], "label"));
    return true;
}

int main(int argc, char **argv)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    g_autoptr(GError) error = NULL;
    for (int i = 1; i < argc; i++) {
        if (!load(argv[i], utc, nodes, &error)) {
            fprintf(stderr, "%s\n", error->message);
            return 1;
        }
    }
#define PRINT(name, value) printf(#name "=%g ", value);
    FS_TUNING(PRINT)
    putchar('\n');

    FsTuning tuning;
    g_autofree FsTrial *trials = g_new(FsTrial, nodes->len);
    Round round = {
        nodes, {&fs_online_detector, {.tuning = &tuning}, {.until = INT64_MAX}, utc}, trials};
    while (fflush(stdout) == 0 && fread(&tuning, sizeof tuning, 1, stdin) == 1) {
        fs_parallel_for(nodes->len, (int)g_get_num_processors(), try_node, &round, NULL);
        for (size_t i = 0; i < nodes->len; i++) {
            write_array(trials[i].times);
            write_array(trials[i].scores);
            write_array(trials[i].incidents->pdata[0]);
            fs_trial_clear(&trials[i]);
        }
    }
    return 0;
}
