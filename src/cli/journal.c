#include "agent/config.h"
#include "base/error.h"
#include "cli/command.h"
#include "report/journal_report.h"

enum { TABLE, JSON };
enum { TABLE_ROWS = 50 };

static const FsCommandHelp help = {
    .arguments = "--config FILE",
    .summary =
        "Lists what an agent foresaw and did, and how it turned out. The agent may be running.",
    .examples =
        "  forestall journal --config agent.ini\n"
        "  forestall journal --state agent.db --target db --from 2026-01-19 --format json\n",
};

bool fs_command_journal(int argc, char **argv, GError **error)
{
    g_autofree char *path = NULL, *state = NULL, *from_text = NULL, *to_text = NULL, *target = NULL,
                    *top = NULL, *format_text = NULL;
    const GOptionArg text = G_OPTION_ARG_STRING;
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &path, "The agent's configuration", "FILE"},
        {"state", 0, 0, G_OPTION_ARG_FILENAME, &state, "Or its state file (" FS_DEFAULT_STATE ")",
         "FILE"},
        {"from", 0, 0, text, &from_text, "Only entries from this time", "TIME"},
        {"to", 0, 0, text, &to_text, "Only entries up to this time", "TIME"},
        {"target", 0, 0, text, &target, "Only entries about this target", "NAME"},
        {"top", 0, 0, text, &top, "The latest entries to list (50 in a table, else all)", "N"},
        {"format", 0, 0, text, &format_text, "Form of the report (table)", "table|json"},
        G_OPTION_ENTRY_NULL,
    };
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    FsTime from = INT64_MIN, to = INT64_MAX;
    int format = TABLE;
    if (!fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error) ||
        !fs_command_time("--from", from_text, utc, &from, error) ||
        !fs_command_time("--to", to_text, utc, &to, error) ||
        !fs_option_choice("--format", format_text, "table|json", &format, error))
        return false;
    FsJournalQuery query = {
        from / 1000000,          to / 1000000, target, format == TABLE ? TABLE_ROWS : INT32_MAX, 0,
        g_get_real_time() / 1000};
    if (!fs_option_count("--top", top, 1, INT32_MAX, &query.most, error))
        return false;
    if (path && state)
        return fs_fail(error, FS_ERROR_USAGE, "give --config or --state, not both");
    g_autoptr(FsAgentConfig) config = path ? fs_agent_config_load(path, error) : NULL;
    if (path && !config)
        return false;
    g_autoptr(FsJournal) journal = fs_journal_open(config  ? config->state
                                                   : state ? state
                                                           : FS_DEFAULT_STATE,
                                                   FS_JOURNAL_READ, error);
    if (!journal || format == TABLE)
        return journal && fs_journal_table(journal, query, stdout, error);
    yajl_gen json = fs_json_begin(stdout);
    bool done = fs_journal_json(journal, query, json, error);
    fs_json_end(json);
    return done;
}
