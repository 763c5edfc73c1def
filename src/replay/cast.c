#include "replay/cast.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/quantile.h"
#include "series/step.h"

enum { MOST_LISTED = 12 };

#define ABOVE_CEILING 1.2 /* by more than noise */

static const char *metric_of(const FsCast *cast, size_t series)
{
    return fs_cast_cursor(cast, series)->series->metric;
}

static bool load_nodes(FsCast *cast, FsInput *input, GError **error)
{
    size_t series = 0;
    for (size_t i = 0; i < fs_input_count(input); i++) {
        size_t first = cast->nodes->len;
        if (!fs_input_load(input, i, cast->nodes, error))
            return false;
        for (; first < cast->nodes->len; first++)
            series += ((FsNode *)cast->nodes->pdata[first])->series->len;
        if (series > FS_MOST_REPLAYED_SERIES)
            return fs_fail(error, FS_ERROR_INPUT,
                           "the trace has over %d series; replay one application's nodes at a time",
                           FS_MOST_REPLAYED_SERIES);
    }
    return series > 0 ||
           fs_fail(error, FS_ERROR_INPUT, "the tables hold no values, only headers or empty cells");
}

/* The step is that of most series. */
static void open_cursors(FsCast *cast, FsGridOptions grid)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(float));
    for (size_t i = 0; i < cast->nodes->len; i++) {
        const GArray *all = ((FsNode *)cast->nodes->pdata[i])->series;
        for (size_t j = 0; j < all->len; j++) {
            int64_t step = fs_series_step(&g_array_index(all, FsSeries, j));
            g_array_append_val(cast->spans, step);
            if (step > 0)
                g_array_append_val(steps, (float){step});
        }
    }
    if (!grid.step)
        grid.step = steps->len
                        ? (int64_t)fs_select((float *)steps->data, steps->len, (steps->len - 1) / 2)
                        : FS_MINUTE;
    cast->step = grid.step;
    for (int64_t *span = (int64_t *)cast->spans->data;
         span < (int64_t *)cast->spans->data + cast->spans->len; span++)
        *span = MAX((*span + cast->step - 1) / cast->step, 1);
    for (size_t i = 0; i < cast->nodes->len; i++) {
        const FsNode *node = cast->nodes->pdata[i];
        g_autofree FsGridCursor *cursors = fs_grid_open(node, &grid);
        g_array_append_vals(cast->cursors, cursors, node->series->len);
    }
}

static bool check_named(const FsCast *cast, const char *option, const char *name, GError **error)
{
    for (size_t i = 0; i < cast->cursors->len; i++)
        if (fs_metric_is_named(metric_of(cast, i), name))
            return true;
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < cast->cursors->len; i++) {
        const char *metric = metric_of(cast, i);
        int length = (int)strcspn(metric, "{");
        if (g_hash_table_add(seen, g_strndup(metric, (size_t)length)) &&
            g_hash_table_size(seen) <= MOST_LISTED)
            g_string_append_printf(known, "%s%.*s", known->len ? ", " : "", length, metric);
    }
    if (g_hash_table_size(seen) > MOST_LISTED)
        g_string_append_printf(known, " and %u more", g_hash_table_size(seen) - MOST_LISTED);
    return fs_fail(error, FS_ERROR_INPUT,
                   "%s names \"%s\", but the trace has no such metric; it has %s", option, name,
                   known->str);
}

/* It would be a floor, or in another unit, and would foresee nothing. */
static bool check_ceiling(const FsCast *cast, FsLimitRule rule, GError **error)
{
    for (size_t i = 0; i < cast->cursors->len; i++)
        if (fs_metric_is_named(metric_of(cast, i), rule.metric) &&
            fs_cast_cursor(cast, i)->origin <= ABOVE_CEILING * rule.value)
            return true;
    return rule.other || rule.value == 0 ||
           fs_fail(error, FS_ERROR_INPUT,
                   "%s starts above its --limit of %g; a limit is a ceiling in the metric's unit, "
                   "or 0 for something that runs out",
                   rule.metric, rule.value);
}

static bool check_rules(const FsCast *cast, const FsRules *rules, GError **error)
{
    for (size_t i = 0; i < rules->slos->len; i++)
        if (!check_named(cast, "--slo", g_array_index(rules->slos, FsSloRule, i).metric, error))
            return false;
    for (size_t i = 0; i < rules->limits->len; i++) {
        FsLimitRule rule = g_array_index(rules->limits, FsLimitRule, i);
        if (!check_named(cast, "--limit", rule.metric, error) || !check_ceiling(cast, rule, error))
            return false;
        if (!rule.other || check_named(cast, "--limit", rule.other, error))
            continue;
        if (g_ascii_isdigit(*rule.other))
            g_prefix_error(error, "a ceiling is a plain number, in its metric's unit: ");
        return false;
    }
    return true;
}

