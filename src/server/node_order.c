#include "server/node_order.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

#include "report/text.h"

typedef struct {
    FsListed listed;
    double next_score;
} Queued;

/* What is left of a partition. */
typedef struct {
    double score; /* of its next node */
    const FsPartition *partition;
    Queued *queue; /* by falling score; NULL until it is reached */
    size_t next;
} Source;

struct FsNodeOrder {
    GHashTable *troubled;
    size_t count;
    FsListed *listed;     /* with room for all, so that readers need no lock */
    atomic_size_t known;  /* of those */
    pthread_mutex_t lock; /* over the rest */
    Source *heap;
    size_t sources;
    GStringChunk *names;
};

static bool comes_before(const Source *a, const Source *b)
{
    return a->score != b->score ? a->score > b->score : a->partition < b->partition;
}

static void sift_down(FsNodeOrder *order, size_t at)
{
    Source *heap = order->heap, sinking = heap[at];
    for (size_t child; (child = 2 * at + 1) < order->sources; at = child) {
        child += child + 1 < order->sources && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &sinking))
            break;
        heap[at] = heap[child];
    }
    heap[at] = sinking;
}

FsNodeOrder *fs_node_order_new(const FsOverview *overview, const GArray *partitions,
                               GHashTable *troubled)
{
    FsNodeOrder *order = g_new(FsNodeOrder, 1);
    *order = (FsNodeOrder){.troubled = troubled,
                           .lock = PTHREAD_MUTEX_INITIALIZER,
                           .heap = g_new(Source, partitions->len + 1),
                           .sources = partitions->len,
                           .names = g_string_chunk_new(1 << 16)};
    for (size_t i = 0; i < partitions->len; i++) {
        const FsPartition *partition =
            fs_overview_partition(overview, g_array_index(partitions, size_t, i));
        order->heap[i] = (Source){.score = partition->top_score, .partition = partition};
        order->count += partition->nodes;
    }
    for (size_t i = order->sources / 2; i-- > 0;)
        sift_down(order, i);
    order->listed = g_new(FsListed, order->count + 1);
    return order;
}

void fs_node_order_free(FsNodeOrder *order)
{
    if (!order)
        return;
    for (size_t i = 0; i < order->sources; i++)
        g_free(order->heap[i].queue);
    g_free(order->heap);
    g_free(order->listed);
    g_string_chunk_free(order->names);
    g_free(order);
}

size_t fs_node_order_count(const FsNodeOrder *order)
{
    return order->count;
}

static int by_falling_score(const void *left, const void *right)
{
    const FsMember *a = left, *b = right;
    return (a->mean_score < b->mean_score) - (a->mean_score > b->mean_score);
}

static bool is_folded_ascii(const char *name)
{
    while (*name && (unsigned char)*name < 0x80 && !g_ascii_isupper(*name))
        name++;
    return !*name;
}

static FsListed list_member(FsNodeOrder *order, const FsMember *member)
{
    const char *name = g_string_chunk_insert(order->names, member->name);
    g_autofree char *folded = is_folded_ascii(name) ? NULL : fs_text_folded(name);
    return (FsListed){name, folded ? g_string_chunk_insert(order->names, folded) : name,
                      member->start, member->end,
                      GPOINTER_TO_SIZE(g_hash_table_lookup(order->troubled, name))};
}

/* All at once, while the roster is in the cache: the order leaps between thousands of them. */
static bool open_source(FsNodeOrder *order, Source *source, FsShelf *shelf, GError **error)
{
    g_autoptr(GArray) roster = fs_roster_read(shelf, source->partition, error);
    if (!roster)
        return false;
    g_array_sort(roster, by_falling_score);
    const FsMember *members = (const FsMember *)roster->data;
    source->queue = g_new(Queued, roster->len);
    for (size_t i = 0; i < roster->len; i++)
        source->queue[i] = (Queued){list_member(order, &members[i]),
                                    i + 1 < roster->len ? members[i + 1].mean_score : NAN};
    return true;
}

static bool list_next(FsNodeOrder *order, FsShelf *shelf, GError **error)
{
    Source *source = order->heap;
    if (!source->queue && !open_source(order, source, shelf, error))
        return false;
    const Queued *queued = &source->queue[source->next++];
    order->listed[order->known] = queued->listed;
    order->known++;
    if (source->next < source->partition->nodes) {
        source->score = queued->next_score;
    } else {
        g_free(source->queue);
        *source = order->heap[--order->sources];
    }
    sift_down(order, 0);
    return true;
}

const FsListed *fs_node_order_at(FsNodeOrder *order, FsShelf *shelf, size_t index, GError **error)
{
    bool done = true;
    while (done && order->known <= index) {
        pthread_mutex_lock(&order->lock);
        done = order->known > index || list_next(order, shelf, error);
        pthread_mutex_unlock(&order->lock);
    }
    return done ? &order->listed[index] : NULL;
}
