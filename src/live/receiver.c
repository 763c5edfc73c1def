#include "live/receiver.h"

#include <math.h>
#include <pthread.h>

#include "base/error.h"
#include "live/claims.h"
#include "live/intake.h"
#include "live/shards.h"
#include "prometheus/write_request.h"

enum { FURTHEST_AHEAD = 10 * FS_MINUTE, MOST_WAITING = 400000000, PREFETCHED = 8 };

/* The last points of a series in a pull, which may come again. */
enum { REMEMBERED_POINTS = 128 };

/* Numbers in the registry. */
#define UNWANTED UINT32_MAX

const char *const fs_refusal_names[FS_REFUSALS] = {"invalid",      "over_cap",  "untimely",
                                                   "not_a_number", "histogram", "unwanted"};

struct FsReceiver {
    FsReceiverOptions options;
    uint64_t seed;
    pthread_mutex_t lock; /* over the rest */
    FsClaims claims;
    FsInboxWriter *writer;
    FsNamer *namer;
    FsRegistry current, earlier; /* the series of this segment, and of the one before */
    FsRegistry pulled;           /* those of this segment that were not sent */
    size_t earlier_only, unwanted;
    FsReceived counts;
};

FsReceiver *fs_receiver_new(const FsReceiverOptions *options, FsPending *pending)
{
    FsReceiver *receiver = g_new(FsReceiver, 1);
    *receiver = (FsReceiver){*options,
                             (uint64_t)g_random_int() << 32 | g_random_int(),
                             PTHREAD_MUTEX_INITIALIZER,
                             {NULL, pending, NULL},
                             .current = fs_registry_new(),
                             .earlier = fs_registry_new(),
                             .pulled = fs_registry_new()};
    return receiver;
}

static bool open_inbox(FsReceiver *receiver, GError **error)
{
    const FsReceiverOptions *options = &receiver->options;
    if (receiver->writer)
        return true;
    if (!receiver->claims.shelf &&
        !(receiver->claims.shelf = fs_shelf_open(options->store, FS_SHELF_PROMPT, error)))
        return false;
    FsShelf *shelf = receiver->claims.shelf;
    FsInboxPlace place;
    g_autofree char *folder = fs_inbox_folder(options->store);
    if (!fs_intake_prepare(shelf, options->scan, error) ||
        !fs_inbox_place_read(shelf, 0, &place, error) ||
        !(receiver->writer = fs_shelf_link(shelf)
                                 ? fs_shard_writer_open(shelf)
                                 : fs_folder_writer_open(folder, place.segment, error)))
        return false;
    receiver->namer = fs_namer_new(options->labels, fs_claim, &receiver->claims);
    return true;
}

void fs_receiver_trim(FsReceiver *receiver, int64_t segment)
{
    pthread_mutex_lock(&receiver->lock);
    /* An inbox that a killed server left is taken over, so that it can be removed. */
    FsInboxWriter *writer = segment > 0 && open_inbox(receiver, NULL) ? receiver->writer : NULL;
    pthread_mutex_unlock(&receiver->lock);
    if (writer)
        writer->to->trim(writer, segment);
}

void fs_receiver_free(FsReceiver *receiver, bool is_spent)
{
    if (!receiver)
        return;
    if (receiver->writer)
        receiver->writer->to->close(receiver->writer, is_spent);
    fs_namer_free(receiver->namer);
    fs_shelf_close(receiver->claims.shelf);
    fs_registry_clear(&receiver->current);
    fs_registry_clear(&receiver->earlier);
    fs_registry_clear(&receiver->pulled);
    g_free(receiver);
}

typedef struct {
    int64_t earliest, latest; /* milliseconds */
    uint64_t samples, refused[FS_REFUSALS];
    GError *fault; /* the first */
} Taking;

static void refuse(Taking *taking, const char *metric, const char *reason)
{
    if (!taking->fault)
        fs_fail(&taking->fault, FS_ERROR_INPUT, "%.200s was refused, as %s", metric, reason);
}

static size_t active_series(const FsReceiver *receiver)
{
    return receiver->current.count - receiver->unwanted + receiver->earlier_only;
}

