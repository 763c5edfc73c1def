/* Sends alerts to Alertmanagers and webhooks. Each has a thread, so one that is down delays neither
 * the caller nor the others. Thread-safe. */
#pragma once

#include <stdint.h>

#include "remote/http.h"

typedef struct {
    GStrv alertmanagers; /* every replica */
    GStrv webhooks;
    FsHttpAccess access; /* for the Alertmanagers */
    void (*tell)(const char *sentence);
} FsNotifyOptions;

void fs_notify_options_clear(FsNotifyOptions *options);

/* Adds the URL that a file holds, if `webhook_file` is not NULL, and checks them all. */
bool fs_notify_options_complete(FsNotifyOptions *options, const char *webhook_file, GError **error);

typedef struct {
    const char *key;           /* its identity */
    const char *const *labels; /* names and values in turn; they stay as they were when it fired */
    const char *subject;       /* who it is about */
    const char *summary;
    const char *link; /* or NULL */
    int64_t start;    /* seconds */
} FsNotice;

typedef struct FsNotifier FsNotifier;

/* The options outlive it. With nowhere to send to, it does nothing. */
FsNotifier *fs_notifier_start(const FsNotifyOptions *options);

/* Gives what is unsent a moment to go out. Alerts that fire are left to expire. */
void fs_notifier_stop(FsNotifier *notifier);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsNotifier, fs_notifier_stop)

/* Fires it, or brings it up to date. Webhooks hear only of news. */
void fs_notifier_fire(FsNotifier *notifier, const FsNotice *notice, bool is_news);
void fs_notifier_resolve(FsNotifier *notifier, const char *key);

/* Drops all alerts without a word, as another process sends them now. */
void fs_notifier_forget(FsNotifier *notifier);

typedef struct {
    uint64_t firing, sent, failed, dropped;
} FsNotifierCounts;

FsNotifierCounts fs_notifier_counts(FsNotifier *notifier);
