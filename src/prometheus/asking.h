/* What the parts of a pull share. Only this folder looks inside. */
#pragma once

#include "prometheus/matrix.h"
#include "prometheus/pull.h"

typedef struct {
    char *name;
    char *pattern;  /* the expression; that of a usual query has $W for its window */
    char *selector; /* of a usual query, or NULL */
    size_t series;  /* the most that it has given */
} FsQuery;

struct FsPull {
    char *url, *origin;
    const FsPullOptions *options;
    FsNamer *namer;
    FsHttp *http;
    GArray *queries;  /* of FsQuery */
    GHashTable *told; /* the server's remarks */
};

/* Asks again for a while if the server is busy. `is_too_much`, if not NULL, is set if a smaller
 * query may do, and that is then not tried again. */
bool fs_pull_ask(FsPull *pull, const char *endpoint, const char *form, FsMatrixReader reader,
                 size_t *items, bool *is_too_much, GError **error);

bool fs_pull_ask_range(FsPull *pull, const char *expression, int64_t from, int64_t to, int64_t step,
                       FsMatrixReader reader, bool *is_too_much, GError **error);

/* Release it with g_free. */
char *fs_query_expression(const FsQuery *query, FsPullPlan plan);
