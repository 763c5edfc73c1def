#include "notify/notifier.h"

#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "notify/messages.h"

enum {
    TIMEOUT = 10,
    LONGEST_WAIT = 60,
    RESOLVED_SECONDS = 3 * FS_RESEND_SECONDS,
    MOST_WAITING = 1000,
    LAST_CHANCE_MS = 2000
};

typedef struct {
    FsNotifier *notifier;
    char *url;
    bool is_webhook;
    pthread_t thread;
    GQueue waiting;   /* a webhook's messages */
    uint64_t version; /* of the alerts that an Alertmanager last took */
    int64_t due;      /* when it is next sent to, at the earliest for a retry */
    int failures;     /* in a row */
} Outlet;

struct FsNotifier {
    const FsNotifyOptions *options;
    atomic_bool stop;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    GHashTable *alerts; /* from a key to its FsSentAlert */
    uint64_t version;
    FsNotifierCounts counts;
    size_t count;
    Outlet *outlets;
};

void fs_notify_options_clear(FsNotifyOptions *options)
{
    g_strfreev(options->alertmanagers);
    g_strfreev(options->webhooks);
    fs_http_access_clear(&options->access);
}

bool fs_notify_options_complete(FsNotifyOptions *options, const char *webhook_file, GError **error)
{
    char *url = NULL;
    if (webhook_file && !g_file_get_contents(webhook_file, &url, NULL, error))
        return false;
    if (url) {
        size_t count = options->webhooks ? g_strv_length(options->webhooks) : 0;
        options->webhooks = g_renew(char *, options->webhooks, count + 2);
        options->webhooks[count] = g_strstrip(url);
        options->webhooks[count + 1] = NULL;
    }
    GStrv lists[] = {options->alertmanagers, options->webhooks};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
        for (char **each = lists[i]; each && *each; each++)
            if (!fs_url_is_http(*each))
                return fs_fail(error, FS_ERROR_USAGE,
                               "the URL of %s starts with http:// or https://",
                               i ? "a webhook" : "an Alertmanager");
    return true;
}

