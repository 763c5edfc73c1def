/* Calls that must succeed or fail, for the tests of fake and of real cgroups. */
#pragma once

#include <math.h>

#include "base/error.h"
#include "hosts/cgroup.h"

#define MIB 1048576.0

static inline FsHosts *open_hosts(const char *root)
{
    g_autoptr(GError) error = NULL;
    FsHosts *hosts = fs_cgroup_hosts_open(root, &error);
    g_assert_no_error(error);
    return hosts;
}

static inline FsReading measured(FsHosts *hosts, const char *target)
{
    g_autoptr(GError) error = NULL;
    FsReading reading = {0};
    hosts->to->measure(hosts, target, &reading, &error);
    g_assert_no_error(error);
    return reading;
}

static inline void assert_unmeasurable(FsHosts *hosts, const char *target)
{
    g_autoptr(GError) error = NULL;
    FsReading reading;
    g_assert_false(hosts->to->measure(hosts, target, &reading, &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_INPUT);
}

/* Also checks that the next reading shows it. */
static inline void set(FsHosts *hosts, const char *target, FsResource resource, double limit)
{
    g_autoptr(GError) error = NULL;
    hosts->to->set_limit(hosts, target, resource, limit, &error);
    g_assert_no_error(error);
    FsReading now = measured(hosts, target);
    g_assert_cmpfloat_with_epsilon(now.limit[resource] / fmin(limit, now.most[resource]), 1, 0.01);
}

static inline void assert_refused(FsHosts *hosts, const char *target, FsResource resource,
                                  double limit)
{
    g_autoptr(GError) error = NULL;
    double before = measured(hosts, target).limit[resource];
    g_assert_false(hosts->to->set_limit(hosts, target, resource, limit, &error));
    g_assert_nonnull(error);
    g_assert_cmpfloat(measured(hosts, target).limit[resource], ==, before);
}

/* `expected` is the names with a space between them. */
static inline void assert_listed(FsHosts *hosts, const char *place, const char *expected)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(fs_cgroup_hosts_list(hosts, place, names, NULL));
    g_ptr_array_add(names, NULL);
    g_autofree char *joined = g_strjoinv(" ", (char **)names->pdata);
    g_assert_cmpstr(joined, ==, expected);
}

static inline void assert_file(const char *folder, const char *name, const char *expected)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_cmpstr(g_strchomp(text), ==, expected);
}
