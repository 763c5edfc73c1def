#include "notify/messages.h"

#include <string.h>
#include <yajl/yajl_gen.h>

#include "base/time.h"

static void put_text(yajl_gen json, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    yajl_gen_string(json, (const unsigned char *)valid, strlen(valid));
}

static void put(yajl_gen json, const char *name, const char *text)
{
    if (!text || !*text)
        return;
    put_text(json, name);
    put_text(json, text);
}

static void put_time(yajl_gen json, const char *name, int64_t seconds)
{
    char text[FS_TIME_TEXT_SIZE];
    put(json, name, fs_time_format(seconds, text));
}

static void put_labels(yajl_gen json, const FsSentAlert *alert)
{
    put_text(json, "labels");
    yajl_gen_map_open(json);
    for (char **label = alert->labels; *label; label += 2)
        put(json, label[0], label[1]);
    yajl_gen_map_close(json);
}

static char *finish(yajl_gen json)
{
    const unsigned char *text = NULL;
    size_t size = 0;
    yajl_gen_get_buf(json, &text, &size);
    char *copy = g_strndup((const char *)text, size);
    yajl_gen_free(json);
    return copy;
}

char *fs_alertmanager_message(const GPtrArray *alerts, int64_t now)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_array_open(json);
    for (size_t i = 0; i < alerts->len; i++) {
        const FsSentAlert *alert = alerts->pdata[i];
        g_autofree char *summary = g_strconcat(alert->subject, ": ", alert->summary, NULL);
        int64_t end = alert->end ? alert->end : now + 4 * FS_RESEND_SECONDS;
        yajl_gen_map_open(json);
        put_labels(json, alert);
        put_text(json, "annotations");
        yajl_gen_map_open(json);
        put(json, "summary", summary);
        put(json, "link", alert->link);
        yajl_gen_map_close(json);
        put(json, "generatorURL", alert->link);
        /* Alertmanager refuses one that ends before it starts. */
        put_time(json, "startsAt", MIN(alert->start, MIN(end, now)));
        put_time(json, "endsAt", end);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    return finish(json);
}

char *fs_webhook_message(const FsSentAlert *alert)
{
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s%s: %s", alert->end ? "Resolved: " : "", alert->subject,
                    alert->summary);
    /* Slack reads <!channel> and <url|words> as markup, and its likes read @channel. */
    g_string_replace(text, "&", "&amp;", 0);
    g_string_replace(text, "<", "&lt;", 0);
    g_string_replace(text, ">", "&gt;", 0);
    g_string_replace(text, "@", "@\u200b", 0);
    if (alert->link)
        g_string_append(g_string_append_c(text, '\n'), alert->link);
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_map_open(json);
    put(json, "text", text->str);
    g_string_free(text, true);
    put(json, "status", alert->end ? "resolved" : "firing");
    put(json, "summary", alert->summary);
    put(json, "link", alert->link);
    put_time(json, "start", alert->start);
    if (alert->end)
        put_time(json, "end", alert->end);
    put_labels(json, alert);
    yajl_gen_map_close(json);
    return finish(json);
}
