#include "series/counter.h"

#include <math.h>
#include <string.h>

typedef struct {
    size_t rises, resets, dips;
} Moves;

static Moves count_moves(const FsSeries *series)
{
    Moves moves = {0};
    double last = NAN;
    for (size_t i = 0; i < series->count; i++) {
        double value = series->values[i];
        moves.rises += value > last;
        moves.resets += value < last && value <= last / 2;
        moves.dips += value < last && value > last / 2;
        last = isnan(value) ? last : value;
    }
    return moves;
}

bool fs_series_is_counter(const FsSeries *series, const FsKindRules *rules)
{
    if (fs_metric_matches(series->metric, rules->gauges))
        return false;
    if (fs_metric_matches(series->metric, rules->counters))
        return true;

    g_autofree char *lower = g_ascii_strdown(series->metric, (gssize)strcspn(series->metric, "{"));
    bool total = g_str_has_suffix(lower, "_total");
    if (!total && !g_str_has_suffix(lower, "_count") && !g_str_has_suffix(lower, "_sum") &&
        !g_str_has_suffix(lower, "_bucket"))
        return false;
    /* Gauges are called `thread_count` too. They fall about as often as they rise. */
    Moves moves = count_moves(series);
    size_t doubt = 10 * moves.dips + 3 * moves.resets;
    return total ? moves.rises + 3 >= doubt : moves.rises >= doubt + 10;
}
