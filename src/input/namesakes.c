#include "input/namesakes.h"

#include <string.h>

#include "input/merge.h"
#include "input/spellings.h"

/* Tables may overlap by this share of the shorter and still follow one another. */
#define SEAM 0.1

/* The name's time at one site. */
typedef struct {
    FsSite site;
    FsTime first, last;
    size_t node;
} Stay;

typedef struct {
    FsSite site; /* what its stays share */
    GPtrArray *tracks;
} Namesake;

static int compare_sites(const FsSite *a, const FsSite *b)
{
    int order = strcmp(a->cluster, b->cluster);
    if (order == 0)
        order = strcmp(a->datacenter, b->datacenter);
    return order != 0 ? order : strcmp(a->origin, b->origin);
}

static int by_site(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return compare_sites(a, b);
}

static int by_first_time(const void *left, const void *right)
{
    const Stay *a = *(Stay *const *)left, *b = *(Stay *const *)right;
    return (a->first > b->first) - (a->first < b->first);
}

static bool follow_one_another(Stay *const *stays, size_t count)
{
    g_autofree Stay **sorted = g_memdup2(stays, count * sizeof *stays);
    qsort(sorted, count, sizeof *sorted, by_first_time);
    const Stay *latest = sorted[0];
    for (size_t i = 1; i < count; i++) {
        const Stay *next = sorted[i];
        double overlap = (double)MIN(latest->last, next->last) - (double)next->first;
        double shorter = MIN((double)latest->last - (double)latest->first,
                             (double)next->last - (double)next->first);
        if (overlap >= SEAM * shorter)
            return false;
        latest = next->last > latest->last ? next : latest;
    }
    return true;
}

/* Stays are sorted by site. Failing one node, tries one for each cluster, as in runs/a/web/1.csv
 * and runs/b/web/1.csv beside the same for db. Returns the number of nodes. */
static size_t assign_nodes(Stay *const *stays, size_t count)
{
    if (follow_one_another(stays, count))
        return 1;
    size_t nodes = 0;
    for (size_t start = 0, end; start < count; start = end) {
        for (end = start + 1;
             end < count && g_str_equal(stays[end]->site.cluster, stays[start]->site.cluster);)
            end++;
        bool is_one = follow_one_another(stays + start, end - start);
        for (size_t i = start; i < end; i++)
            stays[i]->node = is_one && i > start ? nodes - 1 : nodes++;
    }
    return nodes;
}

static void keep_shared(const char **kept, const char *other)
{
    if (!*kept)
        *kept = other;
    else if (!g_str_equal(*kept, other))
        *kept = "";
}

static char *qualify(const FsSite *site, const char *name, int detail)
{
    const char *folder = strrchr(site->origin, '/');
    const char *origin = detail < 2 ? "" : detail == 2 && folder ? folder + 1 : site->origin;
    return g_build_path("/", origin, detail < 1 ? "" : site->datacenter, site->cluster, name, NULL);
}

static bool is_taken(GHashTable *taken, const char *name)
{
    g_autofree char *key = fs_name_key(name);
    return g_hash_table_contains(taken, key);
}

/* Each gets as little of its site before the name as tells all of them apart. */
static GPtrArray *choose_names(const Namesake *namesakes, size_t count, const char *name,
                               GHashTable *taken)
{
    enum { FULL_DETAIL = 3 };
    for (int detail = 0;; detail++) {
        g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(GHashTable) used = g_hash_table_new(g_str_hash, g_str_equal);
        for (size_t i = 0; i < count; i++) {
            g_autofree char *chosen = qualify(&namesakes[i].site, name, detail);
            while (g_hash_table_contains(used, chosen) ||
                   (!g_str_equal(chosen, name) && is_taken(taken, chosen))) {
                g_autofree char *clashing = chosen;
                chosen = detail == FULL_DETAIL ? g_strdup_printf("%s#%zu", clashing, i + 1) : NULL;
                if (!chosen)
                    break;
            }
            if (!chosen)
                break;
            g_hash_table_add(used, chosen);
            g_ptr_array_add(names, g_steal_pointer(&chosen));
        }
        if (names->len == count)
            return g_steal_pointer(&names);
    }
}

static const FsPart *part_of(const GPtrArray *tracks, guint index)
{
    return ((const FsTrack *)tracks->pdata[index])->part;
}

static bool add_node(const char *name, const FsSite *site, const GPtrArray *tracks,
                     GPtrArray *nodes, GError **error)
{
    g_autoptr(FsNode) node = fs_node_new(name, site->datacenter, site->cluster);
    uint64_t repeats = 0;
    fs_unify_metrics(tracks);
    if (!fs_merge_tracks(node, (FsTrack *const *)tracks->pdata, tracks->len, &repeats, error))
        return false;
    part_of(tracks, 0)->catalog->reading->repeats += repeats;
    g_ptr_array_add(nodes, g_steal_pointer(&node));
    return true;
}

