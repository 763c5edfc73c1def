/* What Alertmanager and a webhook are sent. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    GStrv labels;
    char *subject, *summary, *link;
    int64_t start, end; /* seconds; `end` is 0 while it fires */
} FsSentAlert;

enum { FS_RESEND_SECONDS = 60 };

/* The array for /api/v2/alerts, of FsSentAlert. Both are to be released with g_free. */
char *fs_alertmanager_message(const GPtrArray *alerts, int64_t now);
char *fs_webhook_message(const FsSentAlert *alert);
