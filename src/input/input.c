#include "input/input.h"

#include <string.h>

#include "base/error.h"
#include "base/parallel.h"
#include "input/gathering.h"
#include "input/namesakes.h"
#include "input/spellings.h"

enum { DEFAULT_BUDGET = 96 << 20 };

typedef struct {
    FsInputEntry entry;
    const FsPart *parts;
} Entry;

struct FsInput {
    FsReading reading;
    GArray *files;
    FsCatalog *catalogs; /* of each file */
    uint64_t tables;
    GArray *entries;
    GHashTable *names;      /* from a name's key to its parts */
    FsGathering *gathering; /* in place of the files, or NULL */
};

typedef struct {
    FsInput *input;
    const FsInputOptions *options;
} Opening;

static bool catalog_file(size_t index, void *context, GError **error)
{
    const Opening *opening = context;
    FsInput *input = opening->input;
    return fs_catalog_build(&input->catalogs[index], &g_array_index(input->files, FsFile, index),
                            index, &input->reading, opening->options->threads > 1,
                            opening->options->progress, error);
}

static void begin_progress(FsProgress *progress, const GArray *files)
{
    uint64_t total = 0;
    bool is_known = true;
    for (guint i = 0; i < files->len; i++) {
        const FsFile *file = &g_array_index(files, FsFile, i);
        total += file->kind == FS_PATH_NO_TABLE ? 0 : file->size;
        is_known &= !file->is_pipe;
    }
    fs_progress_begin(progress, "Reading", is_known ? total : 0);
}

static int by_place_and_name(const void *left, const void *right)
{
    const FsInputEntry *a = left, *b = right;
    int order = strcmp(a->datacenter, b->datacenter);
    if (order == 0)
        order = strcmp(a->cluster, b->cluster);
    return order != 0 ? order : strcmp(a->name, b->name);
}

/* Tables of one name hold the same series as a rule, over other times. */
static Entry describe(const FsPart *parts)
{
    FsInputEntry entry = {parts->node, parts->site.datacenter, parts->site.cluster, 0, 0};
    for (const FsPart *part = parts; part; part = part->next) {
        entry.series = part->reply ? entry.series + 1 : MAX(entry.series, part->series);
        entry.bytes += part->bytes;
    }
    return (Entry){entry, parts};
}

static void list_entries(FsInput *input)
{
    /* Backwards, so that each name's list ends up in source order. */
    for (guint file = input->files->len; file-- > 0;) {
        const FsCatalog *catalog = &input->catalogs[file];
        input->tables += catalog->table_count;
        for (guint i = catalog->parts->len; i-- > 0;) {
            FsPart *part = &g_array_index(catalog->parts, FsPart, i);
            char *key = fs_name_key(part->node);
            part->next = g_hash_table_lookup(input->names, key);
            g_hash_table_insert(input->names, key, part);
        }
    }
    GHashTableIter names;
    g_hash_table_iter_init(&names, input->names);
    for (void *parts; g_hash_table_iter_next(&names, NULL, &parts);) {
        Entry entry = describe(parts);
        g_array_append_val(input->entries, entry);
    }
    g_array_sort(input->entries, by_place_and_name);
}

static void fail_for_no_table(FsInput *input, const char *const *sources, GError **error)
{
    const GArray *skipped = fs_input_skipped(input);
    g_autoptr(GString) seen = g_string_new(NULL);
    for (guint i = 0; i < skipped->len; i++) {
        const FsSkipped *kind = &g_array_index(skipped, FsSkipped, i);
        g_string_append_printf(seen, ", %s %s (%s)", i == 0 ? "only" : "and", kind->what,
                               kind->first);
    }
    const char *source = !sources[0] || sources[1]      ? "the sources"
                         : g_str_equal(sources[0], "-") ? "stdin"
                                                        : sources[0];
    fs_fail(error, FS_ERROR_INPUT, "%s: found no table%s; give CSV files with a header row", source,
            seen->str);
}

/* A misspelt option would otherwise change nothing, without a word. */
static bool check_overrides(const FsReading *reading, GError **error)
{
    const FsOverrides *overrides = reading->overrides;
    for (FsColumnOption option = 0; option < FS_COLUMN_OPTIONS; option++)
        for (char **typed = overrides->columns[option]; typed && *typed; typed++)
            if (!fs_tally_has(reading->applied, *typed))
                return fs_fail(error, FS_ERROR_INPUT,
                               "--%s: no table has a column named %s; forestall inspect lists "
                               "the columns",
                               fs_column_option_name(option), fs_quoted(*typed).text);
    return !overrides->legend || fs_tally_has(reading->applied, "--legend") ||
           fs_fail(error, FS_ERROR_INPUT,
                   "--legend fits no series' name in a table without a node column; forestall "
                   "inspect lists the names");
}