static gboolean list_stay(void *site G_GNUC_UNUSED, void *stay, void *list)
{
    g_ptr_array_add(list, stay);
    return false;
}

/* Fills `stay_of_track`, and `stays` in the order of their sites. */
static void find_stays(const GPtrArray *tracks, Stay **stay_of_track, GPtrArray *stays)
{
    g_autoptr(GTree) by_place = g_tree_new_with_data(by_site, NULL);
    for (guint i = 0; i < tracks->len; i++) {
        const FsTrack *track = tracks->pdata[i];
        Stay *stay = g_tree_lookup(by_place, &track->part->site);
        if (!stay) {
            stay = g_new(Stay, 1);
            *stay = (Stay){track->part->site, INT64_MAX, INT64_MIN, 0};
            g_tree_insert(by_place, &stay->site, stay);
        }
        for (size_t row = 0; row < track->count; row++) {
            stay->first = MIN(stay->first, track->times[row]);
            stay->last = MAX(stay->last, track->times[row]);
        }
        stay_of_track[i] = stay;
    }
    g_tree_foreach(by_place, list_stay, stays);
}

static bool add_namesakes(const char *name, const GPtrArray *tracks, GHashTable *taken,
                          GPtrArray *nodes, GError **error)
{
    g_autoptr(GPtrArray) stays = g_ptr_array_new_with_free_func(g_free);
    g_autofree Stay **stay_of_track = g_new(Stay *, tracks->len);
    find_stays(tracks, stay_of_track, stays);
    size_t count = assign_nodes((Stay *const *)stays->pdata, stays->len);
    g_autofree Namesake *namesakes = g_new0(Namesake, count);
    for (guint i = 0; i < tracks->len; i++) {
        const Stay *stay = stay_of_track[i];
        Namesake *namesake = &namesakes[stay->node];
        keep_shared(&namesake->site.datacenter, stay->site.datacenter);
        keep_shared(&namesake->site.cluster, stay->site.cluster);
        keep_shared(&namesake->site.origin, stay->site.origin);
        if (!namesake->tracks)
            namesake->tracks = g_ptr_array_new();
        g_ptr_array_add(namesake->tracks, tracks->pdata[i]);
    }
    g_autoptr(GPtrArray) names = count > 1 ? choose_names(namesakes, count, name, taken) : NULL;
    bool added = true;
    for (size_t i = 0; i < count; i++) {
        added = added && add_node(names ? names->pdata[i] : name, &namesakes[i].site,
                                  namesakes[i].tracks, nodes, error);
        g_ptr_array_unref(namesakes[i].tracks);
    }
    return added;
}

static bool add_nodes(const char *name, const GPtrArray *tracks, GHashTable *taken,
                      GPtrArray *nodes, GError **error)
{
    const FsSite *site = &part_of(tracks, 0)->site;
    for (guint i = 1; i < tracks->len; i++)
        if (compare_sites(&part_of(tracks, i)->site, site) != 0)
            return add_namesakes(name, tracks, taken, nodes, error);
    return add_node(name, site, tracks, nodes, error);
}

static int by_spelling(const void *left, const void *right)
{
    return strcmp((*(FsTrack *const *)left)->part->node, (*(FsTrack *const *)right)->part->node);
}

static bool add_each_spelling(GPtrArray *tracks, GHashTable *taken, GPtrArray *nodes,
                              GError **error)
{
    g_ptr_array_sort(tracks, by_spelling); /* stable, so the last row still wins */
    for (guint i = 0; i < tracks->len;) {
        const char *name = part_of(tracks, i)->node;
        g_autoptr(GPtrArray) own = g_ptr_array_new();
        for (; i < tracks->len && g_str_equal(part_of(tracks, i)->node, name); i++)
            g_ptr_array_add(own, tracks->pdata[i]);
        if (!add_nodes(name, own, taken, nodes, error))
            return false;
    }
    return true;
}

/* One panel's legends may have a job or a cluster that another's lack. */
static const FsPart *placed(const FsPart *part, const FsPart *by_name)
{
    const FsSite *site = &part->site;
    return by_name && !*site->datacenter && !*site->cluster && !*site->origin &&
                   g_str_equal(part->node, by_name->node)
               ? by_name
               : part;
}

bool fs_namesakes_load(const FsPart *parts, GHashTable *taken, GPtrArray *nodes, GError **error)
{
    g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func(fs_track_free);
    const FsPart *by_name = parts;
    while (by_name && !by_name->is_placed_by_name)
        by_name = by_name->next;
    for (const FsPart *part = parts; part; part = part->next) {
        guint loaded = tracks->len;
        if (!fs_part_load(part, tracks, error))
            return false;
        for (; loaded < tracks->len; loaded++)
            ((FsTrack *)tracks->pdata[loaded])->part = placed(part, by_name);
    }
    if (tracks->len == 0)
        return true;
    const char *name = fs_unify_node(tracks);
    return name ? add_nodes(name, tracks, taken, nodes, error)
                : add_each_spelling(tracks, taken, nodes, error);
}
