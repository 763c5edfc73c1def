#include "input/complaint.h"

#include <pthread.h>
#include <string.h>

#include "base/error.h"

enum { EXCERPT_BYTES = 60 };

struct FsTally {
    pthread_mutex_t lock;
    GArray *kinds; /* of FsSkipped */
};

bool fs_fail_at(GError **error, const char *file, uint64_t line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (line == 0)
        return fs_fail(error, FS_ERROR_INPUT, "%s: %s", file, cause);
    return fs_fail(error, FS_ERROR_INPUT, "%s:%" G_GUINT64_FORMAT ": %s", file, line, cause);
}

bool fs_fail_to_unpack(GError **error, const char *name, const char *cause)
{
    return fs_fail_at(error, name, 0,
                      "cannot be unpacked (%s); if it is cut short or damaged, copy it again, or "
                      "else unpack it yourself first",
                      cause ? cause : "unexpected end");
}

FsExcerpt fs_excerpt(const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)MIN(length, EXCERPT_BYTES));
    for (char *at = valid; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    FsExcerpt excerpt;
    g_snprintf(excerpt.text, sizeof excerpt.text, "\"%s%s\"", valid,
               length > EXCERPT_BYTES ? "..." : "");
    return excerpt;
}

static void clear_kind(void *kind)
{
    g_free((char *)((FsSkipped *)kind)->what);
    g_free((char *)((FsSkipped *)kind)->first);
}

FsTally *fs_tally_new(void)
{
    FsTally *tally = g_new(FsTally, 1);
    *tally = (FsTally){PTHREAD_MUTEX_INITIALIZER, g_array_new(false, false, sizeof(FsSkipped))};
    g_array_set_clear_func(tally->kinds, clear_kind);
    return tally;
}

void fs_tally_free(FsTally *tally)
{
    if (!tally)
        return;
    g_array_unref(tally->kinds);
    g_free(tally);
}

/* Sets `at` to where it is, or belongs. */
static bool find(const FsTally *tally, const char *what, guint *at)
{
    *at = 0;
    for (guint end = tally->kinds->len; *at < end;) {
        guint middle = *at + (end - *at) / 2;
        if (strcmp(g_array_index(tally->kinds, FsSkipped, middle).what, what) < 0)
            *at = middle + 1;
        else
            end = middle;
    }
    return *at < tally->kinds->len &&
           g_str_equal(g_array_index(tally->kinds, FsSkipped, *at).what, what);
}

bool fs_tally_has(FsTally *tally, const char *what)
{
    guint at;
    pthread_mutex_lock(&tally->lock);
    bool has = find(tally, what, &at);
    pthread_mutex_unlock(&tally->lock);
    return has;
}

void fs_tally_add(FsTally *tally, const char *what, uint64_t count, uint64_t order,
                  const char *example_format, ...)
{
    pthread_mutex_lock(&tally->lock);
    guint at;
    if (!find(tally, what, &at))
        g_array_insert_vals(tally->kinds, at,
                            &(FsSkipped){.what = g_strdup(what), .order = UINT64_MAX}, 1);
    FsSkipped *kind = &g_array_index(tally->kinds, FsSkipped, at);
    kind->count += count;
    if (order < kind->order) {
        kind->order = order;
        g_free((char *)kind->first);
        va_list arguments;
        va_start(arguments, example_format);
        kind->first = g_strdup_vprintf(example_format, arguments);
        va_end(arguments);
    }
    pthread_mutex_unlock(&tally->lock);
}

const GArray *fs_tally_list(FsTally *tally)
{
    return tally->kinds;
}
