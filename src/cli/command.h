/* What the subcommands share. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A subcommand gets the arguments from its own name on. FS_ERROR_USAGE exits with 2, others 1. */
typedef bool (*FsCommand)(int argc, char **argv, GError **error);

bool fs_command_scan(int argc, char **argv, GError **error);
bool fs_command_evaluate(int argc, char **argv, GError **error);
bool fs_command_simulate(int argc, char **argv, GError **error);

typedef struct {
    const char *arguments; /* "SOURCE..." */
    const char *summary;
    const char *examples;
} FsCommandHelp;

/* Reads the options, or prints the help and exits. `argv[0]` names the subcommand. */
bool fs_command_parse(const FsCommandHelp *help, const GOptionEntry *entries, int argc, char **argv,
                      GError **error);

/* Reads the value of an option such as --step. NULL, for not given, leaves `seconds` alone. */
bool fs_command_duration(const char *option, const char *text, int64_t *seconds, GError **error);
