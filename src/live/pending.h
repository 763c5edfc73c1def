/* The samples that were read from the inbox and are not yet through a round, by node. For one
 * thread, but for the last two functions. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "input/gathering.h"

/* Samples, which take about 20 bytes each. */
enum { FS_MOST_PENDING = 48000000 };

typedef struct FsPendingNode FsPendingNode;

typedef struct {
    FsPendingNode *node;
    char *metric;  /* a GRefString, interned */
    FsTime *times; /* after `room` of them come the values */
    FsTime newest;
    uint32_t count, room;
    uint32_t segment; /* of the inbox: the last that named it */
    bool is_unsorted;
} FsPendingSeries;

struct FsPendingNode {
    _Atomic FsTime newest, stored; /* its last sample, and the last that the store has */
    /* It has had samples since its last round, since it was last stored, and since the vigil. */
    bool has_news, is_fresh, is_unseen;
    char *name;
    char *datacenter, *cluster; /* GRefString */
    GPtrArray *series;
    size_t arrival;
    /* For the vigil to keep. */
    struct FsLookout *lookout;
    float open_score; /* of its worst open incident in the store */
    bool is_stale;
};

typedef struct {
    GPtrArray *nodes; /* of FsPendingNode, as they arrived */
    GHashTable *by_name, *series;
    pthread_mutex_t naming; /* over `by_name`, and the nodes' places */
    GDestroyNotify free_lookout;
    uint64_t samples;
    size_t arrivals;
    FsTime newest;
    FsTime leap; /* the furthest that one sample has moved `newest`, since this was set to 0 */
} FsPending;

FsPending *fs_pending_new(void);
void fs_pending_free(FsPending *pending);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsPending, fs_pending_free)

/* The series stays until fs_pending_forget passes that segment. */
FsPendingSeries *fs_pending_name(FsPending *pending, FsSeriesName name, int64_t segment);

void fs_pending_make_room(FsPendingSeries *series);

static inline void fs_pending_prefetch(const FsPendingSeries *series)
{
    __builtin_prefetch(series->node);
    if (series->times) {
        __builtin_prefetch(series->times + series->count);
        __builtin_prefetch(series->times + series->room + series->count);
    }
}

/* Some node has got that far. */
static inline void fs_pending_note_time(FsPending *pending, FsTime time)
{
    pending->leap = MAX(pending->leap, time - pending->newest);
    pending->newest = MAX(pending->newest, time);
}

static inline void fs_pending_add(FsPending *pending, FsPendingSeries *series, FsTime time,
                                  double value)
{
    if (G_UNLIKELY(series->count == series->room))
        fs_pending_make_room(series);
    series->times[series->count] = time;
    ((double *)series->times)[series->room + series->count++] = value;
    series->is_unsorted |= time <= series->newest;
    series->newest = MAX(series->newest, time);
    pending->samples++;
    FsPendingNode *node = series->node;
    node->has_news = node->is_fresh = node->is_unseen = true;
    if (time <= atomic_load_explicit(&node->newest, memory_order_relaxed))
        return;
    atomic_store_explicit(&node->newest, time, memory_order_relaxed);
    fs_pending_note_time(pending, time);
}

/* A node's samples of a metric, which is an interned GRefString. There may be none. Like the next,
 * it points into what is pending, until that changes. */
FsSeries fs_pending_series(FsPending *pending, FsPendingNode *node, char *metric);
FsNode *fs_pending_view(FsPending *pending, FsPendingNode *node);

/* Adds a copy of the node's samples. */
void fs_pending_gather(FsPending *pending, FsPendingNode *node, FsGathering *gathering);

/* The node is through a round. Each series keeps its samples from that second on, and two before
 * them: that of a longer cell which is still open, and what a counter rose from. */
void fs_pending_release(FsPending *pending, FsPendingNode *node, int64_t from);

/* Drops the series that were last named before that segment. Those with a lookout stay for an hour
 * at least, by when a silence has shown how grave it is. */
void fs_pending_forget(FsPending *pending, int64_t segment);

/* The second of a node's last sample, or INT64_MIN. `is_stored` says whether the store has it. */
int64_t fs_pending_newest(FsPending *pending, const char *name, bool *is_stored);

/* Whether it has that node. Release the texts with g_free. */
bool fs_pending_place(FsPending *pending, const char *name, char **datacenter, char **cluster);
