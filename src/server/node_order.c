#include "server/node_order.h"

#include <pthread.h>
#include <stdatomic.h>

#include "report/text.h"

/* What is left of a partition. */
typedef struct {
    double score; /* of its next node */
    const FsPartition *partition;
    GArray *roster; /* by falling score; NULL until it is reached */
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
        g_clear_pointer(&order->heap[i].roster, g_array_unref);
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

static FsListed list_member(FsNodeOrder *order, const FsMember *member)
{
    g_autofree char *folded = fs_text_folded(member->name);
    const char *name = g_string_chunk_insert(order->names, member->name);
    return (FsListed){
        name, g_str_equal(folded, name) ? name : g_string_chunk_insert(order->names, folded),
        member->start, member->end, GPOINTER_TO_SIZE(g_hash_table_lookup(order->troubled, name))};
}

static bool list_next(FsNodeOrder *order, FsShelf *shelf, GError **error)
{
    Source *source = order->heap;
    if (!source->roster) {
        if (!(source->roster = fs_roster_read(shelf, source->partition, error)))
            return false;
        g_array_sort(source->roster, by_falling_score);
    }
    const FsMember *member = &g_array_index(source->roster, FsMember, source->next++);
    order->listed[order->known] = list_member(order, member);
    order->known++;
    if (source->next < source->roster->len) {
        source->score = member[1].mean_score;
    } else {
        g_array_unref(source->roster);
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
