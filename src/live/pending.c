#include "live/pending.h"

enum { LEAST_GROWTH = 8, KEPT_BEFORE = 2, MOST_ROOM_KEPT = 512 };

static guint hash_series(const void *key)
{
    const FsPendingSeries *series = key;
    uint64_t mixed = ((uintptr_t)series->node * 31 + (uintptr_t)series->metric);
    return (guint)(mixed * 0x9E3779B97F4A7C15 >> 32);
}

static gboolean is_same_series(const void *left, const void *right)
{
    const FsPendingSeries *a = left, *b = right;
    return a->node == b->node && a->metric == b->metric;
}

static void series_free(void *data)
{
    FsPendingSeries *series = data;
    g_ref_string_release(series->metric);
    g_free(series->times);
    g_free(series);
}

static void node_free(const FsPending *pending, FsPendingNode *node)
{
    if (node->lookout)
        pending->free_lookout(node->lookout);
    g_ptr_array_unref(node->series);
    g_ref_string_release(node->datacenter);
    g_ref_string_release(node->cluster);
    g_free(node->name);
    g_free(node);
}

FsPending *fs_pending_new(void)
{
    FsPending *pending = g_new(FsPending, 1);
    *pending =
        (FsPending){.nodes = g_ptr_array_new(),
                    .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                    .series = g_hash_table_new_full(hash_series, is_same_series, series_free, NULL),
                    .naming = PTHREAD_MUTEX_INITIALIZER};
    return pending;
}

void fs_pending_free(FsPending *pending)
{
    if (!pending)
        return;
    for (size_t i = 0; i < pending->nodes->len; i++)
        node_free(pending, pending->nodes->pdata[i]);
    g_ptr_array_unref(pending->nodes);
    g_hash_table_unref(pending->by_name);
    g_hash_table_unref(pending->series);
    g_free(pending);
}

static FsPendingNode *node_named(FsPending *pending, FsSeriesName name)
{
    FsPendingNode *node = g_hash_table_lookup(pending->by_name, name.node);
    if (!node) {
        node = g_new(FsPendingNode, 1);
        *node = (FsPendingNode){.newest = -1,
                                .stored = -1,
                                .name = g_strdup(name.node),
                                .series = g_ptr_array_new(),
                                .arrival = pending->arrivals++};
        g_ptr_array_add(pending->nodes, node);
    }
    if (node->cluster && (*node->datacenter || *node->cluster))
        return node;
    pthread_mutex_lock(&pending->naming);
    g_hash_table_insert(pending->by_name, node->name, node);
    g_clear_pointer(&node->datacenter, g_ref_string_release);
    g_clear_pointer(&node->cluster, g_ref_string_release);
    node->datacenter = g_ref_string_new_intern(name.datacenter);
    node->cluster = g_ref_string_new_intern(name.cluster);
    pthread_mutex_unlock(&pending->naming);
    return node;
}

FsPendingSeries *fs_pending_name(FsPending *pending, FsSeriesName name, int64_t segment)
{
    FsPendingSeries key = {node_named(pending, name), g_ref_string_new_intern(name.metric),
                           .newest = -1};
    FsPendingSeries *series = g_hash_table_lookup(pending->series, &key);
    if (series) {
        g_ref_string_release(key.metric);
    } else {
        g_hash_table_add(pending->series, series = g_memdup2(&key, sizeof key));
        g_ptr_array_add(key.node->series, series);
    }
    series->segment = (uint32_t)segment;
    return series;
}

static double *values_of(const FsPendingSeries *series)
{
    return (double *)series->times + series->room;
}

/* Moves the samples from `first` on into new room. */
static void move(FsPendingSeries *series, uint32_t first)
{
    uint32_t count = series->count - first, room = count + MAX(count / 2, LEAST_GROWTH);
    FsTime *times = g_new(FsTime, 2 * (size_t)room);
    if (count > 0) {
        memcpy(times, series->times + first, count * sizeof *times);
        memcpy(times + room, values_of(series) + first, count * sizeof(double));
    }
    g_free(series->times);
    series->times = times;
    series->count = count;
    series->room = room;
}

void fs_pending_make_room(FsPendingSeries *series)
{
    move(series, 0);
}

typedef struct {
    FsTime time;
    double value;
} Sample;

