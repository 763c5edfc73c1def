#include "prometheus/asking.h"

#include "base/error.h"
#include "remote/promql.h"

enum {
    TIMEOUT = 130,
    MOST_BYTES = 256 << 20,
    TRIES = 5,
    FIRST_WAIT_MS = 500,
    NAP_MS = 50,
    MOST_REMARKS = 20
};

typedef struct {
    FsPull *pull;
    FsMatrixReader reader;
} Asking;

static bool pass_series(FsLabel *labels, size_t label_count, FsTime *times, double *values,
                        size_t count, void *context, GError **error)
{
    FsMatrixReader reader = ((Asking *)context)->reader;
    if (reader.series)
        return reader.series(labels, label_count, times, values, count, reader.context, error);
    g_free(times);
    g_free(values);
    return true;
}

static void tell_remark(const char *text, void *context)
{
    FsPull *pull = ((Asking *)context)->pull;
    g_autofree char *sentence = g_strdup_printf("%s says: %.300s", pull->origin, text);
    if (g_hash_table_size(pull->told) < MOST_REMARKS &&
        g_hash_table_add(pull->told, g_strdup(sentence)))
        pull->options->tell(sentence);
}

static bool wait_unless_stopped(const FsPull *pull, int milliseconds)
{
    const atomic_bool *stop = pull->options->stop;
    for (; milliseconds > 0 && !(stop && *stop); milliseconds -= NAP_MS)
        g_usleep(NAP_MS * 1000);
    return !(stop && *stop);
}

bool fs_pull_ask(FsPull *pull, const char *endpoint, const char *form, FsMatrixReader reader,
                 size_t *items, bool *is_too_much, GError **error)
{
    FsHttpRequest limits = {
        .timeout = TIMEOUT, .most_bytes = MOST_BYTES, .stop = pull->options->stop};
    for (int tried = 1;; tried++) {
        g_auto(FsHttpAnswer) answer = {0};
        g_autoptr(GError) cause = NULL;
        if (fs_promql_post(pull->http, pull->url, endpoint, form, limits, &answer, &cause)) {
            if (fs_matrix_read(answer.body->str, answer.body->len,
                               (FsMatrixReader){pass_series, tell_remark, &(Asking){pull, reader}},
                               items, error))
                return true;
            g_prefix_error(error, "%s: ", pull->origin);
            return false;
        }
        /* Prometheus has 422 for too many samples, and 503 for a query that took too long. */
        bool is_large = answer.status == 422 || answer.body->len > MOST_BYTES ||
                        (answer.seconds > 10 && cause->code == FS_ERROR_SYSTEM);
        if (is_too_much)
            *is_too_much = is_large;
        /* One that is not there at all is said at once. */
        if ((is_large && is_too_much) || cause->code != FS_ERROR_SYSTEM || answer.status == 0 ||
            tried == TRIES || !wait_unless_stopped(pull, FIRST_WAIT_MS << (tried - 1))) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
}

bool fs_pull_ask_range(FsPull *pull, const char *expression, int64_t from, int64_t to, int64_t step,
                       FsMatrixReader reader, bool *is_too_much, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(expression, NULL, false);
    /* VictoriaMetrics would otherwise shift the range to suit its cache. */
    g_autofree char *form =
        g_strdup_printf("query=%s&start=%" G_GINT64_FORMAT "&end=%" G_GINT64_FORMAT
                        "&step=%" G_GINT64_FORMAT "&nocache=1",
                        escaped, from, to, step);
    return fs_pull_ask(pull, "query_range", form, reader, &(size_t){0}, is_too_much, error);
}

char *fs_query_expression(const FsQuery *query, FsPullPlan plan)
{
    GString *expression = g_string_new(query->pattern);
    /* A rate needs two samples, and all of the step. */
    g_autofree char *window =
        g_strdup_printf("%" G_GINT64_FORMAT "s", MAX(plan.step + plan.scrape, 3 * plan.scrape));
    g_string_replace(expression, "$__rate_interval", window, 0);
    if (query->selector)
        g_string_replace(expression, "$W", window, 0);
    return g_string_free(expression, false);
}