static bool cast_as_slo(FsCast *cast, const FsRules *rules, size_t series)
{
    size_t before = cast->slos->len;
    for (size_t i = 0; i < rules->slos->len; i++) {
        FsCastSlo slo = {series, &g_array_index(rules->slos, FsSloRule, i)};
        if (fs_metric_is_named(metric_of(cast, series), slo.rule->metric))
            g_array_append_val(cast->slos, slo);
    }
    return cast->slos->len > before;
}

static bool is_limit(const FsRules *rules, const char *metric)
{
    for (size_t i = 0; i < rules->limits->len; i++) {
        const char *other = g_array_index(rules->limits, FsLimitRule, i).other;
        if (other && fs_metric_is_named(metric, other))
            return true;
    }
    return false;
}

/* Among the node's series: the one with the same labels, or else with none. */
static size_t find_limit(const FsCast *cast, const char *metric, const char *other, size_t first,
                         size_t end)
{
    size_t found = SIZE_MAX;
    for (size_t i = first; i < end; i++) {
        if (!fs_metric_is_named(metric_of(cast, i), other))
            continue;
        const char *labels = metric_of(cast, i) + strlen(other);
        if (g_str_equal(labels, strchrnul(metric, '{')))
            return i;
        found = *labels ? found : i;
    }
    return found;
}

static bool sounds_like_resource(const char *metric)
{
    static const char *const words[] = {"cpu", "mem", "heap", "rss", "util", "processor", "used"};
    g_autofree char *name = g_ascii_strdown(metric, (gssize)strcspn(metric, "{"));
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (strstr(name, words[i]))
            return true;
    return false;
}

static void cast_node(FsCast *cast, const FsRules *rules, const char *const *metrics,
                      const FsNode *node, size_t first)
{
    size_t end = first + node->series->len;
    FsComponentName component = {.name = node->name};
    for (size_t series = first; series < end; series++) {
        const char *metric = metric_of(cast, series);
        if (cast_as_slo(cast, rules, series) || is_limit(rules, metric) ||
            (metrics && !fs_metric_matches(metric, metrics)))
            continue;
        FsCastAttribute attribute = {series, SIZE_MAX, NAN};
        FsAttributeName name = {metric, sounds_like_resource(metric)};
        for (size_t i = 0; i < rules->limits->len; i++) {
            FsLimitRule rule = g_array_index(rules->limits, FsLimitRule, i);
            if (!fs_metric_is_named(metric, rule.metric))
                continue;
            name.is_resource = true;
            if (rule.other)
                attribute.limit_series = find_limit(cast, metric, rule.other, first, end);
            else
                attribute.limit = (float)rule.value;
        }
        g_array_append_val(cast->attributes, attribute);
        g_array_append_val(cast->names, name);
        component.count++;
    }
    if (component.count > 0)
        g_array_append_val(cast->components, component);
}

bool fs_cast_load(FsCast *cast, FsInput *input, const FsRules *rules, const FsGridOptions *grid,
                  const char *const *metrics, GError **error)
{
    *cast = (FsCast){.nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free),
                     .cursors = g_array_new(false, false, sizeof(FsGridCursor)),
                     .spans = g_array_new(false, false, sizeof(int64_t)),
                     .components = g_array_new(false, false, sizeof(FsComponentName)),
                     .attributes = g_array_new(false, false, sizeof(FsCastAttribute)),
                     .names = g_array_new(false, false, sizeof(FsAttributeName)),
                     .slos = g_array_new(false, false, sizeof(FsCastSlo))};
    if (!load_nodes(cast, input, error))
        return false;
    open_cursors(cast, *grid);
    if (!check_rules(cast, rules, error))
        return false;
    for (size_t i = 0, first = 0; i < cast->nodes->len; i++) {
        const FsNode *node = cast->nodes->pdata[i];
        cast_node(cast, rules, metrics, node, first);
        first += node->series->len;
    }
    for (size_t i = 0, first = 0; i < cast->components->len; i++) {
        FsComponentName *component = &g_array_index(cast->components, FsComponentName, i);
        component->attributes = &g_array_index(cast->names, FsAttributeName, first);
        first += component->count;
    }
    return cast->attributes->len > 0 ||
           fs_fail(error, FS_ERROR_INPUT,
                   "the trace has nothing to predict from: it needs metrics%s beside the SLO and "
                   "the limits",
                   metrics ? " that --metric matches" : ", such as CPU and memory use,");
}

void fs_cast_clear(FsCast *cast)
{
    GArray **arrays[] = {&cast->cursors,    &cast->spans, &cast->components,
                         &cast->attributes, &cast->names, &cast->slos};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(arrays[i], g_array_unref);
    g_clear_pointer(&cast->nodes, g_ptr_array_unref);
}