static int by_time(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    const Sample *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* The sort is stable, so at an equal time the last wins. */
static void sort(FsPending *pending, FsPendingSeries *series)
{
    g_autofree Sample *samples = g_new(Sample, series->count);
    double *values = values_of(series);
    for (size_t i = 0; i < series->count; i++)
        samples[i] = (Sample){series->times[i], values[i]};
    g_qsort_with_data(samples, (int)series->count, sizeof *samples, by_time, NULL);
    uint32_t kept = 0;
    for (size_t i = 0; i < series->count; i++) {
        kept -= kept > 0 && series->times[kept - 1] == samples[i].time;
        series->times[kept] = samples[i].time;
        values[kept++] = samples[i].value;
    }
    pending->samples -= series->count - kept;
    series->count = kept;
    series->is_unsorted = false;
}

static FsSeries view_of(FsPending *pending, FsPendingSeries *series)
{
    if (series->is_unsorted)
        sort(pending, series);
    return (FsSeries){series->metric, "", series->count, series->times,
                      series->times ? values_of(series) : NULL};
}

FsSeries fs_pending_series(FsPending *pending, FsPendingNode *node, char *metric)
{
    FsPendingSeries *series =
        g_hash_table_lookup(pending->series, &(FsPendingSeries){.node = node, .metric = metric});
    return series ? view_of(pending, series) : (FsSeries){.metric = metric, .unit = ""};
}

FsNode *fs_pending_view(FsPending *pending, FsPendingNode *node)
{
    FsNode *view = fs_node_new(node->name, node->datacenter, node->cluster);
    for (size_t i = 0; i < node->series->len; i++) {
        FsSeries series = view_of(pending, node->series->pdata[i]);
        if (series.count > 0)
            g_array_append_val(view->series, series);
    }
    return view;
}

void fs_pending_gather(FsPending *pending, FsPendingNode *node, FsGathering *gathering)
{
    fs_gathering_keep_in_memory(gathering);
    for (size_t i = 0; i < node->series->len; i++) {
        FsSeries series = view_of(pending, node->series->pdata[i]);
        fs_gathering_add(
            gathering, (FsSeriesName){node->name, node->datacenter, node->cluster, series.metric},
            g_memdup2(series.times, series.count * sizeof(FsTime)),
            g_memdup2(series.values, series.count * sizeof(double)), series.count, NULL);
    }
}

void fs_pending_release(FsPending *pending, FsPendingNode *node, int64_t from)
{
    node->has_news = false;
    for (size_t i = 0; i < node->series->len; i++) {
        FsPendingSeries *series = node->series->pdata[i];
        FsSeries view = view_of(pending, series);
        size_t before = fs_series_find(&view, fs_time_of(from));
        if (before <= KEPT_BEFORE)
            continue;
        uint32_t first = (uint32_t)before - KEPT_BEFORE;
        pending->samples -= first;
        if (!node->lookout ||
            series->room > MIN(2 * series->count + LEAST_GROWTH, MOST_ROOM_KEPT)) {
            move(series, first);
            continue;
        }
        /* The next round's samples need about as much, and freeing it would shred the heap. */
        series->count -= first;
        memmove(series->times, series->times + first, series->count * sizeof(FsTime));
        memmove(values_of(series), values_of(series) + first, series->count * sizeof(double));
    }
}

static void forget_series(FsPending *pending, FsPendingNode *node, int64_t segment)
{
    guint kept = 0;
    for (size_t i = 0; i < node->series->len; i++) {
        FsPendingSeries *series = node->series->pdata[i];
        if (series->segment >= segment ||
            (node->lookout && series->newest > pending->newest - fs_time_of(FS_HOUR))) {
            node->series->pdata[kept++] = series;
        } else {
            pending->samples -= series->count;
            g_hash_table_remove(pending->series, series);
        }
    }
    g_ptr_array_set_size(node->series, (gint)kept);
}

void fs_pending_forget(FsPending *pending, int64_t segment)
{
    guint kept = 0;
    for (size_t i = 0; i < pending->nodes->len; i++) {
        FsPendingNode *node = pending->nodes->pdata[i];
        forget_series(pending, node, segment);
        if (node->series->len > 0) {
            pending->nodes->pdata[kept++] = node;
            continue;
        }
        pthread_mutex_lock(&pending->naming);
        g_hash_table_remove(pending->by_name, node->name);
        pthread_mutex_unlock(&pending->naming);
        node_free(pending, node);
    }
    g_ptr_array_set_size(pending->nodes, (gint)kept);
}

int64_t fs_pending_newest(FsPending *pending, const char *name, bool *is_stored)
{
    pthread_mutex_lock(&pending->naming);
    const FsPendingNode *node = g_hash_table_lookup(pending->by_name, name);
    FsTime newest = node ? node->newest : -1;
    *is_stored = !node || newest <= node->stored;
    pthread_mutex_unlock(&pending->naming);
    return newest < 0 ? INT64_MIN : fs_time_seconds(newest);
}

bool fs_pending_place(FsPending *pending, const char *name, char **datacenter, char **cluster)
{
    pthread_mutex_lock(&pending->naming);
    const FsPendingNode *node = g_hash_table_lookup(pending->by_name, name);
    if (node) {
        *datacenter = g_strdup(node->datacenter);
        *cluster = g_strdup(node->cluster);
    }
    pthread_mutex_unlock(&pending->naming);
    return node;
}
