/* What both tests of the libvirt back end ask of it. */
#pragma once

#include <string.h>

#include "hosts/libvirt_hosts.h"
#include "hosts/libvirt_link.h"

static const double MIB = 1 << 20;

#ifdef __SANITIZE_THREAD__
/* The test driver starts libxml2 from any thread and frees a held lock, and libtirpc reads the
 * padding of all messages into one buffer. */
const char *__tsan_default_suppressions(void);
const char *__tsan_default_suppressions(void)
{
    return "race:libxml2.so\nmutex:libvirt.so\nrace:libtirpc.so\n";
}
#endif

#define assert_fails(call, error, words)                                                           \
    G_STMT_START                                                                                   \
    {                                                                                              \
        g_assert_false(call);                                                                      \
        g_assert_nonnull(error);                                                                   \
        if (!strstr((error)->message, words))                                                      \
            g_assert_cmpstr((error)->message, ==, words);                                          \
        g_clear_error(&(error));                                                                   \
    }                                                                                              \
    G_STMT_END

#define assert_soon(condition)                                                                     \
    for (gint64 deadline = fs_seconds_from_now(60); !(condition); g_usleep(20000))                 \
    g_assert_cmpint(g_get_monotonic_time(), <, deadline)

/* Hosts a and, unless its URI is NULL, b. */
static inline FsHosts *open_pool(const char *a, const char *b)
{
    FsHosts *hosts = fs_libvirt_hosts_open((FsLibvirtHost[]){{"a", a}, {"b", b}}, b ? 2 : 1, NULL);
    g_assert_nonnull(hosts);
    return hosts;
}

static inline FsReading reading_of(FsHosts *hosts, const char *target)
{
    FsReading reading;
    g_autoptr(GError) error = NULL;
    hosts->to->measure(hosts, target, &reading, &error);
    g_assert_no_error(error);
    return reading;
}

static inline FsHostRoom room_of(FsHosts *hosts, guint index)
{
    g_autoptr(GArray) rooms = g_array_new(FALSE, FALSE, sizeof(FsHostRoom));
    hosts->to->rooms(hosts, rooms);
    g_assert_cmpuint(index, <, rooms->len);
    return g_array_index(rooms, FsHostRoom, index);
}

/* Sets a limit, and sees that the very next reading has it. */
static inline void set_and_see(FsHosts *hosts, const char *target, FsResource resource,
                               double limit)
{
    g_autoptr(GError) error = NULL;
    hosts->to->set_limit(hosts, target, resource, limit, &error);
    g_assert_no_error(error);
    g_assert_cmpfloat_with_epsilon(reading_of(hosts, target).limit[resource], limit, limit / 100);
}