/* Returns its number in the registry, or 0 with the reason. */
static uint32_t admit(FsReceiver *receiver, Taking *taking, const FsWrittenSeries *series,
                      FsSeriesKey key, FsRefusal *refusal)
{
    char texts[FS_MOST_LABEL_BYTES];
    FsLabel labels[FS_MOST_LABELS];
    size_t count = 0;
    const char *fault = fs_written_labels(series->labels, texts, labels, &count),
               *metric = "a series";
    for (size_t i = 0; i < count; i++)
        metric =
            *labels[i].value && g_str_equal(labels[i].name, "__name__") ? labels[i].value : metric;
    size_t most = (size_t)receiver->options.most_series;
    if (!fault && receiver->options.metrics &&
        !fs_metric_matches(metric, receiver->options.metrics)) {
        if (receiver->unwanted < 4 * most) {
            fs_registry_add(&receiver->current, key, UNWANTED);
            receiver->unwanted++;
        }
        return UNWANTED;
    }
    bool is_known = fs_registry_find(&receiver->earlier, key)->number;
    if (fault || (!is_known && active_series(receiver) >= most)) {
        *refusal = fault ? FS_INVALID : FS_OVER_CAP;
        refuse(taking, metric,
               fault ? fault : "the server has as many series as --max-series allows");
        return 0;
    }
    receiver->earlier_only -= is_known;
    uint32_t number =
        1 + receiver->writer->to->name(receiver->writer,
                                       fs_namer_name(receiver->namer, NULL, labels, count));
    fs_registry_add(&receiver->current, key, number);
    return number;
}

static void take_series(FsReceiver *receiver, Taking *taking, const FsWrittenSeries *series,
                        FsSeriesKey key)
{
    uint32_t number = fs_registry_find(&receiver->current, key)->number;
    FsSpan samples = series->samples;
    FsRefusal refusal = FS_UNWANTED;
    bool is_admitted = number;
    int64_t time;
    taking->refused[FS_HISTOGRAM] += series->histograms;
    for (double value; fs_written_sample(&samples, &time, &value);) {
        /* Among them is the marker of a series that has ended. */
        if (!isfinite(value)) {
            taking->refused[FS_NOT_A_NUMBER]++;
            continue;
        }
        if (time < taking->earliest || time > taking->latest) {
            taking->refused[FS_UNTIMELY]++;
            refuse(taking, "a sample",
                   time > taking->latest
                       ? "its time is over 10 minutes ahead of this server's clock"
                       : "its time is before 1970, or past the retention");
            continue;
        }
        number = is_admitted ? number : admit(receiver, taking, series, key, &refusal);
        is_admitted = true;
        if (number == 0 || number == UNWANTED) {
            taking->refused[refusal]++;
            continue;
        }
        receiver->writer->to->add(receiver->writer, number - 1, time, value);
        taking->samples++;
    }
    if (!samples.at) {
        taking->refused[FS_INVALID]++;
        refuse(taking, "a sample", "it is malformed");
    }
}

static void start_segment(FsReceiver *receiver)
{
    receiver->earlier_only = receiver->current.count - receiver->unwanted;
    receiver->unwanted = 0;
    fs_registry_clear(&receiver->earlier);
    receiver->earlier = receiver->current;
    receiver->current = fs_registry_new();
    fs_registry_clear(&receiver->pulled);
    receiver->pulled = fs_registry_new();
    fs_namer_age(receiver->namer);
}

static bool begin_record(FsReceiver *receiver, uint64_t stored, GError **error)
{
    bool is_new = false;
    if (receiver->counts.written > stored + MOST_WAITING)
        return fs_fail(error, FS_ERROR_BUSY, "the store is too far behind to take more now");
    if (!open_inbox(receiver, error) ||
        !receiver->writer->to->begin(receiver->writer, &is_new, error))
        return false;
    if (is_new)
        start_segment(receiver);
    return true;
}

static void *write_record(FsReceiver *receiver, Taking *taking, const GArray *series,
                          const FsSeriesKey *keys, uint64_t stored, GError **error)
{
    if (!begin_record(receiver, stored, error))
        return NULL;
    for (size_t i = 0; i < series->len; i++) {
        fs_registry_prefetch(&receiver->current, keys[MIN(i + PREFETCHED, series->len - 1)]);
        take_series(receiver, taking, &g_array_index(series, FsWrittenSeries, i), keys[i]);
    }
    if (receiver->claims.failure) {
        g_propagate_error(error, g_steal_pointer(&receiver->claims.failure));
        start_segment(receiver);
        fs_namer_forget_all(receiver->namer);
        return NULL;
    }
    void *receipt = receiver->writer->to->end(receiver->writer, error);
    if (!receipt)
        return NULL;
    FsReceived *counts = &receiver->counts;
    counts->samples += taking->samples;
    counts->written += taking->samples;
    for (int i = 0; i < FS_REFUSALS; i++)
        counts->refused[i] += taking->refused[i];
    return receipt;
}