static FsReading reading_new(const FsInputOptions *options, int threads)
{
    static const FsOverrides none;
    return (FsReading){
        .zone = options->zone ? g_time_zone_ref(options->zone) : g_time_zone_new_utc(),
        .metrics = g_strdupv((char **)options->metrics),
        .marks = g_strdup(options->marks),
        .overrides = options->overrides ? options->overrides : &none,
        .pool =
            fs_pool_new(options->memory_budget ? options->memory_budget : DEFAULT_BUDGET, threads),
        .skipped = fs_tally_new(),
        .remarks = fs_tally_new(),
        .applied = fs_tally_new(),
        .shapes = options->describes ? fs_tally_new() : NULL,
    };
}

FsInput *fs_input_open(const char *const *sources, const FsInputOptions *options, GError **error)
{
    GArray *files = fs_sources_list(sources, error);
    if (!files)
        return NULL;
    int threads = MAX(options->threads, 1);
    g_autoptr(FsInput) input = g_new(FsInput, 1);
    *input = (FsInput){
        .reading = reading_new(options, (int)MIN((guint)threads, files->len)),
        .files = files,
        .catalogs = g_new0(FsCatalog, files->len),
        .entries = g_array_new(false, false, sizeof(Entry)),
        .names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
    };
    begin_progress(options->progress, files);
    if (!fs_parallel_for(files->len, threads, catalog_file, &(Opening){input, options}, error))
        return NULL;
    list_entries(input);
    if (input->tables == 0) {
        fail_for_no_table(input, sources, error);
        return NULL;
    }
    return check_overrides(&input->reading, error) ? g_steal_pointer(&input) : NULL;
}

FsInput *fs_input_of(FsGathering *gathering)
{
    FsInput *input = g_new(FsInput, 1);
    *input = (FsInput){.reading = reading_new(&(FsInputOptions){.describes = true}, 1),
                       .files = g_array_new(false, false, sizeof(FsFile)),
                       .entries = g_array_new(false, false, sizeof(Entry)),
                       .names = g_hash_table_new(NULL, NULL),
                       .gathering = gathering};
    g_autoptr(GArray) entries = g_array_new(false, false, sizeof(FsInputEntry));
    fs_gathering_list(gathering, entries);
    g_array_sort(entries, by_place_and_name);
    for (size_t i = 0; i < entries->len; i++)
        g_array_append_val(input->entries,
                           ((Entry){g_array_index(entries, FsInputEntry, i), NULL}));
    return input;
}

void fs_input_free(FsInput *input)
{
    if (!input)
        return;
    fs_gathering_free(input->gathering);
    g_hash_table_unref(input->names);
    g_array_unref(input->entries);
    for (guint i = 0; i < input->files->len; i++)
        fs_catalog_clear(&input->catalogs[i]);
    g_free(input->catalogs);
    g_array_unref(input->files);
    g_time_zone_unref(input->reading.zone);
    g_strfreev(input->reading.metrics);
    g_free(input->reading.marks);
    fs_pool_free(input->reading.pool);
    fs_tally_free(input->reading.skipped);
    fs_tally_free(input->reading.remarks);
    fs_tally_free(input->reading.applied);
    fs_tally_free(input->reading.shapes);
    g_free(input);
}

size_t fs_input_count(const FsInput *input)
{
    return input->entries->len;
}

const FsInputEntry *fs_input_entry(const FsInput *input, size_t index)
{
    return &g_array_index(input->entries, Entry, index).entry;
}

bool fs_input_load(FsInput *input, size_t index, GPtrArray *nodes, GError **error)
{
    if (input->gathering)
        return fs_gathering_load(input->gathering, fs_input_entry(input, index)->name, nodes,
                                 error);
    return fs_namesakes_load(g_array_index(input->entries, Entry, index).parts, input->names, nodes,
                             error);
}

FsInputTotals fs_input_totals(const FsInput *input)
{
    if (input->gathering)
        return fs_gathering_totals(input->gathering);
    return (FsInputTotals){input->tables, input->reading.samples, input->reading.repeats};
}

const GArray *fs_input_skipped(FsInput *input)
{
    return fs_tally_list(input->reading.skipped);
}

const GArray *fs_input_remarks(FsInput *input)
{
    return fs_tally_list(input->reading.remarks);
}

const GArray *fs_input_shapes(FsInput *input)
{
    return fs_tally_list(input->reading.shapes);
}
