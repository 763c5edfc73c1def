/* Prometheus' query API. */
#pragma once

#include "remote/http.h"

/* The lowest and highest value of an expression now. It is an error if it has none. */
bool fs_promql_now(FsHttp *http, const char *server, const char *expression, double timeout,
                   const atomic_bool *stop, double *lowest, double *highest, GError **error);

/* Posts a form to /api/v1/ENDPOINT. A status other than 200 is an error with the server's words,
 * and `answer` then still has that status. `request` gives the limits. */
bool fs_promql_post(FsHttp *http, const char *server, const char *endpoint, const char *form,
                    FsHttpRequest request, FsHttpAnswer *answer, GError **error);
