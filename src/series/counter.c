#include "series/counter.h"

#include <math.h>
#include <string.h>

static bool is_named(const char *metric, const char *suffix)
{
    size_t length = strcspn(metric, "{"), tail = strlen(suffix);
    return length >= tail && g_ascii_strncasecmp(metric + length - tail, suffix, tail) == 0;
}

bool fs_metric_is_named_like_counter(const char *metric)
{
    return is_named(metric, "_total") || is_named(metric, "_count") || is_named(metric, "_sum") ||
           is_named(metric, "_bucket");
}

FsMoves fs_series_moves(const FsSeries *series)
{
    FsMoves moves = {0};
    if (!fs_metric_is_named_like_counter(series->metric))
        return moves;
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

bool fs_metric_is_counter(const char *metric, FsMoves moves, const FsKindRules *rules)
{
    if (fs_metric_matches(metric, rules->gauges))
        return false;
    if (fs_metric_matches(metric, rules->counters))
        return true;
    /* Gauges are called `thread_count` too. They fall about as often as they rise. */
    int64_t doubt = 10 * moves.dips + 3 * moves.resets;
    return is_named(metric, "_total") ? moves.rises + 3 >= doubt : moves.rises >= doubt + 10;
}

bool fs_series_is_counter(const FsSeries *series, const FsKindRules *rules)
{
    return fs_metric_is_counter(series->metric, fs_series_moves(series), rules);
}
