/* What the subcommands share. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/option.h"
#include "base/time.h"

/* A subcommand gets the arguments from its own name on. FS_ERROR_USAGE exits with 2, others 1. */
typedef bool (*FsCommand)(int argc, char **argv, GError **error);

bool fs_command_scan(int argc, char **argv, GError **error);
bool fs_command_inspect(int argc, char **argv, GError **error);
bool fs_command_serve(int argc, char **argv, GError **error);
bool fs_command_import(int argc, char **argv, GError **error);
bool fs_command_export(int argc, char **argv, GError **error);
bool fs_command_backup(int argc, char **argv, GError **error);
bool fs_command_worker(int argc, char **argv, GError **error);
bool fs_command_evaluate(int argc, char **argv, GError **error);
bool fs_command_replay(int argc, char **argv, GError **error);
bool fs_command_agent(int argc, char **argv, GError **error);
bool fs_command_journal(int argc, char **argv, GError **error);
bool fs_command_simulate(int argc, char **argv, GError **error);

typedef struct {
    const char *arguments; /* "SOURCE..." */
    const char *summary;
    const char *examples;
    bool takes_config; /* --config FILE may hold its options */
} FsCommandHelp;

/* Reads the options, or prints the help and exits. `argv[0]` names the subcommand. `lists` is
 * NULL-terminated, and each option in it takes a text or several. */
bool fs_command_parse(const FsCommandHelp *help, const GOptionEntry *const *lists, int argc,
                      char **argv, GError **error);

/* Prints a line on standard error. */
void fs_command_tell(const char *prefix, const char *message);

void fs_command_tell_all(const GPtrArray *notes);

/* Like those of base/option.h. A duration stands for that long ago. */
bool fs_command_time(const char *option, const char *text, GTimeZone *zone, FsTime *time,
                     GError **error);
