#include "agent/child.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/error.h"

enum { MOST_OUTPUT = 256, STOP_CHECK_MS = 100, EXIT_CHECK_US = 200 };

/* GLib would fork the whole agent to reset the signal mask, and that costs more than a reading. */
static bool spawn(char **command, char **environment, int output, GPid *child, GError **error)
{
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF |
                                              POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_adddup2(&files, output, STDOUT_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1);
    int cause = posix_spawnp(child, command[0], &files, &attributes, command, environment);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    return cause == 0 ||
           fs_fail(error, FS_ERROR_INPUT, "cannot run %s: %s", command[0], g_strerror(cause));
}

bool fs_child_start(char **command, const char *const *variables, GPid *child, GError **error)
{
    g_auto(GStrv) environment = g_get_environ();
    for (; *variables; variables += 2)
        environment = g_environ_setenv(environment, variables[0], variables[1], true);
    return spawn(command, environment, STDERR_FILENO, child, error);
}

bool fs_child_has_ended(GPid child, GError **error)
{
    int status = 0;
    if (waitpid(child, &status, WNOHANG) == 0)
        return false;
    if (WIFSIGNALED(status))
        fs_fail(error, FS_ERROR_INPUT, "it was ended by signal %d", WTERMSIG(status));
    else if (WEXITSTATUS(status) != 0)
        fs_fail(error, FS_ERROR_INPUT, "it ended with status %d", WEXITSTATUS(status));
    return true;
}

char *fs_child_output(char **command, double timeout, const atomic_bool *stop, GError **error)
{
    int ends[2];
    GPid child = 0;
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fs_fail(error, FS_ERROR_SYSTEM, "cannot run %s: %s", command[0], g_strerror(errno));
        return NULL;
    }
    bool is_started = spawn(command, environ, ends[1], &child, error), is_open = true,
         has_ended = false;
    close(ends[1]);
    char text[MOST_OUTPUT];
    size_t size = 0;
    g_autoptr(GError) failure = NULL;
    int64_t until = g_get_monotonic_time() + (int64_t)(timeout * 1e6);
    while (is_started && !has_ended && size < sizeof text && g_get_monotonic_time() < until &&
           !(stop && *stop)) {
        if (!is_open && !(has_ended = fs_child_has_ended(child, &failure))) {
            g_usleep(EXIT_CHECK_US);
        } else if (is_open &&
                   poll(&(struct pollfd){.fd = ends[0], .events = POLLIN}, 1, STOP_CHECK_MS) > 0) {
            ssize_t got = read(ends[0], text + size, sizeof text - size);
            is_open = got > 0;
            size += (size_t)MAX(got, 0);
        }
    }
    close(ends[0]);
    if (is_started && !has_ended) {
        kill(-child, SIGKILL);
        waitpid(child, NULL, 0);
        fs_fail(&failure, FS_ERROR_INPUT,
                size < sizeof text ? "it took too long" : "it printed more than a number");
    }
    if (failure)
        fs_fail(error, FS_ERROR_INPUT, "%s: %s", command[0], failure->message);
    return is_started && !failure ? g_strndup(text, size) : NULL;
}
