/* Requests to another server. No error or name that comes from here holds a credential. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* Each may be NULL. The files are read for each request, so a secret can be rotated. */
typedef struct {
    char *token_file;
    char *user, *password_file;
    char *ca_file;
    char *tenant; /* Mimir's and Cortex's X-Scope-OrgID */
} FsHttpAccess;

/* Its settings, for a list of config/sections.h's FsField. */
#define FS_ACCESS_FIELDS(access)                                                                   \
    {"token_file", FS_FIELD_PATH, &(access)->token_file},                                          \
        {"user", FS_FIELD_TEXT, &(access)->user},                                                  \
        {"password_file", FS_FIELD_PATH, &(access)->password_file},                                \
        {"ca_file", FS_FIELD_PATH, &(access)->ca_file},                                            \
    {                                                                                              \
        "tenant", FS_FIELD_TEXT, &(access)->tenant                                                 \
    }

void fs_http_access_clear(FsHttpAccess *access);

typedef struct {
    const char *url;
    const char *type; /* of the body; NULL for a GET */
    const void *body;
    size_t size;
    const char *header;      /* one more, or NULL */
    double timeout;          /* seconds */
    size_t most_bytes;       /* of the answer; 0 to read it and keep nothing */
    const atomic_bool *stop; /* or NULL; ends the request within a second */
} FsHttpRequest;

typedef struct {
    long status;
    GString *body;
    double seconds;
} FsHttpAnswer;

void fs_http_answer_clear(FsHttpAnswer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsHttpAnswer, fs_http_answer_clear)

/* Keeps its connections open. For one thread at a time. */
typedef struct FsHttp FsHttp;

/* `access` outlives it. */
FsHttp *fs_http_new(const FsHttpAccess *access);
void fs_http_free(FsHttp *http);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsHttp, fs_http_free)

/* Any status is a success. FS_ERROR_SYSTEM means that no whole answer came. */
bool fs_http_send(FsHttp *http, const FsHttpRequest *request, FsHttpAnswer *answer, GError **error);

bool fs_url_is_http(const char *url);

/* Its scheme, host and port, since a path or a query may be a secret. Release it with g_free. */
char *fs_url_origin(const char *url);

/* With its path too, and a slash at the end, for a link to a server. */
char *fs_url_public(const char *url);