bool fs_receiver_take(FsReceiver *receiver, const void *body, size_t size, uint64_t stored,
                      GError **error)
{
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    g_autoptr(GArray) series = g_array_new(false, false, sizeof(FsWrittenSeries));
    if (!fs_write_request_read(body, size, buffer, series, error))
        return false;
    if (series->len == 0)
        return true;
    g_autofree FsSeriesKey *keys = g_new(FsSeriesKey, series->len);
    for (size_t i = 0; i < series->len; i++) {
        FsSpan labels = g_array_index(series, FsWrittenSeries, i).labels;
        keys[i] = fs_series_key(labels.at, (size_t)(labels.end - labels.at), receiver->seed);
    }
    int64_t now = g_get_real_time() / 1000, retention = receiver->options.retention;
    Taking taking = {.earliest = retention ? MAX(now - 1000 * retention, 0) : 0,
                     .latest = now + 1000 * FURTHEST_AHEAD};
    pthread_mutex_lock(&receiver->lock);
    void *receipt = write_record(receiver, &taking, series, keys, stored, error);
    receiver->counts.requests++;
    receiver->counts.pushed_back += !receipt;
    pthread_mutex_unlock(&receiver->lock);
    g_autoptr(GError) fault = taking.fault;
    if (!receipt || !receiver->writer->to->sync(receiver->writer, receipt, error))
        return false;
    return !fault ||
           fs_fail(error, FS_ERROR_INPUT,
                   "%s; samples refused: %" G_GUINT64_FORMAT ", stored: %" G_GUINT64_FORMAT,
                   fault->message,
                   taking.refused[FS_INVALID] + taking.refused[FS_OVER_CAP] +
                       taking.refused[FS_UNTIMELY],
                   taking.samples);
}

typedef struct {
    const FsRegistry *before;
    FsRegistry now;
    uint64_t samples; /* in the record */
} Pulling;

/* A follower asks for the last few points again, and most come back the same. */
static bool is_repeat(Pulling *pulling, FsSeriesKey series, FsTime time, double value)
{
    uint64_t words[4] = {series.low, series.high, (uint64_t)time};
    memcpy(&words[3], &value, sizeof value);
    FsSeriesKey key = fs_series_key(words, sizeof words, 0);
    fs_registry_add(&pulling->now, key, 1);
    return fs_registry_find(pulling->before, key)->number;
}

static void add_pulled(FsReceiver *receiver, Pulling *pulling, const FsNode *node)
{
    for (size_t i = 0; i < node->series->len; i++) {
        const FsSeries *series = &g_array_index(node->series, FsSeries, i);
        FsSeriesKey key = fs_series_key(series->metric, strlen(series->metric),
                                        fs_series_key(node->name, strlen(node->name), 0).low);
        uint32_t number = fs_registry_find(&receiver->pulled, key)->number;
        if (!number) {
            number = 1 + receiver->writer->to->name(receiver->writer,
                                                    (FsSeriesName){node->name, node->datacenter,
                                                                   node->cluster, series->metric});
            fs_registry_add(&receiver->pulled, key, number);
        }
        for (size_t j = 0; j < series->count; j++) {
            if (isnan(series->values[j]) || series->times[j] < 0 ||
                (series->count - j <= REMEMBERED_POINTS &&
                 is_repeat(pulling, key, series->times[j], series->values[j])))
                continue;
            receiver->writer->to->add(receiver->writer, number - 1, series->times[j] / 1000000,
                                      series->values[j]);
            pulling->samples++;
        }
    }
}

/* It is one record, so that no node is seen to be ahead of the others. */
bool fs_receiver_take_pulled(FsReceiver *receiver, FsInput *input, FsRegistry *taken,
                             uint64_t stored, GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    for (size_t i = 0; i < fs_input_count(input); i++)
        if (!fs_input_load(input, i, nodes, error))
            return false;
    if (nodes->len == 0)
        return true;
    Pulling pulling = {taken, fs_registry_new(), 0};
    pthread_mutex_lock(&receiver->lock);
    bool has_begun = begin_record(receiver, stored, error);
    for (size_t i = 0; has_begun && i < nodes->len; i++)
        add_pulled(receiver, &pulling, nodes->pdata[i]);
    void *receipt = has_begun ? receiver->writer->to->end(receiver->writer, error) : NULL;
    receiver->counts.written += receipt ? pulling.samples : 0;
    pthread_mutex_unlock(&receiver->lock);
    bool done = receipt && receiver->writer->to->sync(receiver->writer, receipt, error);
    fs_registry_clear(done ? taken : &pulling.now);
    if (done)
        *taken = pulling.now;
    return done;
}

FsReceived fs_receiver_counts(FsReceiver *receiver)
{
    pthread_mutex_lock(&receiver->lock);
    FsReceived counts = receiver->counts;
    counts.series = active_series(receiver);
    pthread_mutex_unlock(&receiver->lock);
    return counts;
}
