#include "input/spellings.h"

#include <string.h>

/* A series of a track, under one spelling of the name in question. */
typedef struct {
    const FsTrack *track;
    FsTrackSeries *series;
    const char *spelling;
} Use;

typedef struct {
    FsTime time;
    const char *spelling;
} Row;

char *fs_name_key(const char *name)
{
    if (g_str_is_ascii(name))
        return g_ascii_strdown(name, -1);
    g_autofree char *plain = g_utf8_normalize(name, -1, G_NORMALIZE_NFKC);
    return g_utf8_casefold(plain, -1);
}

/* From each metric's key to an array of Use. */
static GHashTable *list_uses(const GPtrArray *tracks, bool spell_node)
{
    GHashTable *metrics =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (guint i = 0; i < tracks->len; i++) {
        FsTrack *track = tracks->pdata[i];
        for (FsTrackSeries *series = track->series; series < track->series + track->width;
             series++) {
            g_autofree char *key = fs_name_key(series->metric);
            GArray *uses = g_hash_table_lookup(metrics, key);
            if (!uses) {
                uses = g_array_new(false, false, sizeof(Use));
                g_hash_table_insert(metrics, g_steal_pointer(&key), uses);
            }
            Use use = {track, series, spell_node ? track->part->node : series->metric};
            g_array_append_val(uses, use);
        }
    }
    return metrics;
}

static bool differ(const Use *uses, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!g_str_equal(uses[i].spelling, uses[0].spelling))
            return true;
    return false;
}

static const char *commonest(const Use *uses, size_t count)
{
    g_autoptr(GHashTable) rows = g_hash_table_new(g_str_hash, g_str_equal);
    const char *best = NULL;
    size_t most = 0;
    for (const Use *use = uses; use < uses + count; use++) {
        size_t sum = GPOINTER_TO_SIZE(g_hash_table_lookup(rows, use->spelling)) + use->track->count;
        g_hash_table_insert(rows, (char *)use->spelling, GSIZE_TO_POINTER(sum));
        if (sum > most) {
            most = sum;
            best = use->spelling;
        }
    }
    return best;
}

static int by_time(const void *left, const void *right)
{
    const Row *a = left, *b = right;
    return (a->time > b->time) - (a->time < b->time);
}

/* A renamed series changes its spelling once, and a slip changes it twice. Two series take turns
 * throughout, or have the same times for as long as the shorter lasts. */
static bool run_side_by_side(const Use *uses, size_t count)
{
    const char *usual = commonest(uses, count);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Row));
    size_t unusual = 0, turns = 0, ties = 0;
    for (const Use *use = uses; use < uses + count; use++) {
        unusual += g_str_equal(use->spelling, usual) ? 0 : use->track->count;
        for (size_t row = 0; row < use->track->count; row++)
            g_array_append_vals(all, &(Row){use->track->times[row], use->spelling}, 1);
    }
    g_array_sort(all, by_time);
    const Row *rows = (const Row *)all->data;
    for (guint i = 1; i < all->len; i++)
        if (!g_str_equal(rows[i].spelling, rows[i - 1].spelling)) {
            turns++;
            ties += rows[i].time == rows[i - 1].time;
        }
    return (turns > 2 && 4 * turns > all->len) || 2 * ties > unusual;
}

static bool share_a_track(const Use *uses, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (uses[i].track == uses[i - 1].track)
            return true;
    return false;
}

void fs_unify_metrics(const GPtrArray *tracks)
{
    if (tracks->len == 1)
        return;
    g_autoptr(GHashTable) metrics = list_uses(tracks, false);
    GHashTableIter each;
    g_hash_table_iter_init(&each, metrics);
    for (GArray *list; g_hash_table_iter_next(&each, NULL, (void **)&list);) {
        const Use *uses = (const Use *)list->data;
        if (!differ(uses, list->len) || share_a_track(uses, list->len) ||
            run_side_by_side(uses, list->len))
            continue;
        g_autofree char *usual = g_strdup(commonest(uses, list->len));
        for (const Use *use = uses; use < uses + list->len; use++) {
            g_free(use->series->metric);
            use->series->metric = g_strdup(usual);
        }
    }
}

const char *fs_unify_node(const GPtrArray *tracks)
{
    g_autofree Use *all = g_new(Use, tracks->len);
    for (guint i = 0; i < tracks->len; i++) {
        const FsTrack *track = tracks->pdata[i];
        all[i] = (Use){track, .spelling = track->part->node};
    }
    if (!differ(all, tracks->len))
        return all[0].spelling;
    g_autoptr(GHashTable) metrics = list_uses(tracks, true);
    GHashTableIter each;
    g_hash_table_iter_init(&each, metrics);
    for (GArray *list; g_hash_table_iter_next(&each, NULL, (void **)&list);)
        if (run_side_by_side((const Use *)list->data, list->len))
            return NULL;
    return commonest(all, tracks->len);
}
