#include "input/gathering.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/error.h"
#include "input/merge.h"

enum { BUDGET = 96 << 20, SAMPLE_BYTES = sizeof(FsTime) + sizeof(double) };

typedef struct {
    const char *metric;
    size_t count;
    FsTime *times; /* NULL if they are in the file, and the values after them */
    double *values;
    off_t place;
} Run;

typedef struct {
    FsInputEntry entry;
    GArray *runs;
    GHashTable *metrics;
} Node;

struct FsGathering {
    GHashTable *nodes;
    GStringChunk *texts;
    size_t budget;
    FILE *file;
    uint64_t samples;
    _Atomic uint64_t repeats;
};

static void run_clear(void *run)
{
    g_free(((Run *)run)->times);
    g_free(((Run *)run)->values);
}

static void node_free(void *node)
{
    g_array_unref(((Node *)node)->runs);
    g_hash_table_unref(((Node *)node)->metrics);
    g_free(node);
}

FsGathering *fs_gathering_new(void)
{
    FsGathering *gathering = g_new(FsGathering, 1);
    *gathering =
        (FsGathering){.nodes = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, node_free),
                      .texts = g_string_chunk_new(1 << 16),
                      .budget = BUDGET};
    return gathering;
}

void fs_gathering_free(FsGathering *gathering)
{
    if (!gathering)
        return;
    if (gathering->file)
        fclose(gathering->file);
    g_hash_table_unref(gathering->nodes);
    g_string_chunk_free(gathering->texts);
    g_free(gathering);
}

void fs_gathering_keep_in_memory(FsGathering *gathering)
{
    gathering->budget = SIZE_MAX;
}

static Node *node_for(FsGathering *gathering, FsSeriesName name)
{
    Node *node = g_hash_table_lookup(gathering->nodes, name.node);
    if (!node) {
        node = g_new(Node, 1);
        *node = (Node){{g_string_chunk_insert(gathering->texts, name.node), "", "", 0, 0},
                       g_array_new(false, false, sizeof(Run)),
                       g_hash_table_new(NULL, NULL)};
        g_array_set_clear_func(node->runs, run_clear);
        g_hash_table_insert(gathering->nodes, (char *)node->entry.name, node);
    }
    if (!*node->entry.datacenter && !*node->entry.cluster) {
        node->entry.datacenter = g_string_chunk_insert_const(gathering->texts, name.datacenter);
        node->entry.cluster = g_string_chunk_insert_const(gathering->texts, name.cluster);
    }
    return node;
}

static bool fail_file(GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM,
                   "cannot use a temporary file in %s: %s; set TMPDIR to a folder with room",
                   g_get_tmp_dir(), g_strerror(errno));
}

static bool spill(FsGathering *gathering, Run *run, GError **error)
{
    g_autofree FsTime *times = g_steal_pointer(&run->times);
    g_autofree double *values = g_steal_pointer(&run->values);
    if (!gathering->file) {
        g_autofree char *path = NULL;
        int file = g_file_open_tmp("forestall-XXXXXX", &path, error);
        if (file < 0)
            return false;
        unlink(path);
        gathering->file = fdopen(file, "w+");
    }
    FILE *file = gathering->file;
    run->place = ftello(file);
    return (fwrite(times, sizeof *times, run->count, file) == run->count &&
            fwrite(values, sizeof *values, run->count, file) == run->count && fflush(file) == 0) ||
           fail_file(error);
}

bool fs_gathering_add(FsGathering *gathering, FsSeriesName name, FsTime *times, double *values,
                      size_t count, GError **error)
{
    Run run = {g_string_chunk_insert_const(gathering->texts, name.metric), count, times, values, 0};
    if (count == 0) {
        run_clear(&run);
        return true;
    }
    if (count * SAMPLE_BYTES <= gathering->budget)
        gathering->budget -= count * SAMPLE_BYTES;
    else if (!spill(gathering, &run, error))
        return false;
    Node *node = node_for(gathering, name);
    g_array_append_val(node->runs, run);
    node->entry.series += g_hash_table_add(node->metrics, (char *)run.metric);
    node->entry.bytes += count * SAMPLE_BYTES;
    gathering->samples += count;
    return true;
}

FsInputTotals fs_gathering_totals(const FsGathering *gathering)
{
    return (FsInputTotals){0, gathering->samples, gathering->repeats};
}

void fs_gathering_list(const FsGathering *gathering, GArray *entries)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, gathering->nodes);
    for (void *node; g_hash_table_iter_next(&each, NULL, &node);)
        g_array_append_val(entries, ((Node *)node)->entry);
}

static bool fetch(const FsGathering *gathering, Run *run, GError **error)
{
    ssize_t size = (ssize_t)(run->count * sizeof(double));
    run->times = g_new(FsTime, run->count);
    run->values = g_new(double, run->count);
    int file = fileno(gathering->file);
    return (pread(file, run->times, (size_t)size, run->place) == size &&
            pread(file, run->values, (size_t)size, run->place + size) == size) ||
           fail_file(error);
}

bool fs_gathering_load(FsGathering *gathering, const char *name, GPtrArray *nodes, GError **error)
{
    const Node *gathered = g_hash_table_lookup(gathering->nodes, name);
    g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func(fs_track_free);
    for (size_t i = 0; i < gathered->runs->len; i++) {
        Run *run = &g_array_index(gathered->runs, Run, i);
        if (!run->times && !fetch(gathering, run, error))
            return false;
        void *columns[] = {g_steal_pointer(&run->times), g_steal_pointer(&run->values)};
        FsSheet sheet = {G_N_ELEMENTS(columns), run->count, run->count, columns};
        g_ptr_array_add(tracks, fs_track_of_series(&sheet, run->metric, "", name));
    }
    FsNode *node = fs_node_new(name, gathered->entry.datacenter, gathered->entry.cluster);
    g_ptr_array_add(nodes, node);
    uint64_t repeats = 0;
    bool done = fs_merge_tracks(node, (FsTrack **)tracks->pdata, tracks->len, &repeats, error);
    gathering->repeats += repeats;
    fs_node_share_times(node);
    return done;
}
