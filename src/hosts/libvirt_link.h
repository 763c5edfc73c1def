/* The connection to one libvirt host. Any libvirt call can hang for good, so each is made by an
 * errand: a thread that its caller may stop waiting for. */
#pragma once

#include <libvirt/libvirt.h>

#include "base/error.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(virDomain, virDomainFree)

typedef struct FsLink FsLink;
typedef struct FsErrand FsErrand;

/* Connects in the background, and from then on asks every second which domains are running. */
FsLink *fs_link_open(const char *name, const char *uri, GError **error);
void fs_link_close(FsLink *link);

bool fs_link_answers(FsLink *link, GError **error);

/* By the last answer, however old. */
bool fs_link_runs(FsLink *link, const char *domain);
void fs_link_list(FsLink *link, GPtrArray *names);

/* Asks again now. `await` returns when that is answered, or the host does not answer, or the
 * monotonic clock reaches the deadline. */
void fs_link_refresh(FsLink *link);
void fs_link_await(FsLink *link, gint64 deadline);

typedef bool (*FsErrandWork)(FsErrand *errand, void *data, GError **error);

/* The errand owns `data`, and frees it with `destroy`. Fails if the host does not answer. */
FsErrand *fs_errand_start(FsLink *link, FsErrandWork work, void *data, GDestroyNotify destroy,
                          GError **error);

/* True if the work has succeeded; only then, or once it is done, may its data be read. Gives up at
 * the deadline, or sooner if the host stops answering. */
bool fs_errand_await(FsErrand *errand, gint64 deadline, GError **error);
bool fs_errand_is_done(FsErrand *errand);

/* Whether it is still under way on the link's present connection. */
bool fs_errand_hangs_on(FsErrand *errand, FsLink *link);
void fs_errand_drop(FsErrand *errand);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsErrand, fs_errand_drop)

/* For the work. It asks before it changes anything, lest a host that wakes up obeys an order that
 * was reported as failed long ago. */
bool fs_errand_is_awaited(FsErrand *errand, GError **error);
virConnectPtr fs_errand_connection(FsErrand *errand);

static inline gint64 fs_seconds_from_now(double seconds)
{
    return g_get_monotonic_time() + (gint64)(seconds * G_USEC_PER_SEC);
}
