#include "server/routes.h"

#include "server/api.h"

#define RANGE " from to hide"
#define PLACE " datacenter cluster"
#define AXIS " granularity points utc_offset"

static const FsRoute routes[] = {
    {"GET", "fleet", "", FS_NO_BODY, fs_api_fleet},
    {"GET", "places", RANGE PLACE " limit ", FS_NO_BODY, fs_api_places},
    {"GET", "timeline", RANGE PLACE AXIS " ", FS_NO_BODY, fs_api_timeline},
    {"GET", "nodes", RANGE PLACE AXIS " offset limit q node strips ", FS_NO_BODY, fs_api_nodes},
    {"GET", "calendar", RANGE AXIS " node ", FS_NO_BODY, fs_api_calendar},
    {"GET", "series", RANGE AXIS " node limit ", FS_NO_BODY, fs_api_series},
    {"GET", "incidents", RANGE PLACE " offset limit q node severity pattern status event order ",
     FS_NO_BODY, fs_api_incidents},
    {"GET", "incidents/#", " from to points ", FS_NO_BODY, fs_api_evidence},
    {"PUT", "incidents/#/mark", "", FS_SMALL_BODY, fs_api_mark},
    {"DELETE", "incidents/#/mark", "", FS_NO_BODY, fs_api_unmark},
    {"GET", "map", RANGE PLACE " granularity ", FS_NO_BODY, fs_api_map},
    {"GET", "prevention", " agent from to points limit target entry ", FS_NO_BODY,
     fs_api_prevention},
    {"POST", "write", "", FS_SAMPLES_BODY, fs_api_write},
    {"POST", "journal", "", FS_PARCEL_BODY, fs_api_journal},
    {"POST", "files", " name ", FS_FILE_BODY, fs_api_files},
};

static bool matches(const char *pattern, const char *path, int64_t *id)
{
    size_t fixed = strcspn(pattern, "#");
    if (!pattern[fixed] || strncmp(pattern, path, fixed) != 0)
        return !pattern[fixed] && g_str_equal(pattern, path);
    char *end = NULL;
    *id = g_ascii_strtoll(path + fixed, &end, 10);
    return g_ascii_isdigit(path[fixed]) && g_str_equal(end, pattern + fixed + 1);
}

/* A misspelt filter would otherwise give a wrong answer that looks right. */
static bool check_parameters(const FsRoute *route, const FsCall *call, GError **error)
{
    for (size_t i = 0; i < call->parameters->len; i++) {
        FsParameter parameter = g_array_index(call->parameters, FsParameter, i);
        g_autofree char *word = g_strconcat(" ", parameter.name, " ", NULL);
        if (strchr(parameter.name, ' ') || !strstr(route->parameters, word))
            return fs_refuse(error, 400, "there is no parameter \"%s\" here; this takes:%s",
                             parameter.name, *route->parameters ? route->parameters : " none");
        for (size_t j = 0; !g_str_equal(parameter.name, "hide") && j < i; j++)
            if (g_str_equal(g_array_index(call->parameters, FsParameter, j).name, parameter.name))
                return fs_refuse(error, 400, "%s is given twice", parameter.name);
    }
    return true;
}

const FsRoute *fs_route_find(const char *method, const char *path, FsCall *call, GString *allowed,
                             GError **error)
{
    for (const FsRoute *route = routes; route < routes + G_N_ELEMENTS(routes); route++) {
        if (!matches(route->path, path, &call->id))
            continue;
        if (g_str_equal(route->method, method))
            return check_parameters(route, call, error) ? route : NULL;
        g_string_append_printf(allowed, "%s%s", allowed->len ? ", " : "", route->method);
    }
    if (allowed->len)
        fs_refuse(error, 405, "this path takes %s, not %s", allowed->str, method);
    else
        fs_refuse(error, 404, "there is no such path; /api/v1/openapi.yaml lists them");
    return NULL;
}
