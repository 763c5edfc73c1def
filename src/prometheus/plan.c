/* Finds out what a server has: which queries, since when, and how often it is sampled. */
#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/quantile.h"
#include "prometheus/asking.h"
#include "prometheus/usual.h"

enum { PROBES = 100, ROUNDS = 3, MOST_POINTS = 21000, USUAL_SCRAPE = 60 };

static void add_query(FsPull *pull, FsQuery query)
{
    g_array_append_val(pull->queries, query);
}

static bool add_usual(FsPull *pull, const FsUsualQuery *usual, int64_t from, int64_t to,
                      GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(usual->selector, NULL, false);
    g_autofree char *form = g_strdup_printf(
        "match%%5B%%5D=%s&start=%" G_GINT64_FORMAT "&end=%" G_GINT64_FORMAT, escaped, from, to);
    size_t labels = 0;
    if (!fs_pull_ask(pull, "labels", form, (FsMatrixReader){0}, &labels, NULL, error))
        return false;
    /* VictoriaMetrics lists __name__ even for nothing. */
    if (labels < 2)
        return true;
    g_autofree char *placing = fs_label_rules_placing(&pull->options->labels);
    bool is_placed_by_pod = strstr(usual->node, "pod") && !pull->options->labels.cluster;
    GString *kept = g_string_new(placing), *pattern = g_string_new(usual->expression);
    /* Beside a chosen node label, it would give each machine's metrics names of their own. */
    if (!pull->options->labels.node || !g_str_equal(usual->node, "instance"))
        g_string_prepend(g_string_prepend_c(kept, ','), usual->node);
    if (is_placed_by_pod)
        g_string_replace(kept, ",job", "", 1);
    g_string_replace(pattern, "$BY", kept->str, 0);
    g_string_replace(pattern, "$S", usual->selector, 0);
    g_string_free(kept, true);
    add_query(pull, (FsQuery){g_strdup(usual->name), g_string_free(pattern, false),
                              g_strdup(usual->selector), 0});
    return true;
}

static bool is_wanted(const FsPull *pull, const char *name)
{
    return !pull->options->metrics || fs_metric_matches(name, pull->options->metrics);
}

bool fs_pull_choose_queries(FsPull *pull, int64_t from, int64_t to, GError **error)
{
    g_array_set_size(pull->queries, 0);
    for (char **given = pull->options->queries; given && *given; given++) {
        g_autofree char *name = g_strstrip(g_strndup(*given, strcspn(*given, "=")));
        if (is_wanted(pull, name))
            add_query(pull, (FsQuery){g_steal_pointer(&name), g_strdup(strchr(*given, '=') + 1),
                                      NULL, 0});
    }
    for (const FsUsualQuery *usual = fs_usual_queries; usual->name && !pull->options->queries;
         usual++)
        if (is_wanted(pull, usual->name) && !add_usual(pull, usual, from, to, error))
            return false;
    return pull->queries->len > 0 ||
           fs_fail(error, FS_ERROR_INPUT,
                   "%s has no metric of node_exporter, cAdvisor or a libvirt exporter in that "
                   "time%s; choose "
                   "others with --query NAME=PROMQL",
                   pull->origin, pull->options->metrics ? " that --metric matches" : "");
}

typedef struct {
    int64_t first, last; /* `last` is less if there is no sample */
    double latest;
} Found;

static bool note_extent(FsLabel *labels G_GNUC_UNUSED, size_t label_count G_GNUC_UNUSED,
                        FsTime *times, double *values, size_t count, void *context,
                        GError **error G_GNUC_UNUSED)
{
    Found *found = context;
    for (size_t i = 0; i < count; i++) {
        found->first = MIN(found->first, fs_time_seconds(times[i]));
        found->last = MAX(found->last, fs_time_seconds(times[i]));
        found->latest = values[i];
    }
    g_free(times);
    g_free(values);
    return true;
}

static bool probe(FsPull *pull, const char *expression, int64_t from, int64_t to, int64_t step,
                  Found *found, GError **error)
{
    *found = (Found){INT64_MAX, INT64_MIN, 0};
    return fs_pull_ask_range(pull, expression, to - (to - from) / step * step, to, step,
                             (FsMatrixReader){.series = note_extent, .context = found}, NULL,
                             error);
}

static char *count_of(const FsQuery *query, FsPullPlan plan, bool is_raw)
{
    g_autofree char *expression = is_raw && query->selector
                                      ? g_strdup_printf("count_over_time(%s[5m])", query->selector)
                                      : fs_query_expression(query, plan);
    return g_strdup_printf("count(%s\n)", expression);
}

/* Probes the range coarsely, and then the part before the first sample more finely. */
static bool find_extent(FsPull *pull, const FsQuery *query, int64_t from, int64_t to, Found *extent,
                        GError **error)
{
    FsPullPlan usual = {0, USUAL_SCRAPE, USUAL_SCRAPE};
    g_autofree char *count = count_of(query, usual, true),
                    *bare = fs_query_expression(query, usual);
    Found found;
    /* So that a mistake is reported in the user's own text. */
    if (!query->selector && !probe(pull, bare, from, from, 1, &found, error))
        return false;
    for (int round = 0; round < ROUNDS; round++) {
        int64_t step = (to - from) / PROBES + 1;
        if (!probe(pull, count, from, to, step, &found, error))
            return false;
        if (found.last < found.first && round == 0)
            return true;
        extent->last = MAX(extent->last, found.last);
        to = MIN(to, found.first);
        from = MAX(from, to - step);
    }
    extent->first = MIN(extent->first, from);
    return true;
}

