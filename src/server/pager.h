/* Decides which incidents are alerts now, and keeps that in the store, on a thread of its own. */
#pragma once

#include "live/live.h"
#include "notify/notifier.h"
#include "server/library.h"

typedef struct {
    FsLibrary *library;
    FsLive *live;
    FsNotifier *notifier;
    const char *url; /* of the workbench */
    bool wants_warnings;
} FsPagerOptions;

typedef struct FsPager FsPager;

/* Goes on with the alerts of the store's last server. If there was none, all that the store holds
 * by now is history, and pages nobody. */
FsPager *fs_pager_start(const FsPagerOptions *options, GError **error);
void fs_pager_stop(FsPager *pager);

/* Whether it goes on, as far as the store knows. `live` may be NULL. */
bool fs_incident_is_open(FsLive *live, const FsCatalogue *catalogue, const FsIncidentEntry *entry);