static int64_t wall_seconds(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

static void alert_free(void *data)
{
    FsSentAlert *alert = data;
    g_strfreev(alert->labels);
    g_free(alert->subject);
    g_free(alert->summary);
    g_free(alert->link);
    g_free(alert);
}

static gboolean is_long_resolved(void *key G_GNUC_UNUSED, void *alert, void *now)
{
    return ((FsSentAlert *)alert)->end &&
           *(int64_t *)now - ((FsSentAlert *)alert)->end > RESOLVED_SECONDS;
}

static bool has_news(const Outlet *outlet)
{
    return outlet->is_webhook ? outlet->waiting.length > 0
                              : outlet->version != outlet->notifier->version;
}

/* NULL if there is nothing to send yet. */
static char *next_message(Outlet *outlet)
{
    FsNotifier *notifier = outlet->notifier;
    bool is_due = g_get_monotonic_time() >= outlet->due;
    if (outlet->is_webhook)
        return is_due ? g_strdup(g_queue_peek_head(&outlet->waiting)) : NULL;
    if (!is_due && (outlet->failures > 0 || !has_news(outlet)))
        return NULL;
    int64_t now = wall_seconds();
    g_autoptr(GPtrArray) alerts = g_ptr_array_new();
    GHashTableIter each;
    g_hash_table_iter_init(&each, notifier->alerts);
    for (void *alert; g_hash_table_iter_next(&each, NULL, &alert);)
        if (!is_long_resolved(NULL, alert, &now))
            g_ptr_array_add(alerts, alert);
    return alerts->len > 0 ? fs_alertmanager_message(alerts, now) : NULL;
}

/* False if it is worth trying again. */
static bool post(const Outlet *outlet, FsHttp *http, const char *message, GError **error)
{
    g_auto(FsHttpAnswer) answer = {0};
    FsHttpRequest request = {.url = outlet->url,
                             .type = "application/json",
                             .body = message,
                             .size = strlen(message),
                             .timeout = TIMEOUT,
                             .stop = &outlet->notifier->stop};
    if (!fs_http_send(http, &request, &answer, error))
        return false;
    g_autofree char *origin = fs_url_origin(outlet->url);
    if (answer.status / 100 != 2)
        fs_fail(error, FS_ERROR_SYSTEM, "%s answered %ld", origin, answer.status);
    return answer.status / 100 == 2 ||
           (outlet->is_webhook && answer.status < 500 && answer.status != 429);
}

static void deliver(Outlet *outlet, FsHttp *http, const char *message)
{
    FsNotifier *notifier = outlet->notifier;
    uint64_t version = notifier->version;
    g_autoptr(GError) error = NULL;
    pthread_mutex_unlock(&notifier->lock);
    bool is_over = post(outlet, http, message, &error);
    if (error && outlet->failures == 0 && !notifier->stop) {
        g_autofree char *sentence =
            g_strconcat("An alert was not delivered", is_over ? "" : ", and will be tried again",
                        ": ", error->message, NULL);
        notifier->options->tell(sentence);
    }
    pthread_mutex_lock(&notifier->lock);
    ++*(error ? &notifier->counts.failed : &notifier->counts.sent);
    outlet->failures = is_over ? 0 : MIN(outlet->failures + 1, 16);
    int seconds = !is_over             ? MIN(1 << (outlet->failures - 1), LONGEST_WAIT)
                  : outlet->is_webhook ? 0
                                       : FS_RESEND_SECONDS;
    outlet->due = g_get_monotonic_time() + seconds * G_TIME_SPAN_SECOND;
    if (is_over) {
        outlet->version = version;
        g_free(g_queue_pop_head(&outlet->waiting));
    }
}

static void *work(void *data)
{
    static const FsHttpAccess none;
    Outlet *outlet = data;
    FsNotifier *notifier = outlet->notifier;
    g_autoptr(FsHttp) http = fs_http_new(outlet->is_webhook ? &none : &notifier->options->access);
    pthread_mutex_lock(&notifier->lock);
    while (!notifier->stop) {
        g_autofree char *message = next_message(outlet);
        if (message)
            deliver(outlet, http, message);
        else
            pthread_cond_clockwait(
                &notifier->changed, &notifier->lock, CLOCK_MONOTONIC,
                &(struct timespec){.tv_sec = g_get_monotonic_time() / G_USEC_PER_SEC + 1});
    }
    pthread_mutex_unlock(&notifier->lock);
    return NULL;
}

FsNotifier *fs_notifier_start(const FsNotifyOptions *options)
{
    size_t managers = options->alertmanagers ? g_strv_length(options->alertmanagers) : 0;
    size_t count = managers + (options->webhooks ? g_strv_length(options->webhooks) : 0);
    FsNotifier *notifier = g_new(FsNotifier, 1);
    *notifier = (FsNotifier){options,
                             false,
                             PTHREAD_MUTEX_INITIALIZER,
                             PTHREAD_COND_INITIALIZER,
                             g_hash_table_new_full(g_str_hash, g_str_equal, g_free, alert_free),
                             .count = count,
                             .outlets = g_new(Outlet, count)};
    for (size_t i = 0; i < count; i++) {
        const char *url =
            i < managers ? options->alertmanagers[i] : options->webhooks[i - managers];
        const char *path = i >= managers || g_str_has_suffix(url, "/api/v2/alerts") ? ""
                           : g_str_has_suffix(url, "/") ? "api/v2/alerts"
                                                        : "/api/v2/alerts";
        notifier->outlets[i] = (Outlet){
            .notifier = notifier, .url = g_strconcat(url, path, NULL), .is_webhook = i >= managers};
        if (pthread_create(&notifier->outlets[i].thread, NULL, work, &notifier->outlets[i]) != 0)
            g_error("cannot start a thread");
    }
    return notifier;
}

void fs_notifier_stop(FsNotifier *notifier)
{
    if (!notifier)
        return;
    enum { NAP_MS = 20 };
    pthread_mutex_lock(&notifier->lock);
    for (size_t i = 0, left = LAST_CHANCE_MS / NAP_MS; i < notifier->count; i++) {
        for (; left > 0 && has_news(&notifier->outlets[i]) && notifier->outlets[i].failures == 0;
             left--) {
            pthread_mutex_unlock(&notifier->lock);
            g_usleep(NAP_MS * 1000);
            pthread_mutex_lock(&notifier->lock);
        }
    }
    notifier->stop = true;
    pthread_cond_broadcast(&notifier->changed);
    pthread_mutex_unlock(&notifier->lock);
    for (Outlet *outlet = notifier->outlets; outlet < notifier->outlets + notifier->count;
         outlet++) {
        pthread_join(outlet->thread, NULL);
        g_queue_clear_full(&outlet->waiting, g_free);
        g_free(outlet->url);
    }
    g_hash_table_unref(notifier->alerts);
    g_free(notifier->outlets);
    g_free(notifier);
}

static void announce(FsNotifier *notifier, const FsSentAlert *alert, bool is_news)
{
    for (Outlet *outlet = notifier->outlets;
         outlet < notifier->outlets + notifier->count && is_news; outlet++) {
        if (outlet->is_webhook && outlet->waiting.length < MOST_WAITING)
            g_queue_push_tail(&outlet->waiting, fs_webhook_message(alert));
        else
            notifier->counts.dropped += outlet->is_webhook;
    }
    notifier->version++;
    pthread_cond_broadcast(&notifier->changed);
}

static void replace(char **text, const char *other)
{
    g_free(*text);
    *text = g_strdup(other);
}

void fs_notifier_fire(FsNotifier *notifier, const FsNotice *notice, bool is_news)
{
    pthread_mutex_lock(&notifier->lock);
    FsSentAlert *alert = g_hash_table_lookup(notifier->alerts, notice->key);
    bool was_firing = alert && !alert->end;
    if (!was_firing) {
        alert = g_new(FsSentAlert, 1);
        *alert =
            (FsSentAlert){.labels = g_strdupv((char **)notice->labels), .start = notice->start};
        g_hash_table_insert(notifier->alerts, g_strdup(notice->key), alert);
        notifier->counts.firing++;
    }
    replace(&alert->subject, notice->subject);
    replace(&alert->summary, notice->summary);
    replace(&alert->link, notice->link);
    /* New words for one that fires go out with the next resend. */
    if (!was_firing)
        announce(notifier, alert, is_news);
    pthread_mutex_unlock(&notifier->lock);
}

void fs_notifier_resolve(FsNotifier *notifier, const char *key)
{
    pthread_mutex_lock(&notifier->lock);
    int64_t now = wall_seconds();
    g_hash_table_foreach_remove(notifier->alerts, is_long_resolved, &now);
    FsSentAlert *alert = g_hash_table_lookup(notifier->alerts, key);
    if (alert && !alert->end) {
        alert->end = now;
        notifier->counts.firing--;
        announce(notifier, alert, true);
    }
    pthread_mutex_unlock(&notifier->lock);
}

void fs_notifier_forget(FsNotifier *notifier)
{
    pthread_mutex_lock(&notifier->lock);
    g_hash_table_remove_all(notifier->alerts);
    notifier->counts.firing = 0;
    pthread_mutex_unlock(&notifier->lock);
}

FsNotifierCounts fs_notifier_counts(FsNotifier *notifier)
{
    pthread_mutex_lock(&notifier->lock);
    FsNotifierCounts counts = notifier->counts;
    pthread_mutex_unlock(&notifier->lock);
    return counts;
}
