#include "hosts/libvirt_error.h"

#include <libvirt/virterror.h>
#include <string.h>

static void ignore(G_GNUC_UNUSED void *data, G_GNUC_UNUSED virErrorPtr error) {}

void fs_libvirt_silence(void)
{
    virInitialize();
    virSetErrorFunc(NULL, ignore);
}

bool fs_libvirt_fail(GError **error, const char *doing)
{
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot %s: %s", doing, virGetLastErrorMessage());
}

static void erase(GString *text, const char *from, const char *to)
{
    g_autofree char *secret = g_strndup(from, to - from);
    g_string_replace(text, secret, "", 0);
}

/* The URI is not parsed, since it is the malformed ones that libvirt quotes in full. */
void fs_libvirt_hide_credentials(GError **error, const char *uri)
{
    if (!error || !*error)
        return;
    GString *text = g_string_new((*error)->message);
    const char *slashes = strstr(uri, "://"), *user = slashes ? slashes + 3 : uri;
    const char *at = strrchr(user, '@'), *parameters = strchr(user, '?');
    if (at)
        erase(text, user, at + 1);
    if (parameters && at && at > parameters) {
        erase(text, at + 1, at + strlen(at));
    } else if (parameters) {
        erase(text, parameters, parameters + strlen(parameters));
    }
    g_free((*error)->message);
    (*error)->message = g_string_free(text, FALSE);
}