static bool note_instance(FsLabel *labels, size_t label_count, FsTime *times, double *values,
                          size_t count G_GNUC_UNUSED, void *instance, GError **error G_GNUC_UNUSED)
{
    for (size_t i = 0; i < label_count; i++)
        if (g_str_equal(labels[i].name, "instance"))
            g_string_assign(instance, labels[i].value);
    g_free(times);
    g_free(values);
    return true;
}

static bool note_intervals(FsLabel *labels G_GNUC_UNUSED, size_t label_count G_GNUC_UNUSED,
                           FsTime *times, double *values, size_t count, void *intervals,
                           GError **error G_GNUC_UNUSED)
{
    for (size_t i = 1; i < count; i++)
        g_array_append_val(intervals, (float){(float)(times[i] - times[i - 1]) / FS_NANOSECONDS});
    g_free(times);
    g_free(values);
    return true;
}

/* From the raw samples of one target. */
static bool find_scrape(FsPull *pull, int64_t time, int64_t *scrape, GError **error)
{
    const char *selector = g_array_index(pull->queries, FsQuery, 0).selector;
    selector = selector ? selector : "up";
    g_autofree char *any = g_strdup_printf("topk(1, %s)", selector);
    g_autoptr(GString) instance = g_string_new(NULL);
    if (!fs_pull_ask_range(pull, any, time, time, 1,
                           (FsMatrixReader){.series = note_instance, .context = instance}, NULL,
                           error))
        return false;
    g_autofree char *quoted = g_strescape(instance->str, NULL);
    g_autofree char *raw = g_strdup_printf("%.*s{instance=\"%s\"}[15m]",
                                           (int)strcspn(selector, "{"), selector, quoted);
    g_autofree char *escaped = g_uri_escape_string(raw, NULL, false),
                    *form = g_strdup_printf("query=%s&time=%" G_GINT64_FORMAT, escaped, time);
    g_autoptr(GArray) intervals = g_array_new(false, false, sizeof(float));
    if (!fs_pull_ask(pull, "query", form,
                     (FsMatrixReader){.series = note_intervals, .context = intervals}, &(size_t){0},
                     NULL, error))
        return false;
    *scrape =
        intervals->len
            ? (int64_t)ceilf(0.9F * fs_quantile((float *)intervals->data, intervals->len, 0.5))
            : USUAL_SCRAPE;
    return true;
}

static int64_t usual_step_from(int64_t least)
{
    static const int64_t steps[] = {1,   2,   5,   10,  15,   20,      30,          60,
                                    120, 300, 600, 900, 1800, FS_HOUR, 3 * FS_HOUR, 6 * FS_HOUR};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] >= least)
            return steps[i];
    return FS_DAY;
}

bool fs_pull_plan(FsPull *pull, int64_t from, int64_t to, FsPullPlan *plan, GError **error)
{
    Found extent = {INT64_MAX, INT64_MIN, 0};
    for (size_t i = 0; i < pull->queries->len; i++) {
        const FsQuery *query = &g_array_index(pull->queries, FsQuery, i);
        /* An exporter's metrics begin together, and its CPU comes first. */
        bool is_telling = !query->selector || i == 0 || g_str_equal(query->name, "cpu_cores");
        if (is_telling && !find_extent(pull, query, from, to, &extent, error)) {
            g_prefix_error(error, "the query %s: ", query->name);
            return false;
        }
    }
    bool is_found = extent.first <= extent.last;
    plan->from = is_found ? extent.first : from;
    if (!find_scrape(pull, is_found ? extent.last : to, &plan->scrape, error))
        return false;
    plan->scrape = usual_step_from(plan->scrape);
    plan->step = usual_step_from(MAX(plan->scrape, (to - plan->from) / MOST_POINTS));
    return true;
}

bool fs_pull_announce(FsPull *pull, FsPullPlan plan, int64_t time, GError **error)
{
    size_t series = 0;
    for (FsQuery *query = (FsQuery *)pull->queries->data;
         query < (FsQuery *)pull->queries->data + pull->queries->len; query++) {
        g_autofree char *count = count_of(query, plan, false);
        Found found;
        if (!probe(pull, count, time, time, 1, &found, error))
            return false;
        series += query->series = (size_t)CLAMP(found.latest, 0, 1e12);
    }
    char from[FS_TIME_TEXT_SIZE], step[FS_DURATION_TEXT_SIZE];
    g_autofree char *sentence = g_strdup_printf(
        "%s has %zu series for %u quer%s. Reading from %s at a step of %s.", pull->origin, series,
        pull->queries->len, pull->queries->len == 1 ? "y" : "ies", fs_time_format(plan.from, from),
        fs_duration_describe(plan.step, step));
    pull->options->tell(sentence);
    return true;
}
