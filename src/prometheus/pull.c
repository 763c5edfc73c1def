#include <string.h>

#include "base/error.h"
#include "prometheus/asking.h"

/* Prometheus refuses a range of over 11,000 steps. */
enum { MOST_STEPS = 10000, POINTS_AT_ONCE = 1000000 };

void fs_pull_options_clear(FsPullOptions *options)
{
    fs_http_access_clear(&options->access);
    g_strfreev(options->queries);
    g_free(options->labels.node);
    g_free(options->labels.cluster);
    g_free(options->labels.datacenter);
}

static bool is_name(const char *text, size_t length)
{
    return length > 0 && !g_ascii_isdigit(*text) &&
           strspn(text, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_:") == length;
}

bool fs_pull_options_check(const FsPullOptions *options, GError **error)
{
    for (char **query = options->queries; query && *query; query++) {
        const char *sign = strchr(*query, '=');
        if (!sign || !is_name(*query, (size_t)(sign - *query)) || !sign[1] || sign[1] == '=')
            return fs_fail(
                error, FS_ERROR_USAGE,
                "--query takes a name and an expression, such as 'load=node_load1', not \"%s\"",
                *query);
        for (char **earlier = options->queries; earlier < query; earlier++)
            if (strncmp(*earlier, *query, (size_t)(sign - *query) + 1) == 0)
                return fs_fail(error, FS_ERROR_USAGE, "two queries are named \"%.*s\"",
                               (int)(sign - *query), *query);
    }
    const char *labels[] = {options->labels.node, options->labels.cluster,
                            options->labels.datacenter};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++)
        if (labels[i] && !is_name(labels[i], strlen(labels[i])))
            return fs_fail(error, FS_ERROR_USAGE, "\"%s\" is not the name of a label", labels[i]);
    const char *tenant = options->access.tenant;
    return !(tenant && strpbrk(tenant, "\r\n")) ||
           fs_fail(error, FS_ERROR_USAGE, "a tenant is one line");
}

static void query_clear(void *data)
{
    FsQuery *query = data;
    g_free(query->name);
    g_free(query->pattern);
    g_free(query->selector);
}

FsPull *fs_pull_new(const char *url, const FsPullOptions *options, FsNamer *namer)
{
    FsPull pull = {g_strdup(url),
                   fs_url_origin(url),
                   options,
                   namer,
                   fs_http_new(&options->access),
                   g_array_new(false, false, sizeof(FsQuery)),
                   g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(pull.queries, query_clear);
    return g_memdup2(&pull, sizeof pull);
}

void fs_pull_free(FsPull *pull)
{
    if (!pull)
        return;
    g_hash_table_unref(pull->told);
    g_array_unref(pull->queries);
    fs_http_free(pull->http);
    g_free(pull->origin);
    g_free(pull->url);
    g_free(pull);
}

const char *fs_pull_origin(const FsPull *pull)
{
    return pull->origin;
}

typedef struct {
    FsPull *pull;
    const FsQuery *query;
    FsGathering *gathering;
    GHashTable *seen; /* in this answer */
} Fetching;

static bool gather(FsLabel *labels, size_t label_count, FsTime *times, double *values, size_t count,
                   void *context, GError **error)
{
    Fetching *fetching = context;
    const char *own = "";
    for (size_t i = 0; i < label_count; i++)
        own = g_str_equal(labels[i].name, "__name__") ? labels[i].value : own;
    FsSeriesName name =
        fs_namer_name(fetching->pull->namer, fetching->query->name, labels, label_count);
    if (g_hash_table_add(fetching->seen, g_strconcat(name.node, "\n", name.metric, NULL)))
        return fs_gathering_add(fetching->gathering, name, times, values, count, error);
    g_free(times);
    g_free(values);
    return fs_fail(error, FS_ERROR_INPUT, "it gives %s two series that would both be named %s%s%s",
                   name.node, name.metric, *own ? "; give a query for each metric, such as " : "",
                   own);
}

static bool fetch_query(FsPull *pull, FsQuery *query, FsPullPlan plan, int64_t to,
                        FsGathering *gathering, FsProgress *progress, GError **error)
{
    g_autofree char *expression = fs_query_expression(query, plan);
    int64_t most = MOST_STEPS;
    for (int64_t from = plan.from; from <= to;) {
        int64_t steps = MIN(CLAMP(POINTS_AT_ONCE / (int64_t)MAX(query->series, 1), 1, most),
                            (to - from) / plan.step + 1);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        g_autoptr(GError) cause = NULL;
        bool is_too_much = false;
        if (fs_pull_ask_range(
                pull, expression, from, from + (steps - 1) * plan.step, plan.step,
                (FsMatrixReader){.series = gather,
                                 .context = &(Fetching){pull, query, gathering, seen}},
                &is_too_much, &cause)) {
            query->series = MAX(query->series, g_hash_table_size(seen));
            from += steps * plan.step;
            fs_progress_add(progress, (uint64_t)steps);
        } else if (is_too_much && steps > 1) {
            most = (steps + 3) / 4;
        } else {
            g_propagate_prefixed_error(error, g_steal_pointer(&cause),
                                       "the query %s: ", query->name);
            return false;
        }
    }
    return true;
}

bool fs_pull_fetch(FsPull *pull, FsPullPlan plan, int64_t to, FsGathering *gathering,
                   FsProgress *progress, GError **error)
{
    plan.from += fs_floor_mod(-plan.from, plan.step);
    fs_progress_begin(progress, "Querying",
                      (uint64_t)MAX((to - plan.from) / plan.step + 1, 1) * pull->queries->len);
    for (size_t i = 0; i < pull->queries->len; i++)
        if (!fetch_query(pull, &g_array_index(pull->queries, FsQuery, i), plan, to, gathering,
                         progress, error))
            return false;
    return true;
}
