#include "series/overlay.h"

#include <math.h>
#include <string.h>

#include "base/error.h"

/* The union of two arrays of times. Neighbouring series mostly share both, and so share this. */
typedef struct {
    const FsTime *old, *added;
    FsTime *times;
    size_t count;
} Union;

static Union unite(FsNode *keeper, const FsSeries *old, const FsSeries *added)
{
    Union all = {old->times, added->times,
                 fs_node_keep(keeper, g_new(FsTime, old->count + added->count)), 0};
    for (size_t i = 0, j = 0; i < old->count || j < added->count; all.count++) {
        FsTime a = i < old->count ? old->times[i] : INT64_MAX,
               b = j < added->count ? added->times[j] : INT64_MAX;
        all.times[all.count] = MIN(a, b);
        i += a <= b;
        j += b <= a;
    }
    return all;
}

static void overlay_series(FsNode *keeper, FsSeries *old, const FsSeries *added, const Union *all,
                           FsChanges *changes)
{
    double *values = fs_node_keep(keeper, g_new(double, all->count));
    for (size_t at = 0, i = 0, j = 0; at < all->count; at++) {
        double before = i < old->count && old->times[i] == all->times[at] ? old->values[i++] : NAN;
        double after =
            j < added->count && added->times[j] == all->times[at] ? added->values[j++] : NAN;
        values[at] = isnan(after) ? before : after;
        if (isnan(after) || (after == before && signbit(after) == signbit(before)))
            continue;
        changes->samples++;
        changes->earliest = MIN(changes->earliest, all->times[at]);
    }
    changes->new_unit |= !*old->unit && *added->unit;
    *old = (FsSeries){old->metric, *old->unit ? old->unit : added->unit, all->count, all->times,
                      values};
}

bool fs_node_overlay(FsNode *old, const FsNode *added, FsChanges *changes, GError **error)
{
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < old->series->len; i++)
        g_hash_table_insert(places, (char *)g_array_index(old->series, FsSeries, i).metric,
                            GSIZE_TO_POINTER(i + 1));
    *changes = (FsChanges){.earliest = INT64_MAX};
    Union all = {0};
    for (size_t i = 0; i < added->series->len; i++) {
        const FsSeries *series = &g_array_index(added->series, FsSeries, i);
        size_t number = GPOINTER_TO_SIZE(g_hash_table_lookup(places, series->metric));
        if (!number) {
            number =
                g_array_append_val(old->series, ((FsSeries){.metric = series->metric, .unit = ""}))
                    ->len;
            changes->new_series = true;
        }
        FsSeries *target = &g_array_index(old->series, FsSeries, number - 1);
        if (*target->unit && *series->unit && !g_str_equal(target->unit, series->unit))
            return fs_fail(error, FS_ERROR_INPUT,
                           "%s of %s is stored in \"%s\" but given in \"%s\"; convert it",
                           series->metric, old->name, target->unit, series->unit);
        if (!all.times || all.old != target->times || all.added != series->times)
            all = unite(old, target, series);
        overlay_series(old, target, series, &all, changes);
    }
    return true;
}
