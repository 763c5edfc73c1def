#include "cli/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"

/* For the signal handler. A command has one output file at most. */
static _Atomic(const char *) open_draft;

static void remove_draft_and_die(int number)
{
    const char *draft = open_draft;
    if (draft)
        unlink(draft);
    signal(number, SIG_DFL);
    raise(number);
}

static void guard_draft(const char *draft)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    open_draft = draft;
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], remove_draft_and_die) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

static void forget_draft(FsOutputFile *output)
{
    open_draft = NULL;
    g_clear_pointer(&output->draft, g_free);
}

static bool fail_to_write(const FsOutputFile *output, GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", output->name, g_strerror(errno));
}

static bool is_among(const char *path, char *const *sources)
{
    for (; sources && *sources; sources++) {
        g_autofree char *source =
            realpath(g_str_equal(*sources, "-") ? "/dev/stdin" : *sources, NULL);
        if (source && g_str_has_prefix(path, source) &&
            (!path[strlen(source)] || path[strlen(source)] == '/'))
            return true;
    }
    return false;
}

static bool is_standard_output(const char *name)
{
    struct stat own, other;
    return stat(name, &own) == 0 && S_ISREG(own.st_mode) && fstat(STDOUT_FILENO, &other) == 0 &&
           own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

bool fs_output_check_name(const char *option, const char *name, GError **error)
{
    return !name || (*name && !g_str_equal(name, "-") && !is_standard_output(name)) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "%s takes a file of its own, since standard output is in use", option);
}

bool fs_output_open(FsOutputFile *output, const char *name, char *const *sources, GError **error)
{
    struct stat status = {.st_mode = S_IFREG | 0666};
    *output = (FsOutputFile){.name = name};
    bool exists = stat(name, &status) == 0;
    if (!S_ISREG(status.st_mode))
        return (output->file = fopen(name, "we")) || fail_to_write(output, error);

    output->target = exists ? realpath(name, NULL) : g_strdup(name);
    if (!output->target || (exists && access(name, W_OK) != 0))
        return fail_to_write(output, error);
    if (exists && is_among(output->target, sources))
        return fs_fail(error, FS_ERROR_USAGE,
                       "%s is part of the input; write to a place outside it", name);
    g_autofree char *draft = g_strconcat(output->target, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, (int)(status.st_mode & 0777));
    if (descriptor < 0)
        return fail_to_write(output, error);
    output->draft = g_steal_pointer(&draft);
    guard_draft(output->draft);
    output->file = fdopen(descriptor, "w");
    return true;
}

bool fs_output_commit(FsOutputFile *output, GError **error)
{
    bool intact = !ferror(output->file);
    if (fclose(g_steal_pointer(&output->file)) != 0 || !intact ||
        (output->draft && rename(output->draft, output->target) != 0))
        return fail_to_write(output, error);
    forget_draft(output);
    return true;
}

void fs_output_clear(FsOutputFile *output)
{
    if (output->file)
        fclose(output->file);
    if (output->draft)
        unlink(output->draft);
    forget_draft(output);
    g_free(output->target);
}
