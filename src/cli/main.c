#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>

#include "base/error.h"
#include "cli/command.h"

static const struct {
    const char *name, *job;
    FsCommand run;
} commands[] = {
    {"scan", "Find, rank and explain the incidents in metric files", fs_command_scan},
    {"serve", "Explore them in the web workbench", fs_command_serve},
    {"inspect", "Show how metric files are understood, without scoring them", fs_command_inspect},
    {"import", "Score metric files and add them to a store", fs_command_import},
    {"export", "Write a store's samples as CSV", fs_command_export},
    {"backup", "Copy a store, even while it is served", fs_command_backup},
    {"worker", "Score a share of the samples of a store on NATS", fs_command_worker},
    {"evaluate", "Measure the detectors against your own labels", fs_command_evaluate},
    {"replay", "Show which SLO violations in a trace would have been foreseen", fs_command_replay},
    {"agent", "Watch VMs and containers, and prevent their SLO violations", fs_command_agent},
    {"journal", "List what an agent foresaw and did", fs_command_journal},
    {"simulate", "Write a synthetic fleet with known faults, as CSV", fs_command_simulate},
};

static void print_usage(FILE *out)
{
    fputs("Forestall finds what is going wrong in a fleet of machines, and shows why.\n\n"
          "Usage: forestall COMMAND [OPTION...]\n\nCommands:\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].job);
    fputs("\nExamples:\n"
          "  forestall scan metrics/\n"
          "  forestall serve --demo\n"
          "  forestall scan --help\n",
          out);
}

static bool run(int argc, char **argv, GError **error)
{
    if (g_strv_contains((const char *[]){"--help", "-h", "help", NULL}, argv[0])) {
        if (argc > 1 && argv[1][0] != '-' && !g_str_equal(argv[1], "help"))
            return run(2, (char *[]){argv[1], "--help", NULL}, error);
        print_usage(stdout);
        return true;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("forestall " FS_VERSION);
        return true;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        if (g_str_equal(argv[0], commands[i].name))
            return commands[i].run(argc, argv, error);
    return fs_fail(error, FS_ERROR_USAGE, "there is no command \"%s\"", argv[0]);
}

int main(int argc, char **argv)
{
    /* Text is UTF-8, and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    g_set_prgname("forestall");
    /* Each node's samples take the memory of the last, instead of fresh pages from the kernel. */
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
    /* So that a limit on file sizes fails a write as a full disk does, with a message. */
    signal(SIGXFSZ, SIG_IGN);
    if (argc < 2) {
        print_usage(stderr);
        return 2;
    }

    g_autoptr(GError) error = NULL;
    if (run(argc - 1, argv + 1, &error) && (fflush(stdout) != 0 || ferror(stdout)))
        fs_fail(&error, FS_ERROR_SYSTEM, "cannot write standard output: %s", g_strerror(errno));
    if (!error)
        return 0;
    fs_command_tell("forestall: ", error->message);
    if (!g_error_matches(error, FS_ERROR, FS_ERROR_USAGE))
        return 1;
    fprintf(stderr, "See \"%s --help\".\n", g_get_prgname());
    return 2;
}
