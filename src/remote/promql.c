#include "remote/promql.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_tree.h>

#include "base/error.h"

enum { MOST_INSTANT_BYTES = 16 << 20, MOST_QUOTED = 300 };

G_DEFINE_AUTO_CLEANUP_FREE_FUNC(yajl_val, yajl_tree_free, NULL)

static yajl_val member(yajl_val object, const char *name, yajl_type type)
{
    return yajl_tree_get(object, (const char *[]){name, NULL}, type);
}

/* A proxy's error is no JSON, and may repeat the request with its credentials. */
static bool explain(const char *server, const FsHttpAnswer *answer, GError **error)
{
    g_autofree char *origin = fs_url_origin(server);
    g_auto(yajl_val) tree =
        answer->body->len < 1 << 16 ? yajl_tree_parse(answer->body->str, NULL, 0) : NULL;
    yajl_val words = member(tree, "error", yajl_t_string);
    long status = answer->status;
    const char *hint = status == 401 || status == 403 ? "it wants other credentials"
                       : status == 404                ? "no Prometheus API is at that path"
                       : status / 100 == 3            ? "it redirects; give the final URL"
                                                      : "it gave no reason";
    return fs_fail(error, status >= 500 || status == 429 ? FS_ERROR_SYSTEM : FS_ERROR_INPUT,
                   "%s answered %ld: %.*s", origin, status, MOST_QUOTED,
                   words && status != 401 && status != 403 ? words->u.string : hint);
}

bool fs_promql_post(FsHttp *http, const char *server, const char *endpoint, const char *form,
                    FsHttpRequest request, FsHttpAnswer *answer, GError **error)
{
    g_autofree char *url =
        g_strconcat(server, g_str_has_suffix(server, "/") ? "" : "/", "api/v1/", endpoint, NULL);
    request.url = url;
    request.type = "application/x-www-form-urlencoded";
    request.body = form;
    request.size = strlen(form);
    return fs_http_send(http, &request, answer, error) &&
           (answer->status == 200 || explain(server, answer, error));
}

/* A sample reads [time, "value"]. */
static double value_of(yajl_val sample)
{
    const char *text = YAJL_IS_ARRAY(sample) && sample->u.array.len == 2
                           ? YAJL_GET_STRING(sample->u.array.values[1])
                           : NULL;
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

bool fs_promql_now(FsHttp *http, const char *server, const char *expression, double timeout,
                   const atomic_bool *stop, double *lowest, double *highest, GError **error)
{
    g_autofree char *escaped = g_uri_escape_string(expression, NULL, false),
                    *form = g_strconcat("query=", escaped, NULL);
    g_auto(FsHttpAnswer) answer = {0};
    if (!fs_promql_post(
            http, server, "query", form,
            (FsHttpRequest){.timeout = timeout, .most_bytes = MOST_INSTANT_BYTES, .stop = stop},
            &answer, error))
        return false;
    g_auto(yajl_val) tree = yajl_tree_parse(answer.body->str, NULL, 0);
    yajl_val result = member(member(tree, "data", yajl_t_object), "result", yajl_t_array);
    if (!result)
        return fs_fail(error, FS_ERROR_INPUT, "the answer is not that of a Prometheus query");
    *lowest = *highest = value_of(result);
    for (size_t i = 0; i < result->u.array.len; i++) {
        double value = value_of(member(result->u.array.values[i], "value", yajl_t_array));
        *lowest = fmin(*lowest, value);
        *highest = fmax(*highest, value);
    }
    return !isnan(*lowest) || fs_fail(error, FS_ERROR_INPUT, "the expression has no value now");
}
