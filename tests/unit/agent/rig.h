/* The real agent on the simulated three-tier application, with a state file of its own. */
#pragma once

#include <glib/gstdio.h>
#include <string.h>

#include "agent/agent.h"
#include "hosts/simulated.h"

enum { INTERVAL = 5, DB = 3, MINUTE = 60 / INTERVAL, HOUR = 60 * MINUTE };

#define HOSTS "[host a]\nuri = a\n[host b]\nuri = b\n"
#define SLO(name, targets) "[slo " name "]\nprogram = p\nabove = 200\ntargets = " targets "\n"
#define TARGET(name) "[target " name "]\nvm = " name "\ncpu_max = 4\nmemory_max = 16GiB\n"

/* More settings of db may follow. */
#define SHOP HOSTS SLO("shop", "web, db") TARGET("web") TARGET("db")

typedef struct {
    FsSimulatedHosts *simulated;
    FsAppPart *db;
    FsBackends backends;
    char *folder, *state;
    FsAgentConfig *config;
    FsJournal *journal;
    FsAgent *agent;

    double epoch;
    bool is_unread[2]; /* for each SLO */
    double extra_ms;   /* of latency, from outside the application */
    int violated;      /* readings */
    GBytes *on_disk[2];
} Rig;

static const char *const state_endings[] = {"", "-wal", "-shm"};

static inline void rig_start(Rig *rig, const char *settings, bool acts)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) sections = fs_sections_parse("rig", settings, &error);
    rig->config = fs_agent_config_read(sections, &error);
    g_assert_no_error(error);
    rig->journal = fs_journal_open(rig->state, FS_JOURNAL_SCRATCH, &error);
    g_assert_no_error(error);
    rig->agent =
        fs_agent_new(&(FsAgentOptions){rig->config, &rig->backends, rig->journal, .acts = acts},
                     rig->epoch + (double)rig->simulated->application->time, &error);
    g_assert_no_error(error);
}

static inline void rig_stop(Rig *rig)
{
    g_clear_pointer(&rig->agent, fs_agent_free);
    g_clear_pointer(&rig->journal, fs_journal_close);
    g_clear_pointer(&rig->config, fs_agent_config_free);
}

static inline void rig_run(Rig *rig, int steps)
{
    while (steps-- > 0) {
        double latency = fs_simulated_hosts_run(rig->simulated, INTERVAL) + rig->extra_ms;
        double now = rig->epoch + (double)rig->simulated->application->time;
        rig->violated += latency > 200;
        FsSloReading readings[] = {{rig->is_unread[0] ? NAN : latency, NULL},
                                   {rig->is_unread[1] ? NAN : latency, NULL}};
        fs_agent_step(rig->agent, now, now, readings);
    }
}

/* It has run for ten healthy minutes. The faults hit db. */
static inline Rig *rig_with_faults(const char *settings, bool acts, FsFaultKind kind, size_t faults)
{
    Rig *rig = g_new0(Rig, 1);
    rig->simulated = fs_simulated_hosts_open(fs_application_new(FS_THREE_TIER, 7, kind, faults));
    rig->db = &rig->simulated->application->parts[DB];
    rig->backends.of[FS_VMS] = &rig->simulated->hosts;
    rig->folder = g_dir_make_tmp("forestall-agent-XXXXXX", NULL);
    rig->state = g_build_filename(rig->folder, "agent.db", NULL);
    rig->epoch = 1.8e9;
    rig_start(rig, settings, acts);
    rig_run(rig, 10 * MINUTE);
    return rig;
}

static inline Rig *rig_new(const char *settings)
{
    return rig_with_faults(settings, true, FS_LEAK, 0);
}

/* Notes what a kill at this moment would leave. */
static inline void rig_freeze(Rig *rig)
{
    for (size_t i = 0; i < G_N_ELEMENTS(rig->on_disk); i++) {
        g_autofree char *path = g_strconcat(rig->state, state_endings[i], NULL);
        char *bytes = NULL;
        size_t size = 0;
        g_assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        rig->on_disk[i] = g_bytes_new_take(bytes, size);
    }
}

static inline void rig_remove_state(const Rig *rig)
{
    for (size_t i = 0; i < G_N_ELEMENTS(state_endings); i++) {
        g_autofree char *path = g_strconcat(rig->state, state_endings[i], NULL);
        g_remove(path);
    }
}

/* As if the agent had been killed when it was frozen, or else now. */
static inline void rig_kill(Rig *rig)
{
    if (!rig->on_disk[0])
        rig_freeze(rig);
    rig_stop(rig);
    rig_remove_state(rig);
    for (size_t i = 0; i < G_N_ELEMENTS(rig->on_disk); i++) {
        g_autofree char *path = g_strconcat(rig->state, state_endings[i], NULL);
        g_autoptr(GBytes) bytes = g_steal_pointer(&rig->on_disk[i]);
        g_assert_true(g_file_set_contents_full(path, g_bytes_get_data(bytes, NULL),
                                               (gssize)g_bytes_get_size(bytes),
                                               G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    }
}

static inline void rig_free(Rig *rig)
{
    rig_stop(rig);
    rig_remove_state(rig);
    g_rmdir(rig->folder);
    fs_backends_close(&rig->backends);
    g_free(rig->state);
    g_free(rig->folder);
    g_free(rig);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

static inline void rig_say(const Rig *rig, const char *paused, const char *revert)
{
    fs_journal_begin(rig->journal);
    fs_journal_put(rig->journal, FS_KEY_PAUSED, paused, strlen(paused));
    fs_journal_put(rig->journal, FS_KEY_REVERT, revert, strlen(revert));
    g_assert_true(fs_journal_commit(rig->journal, NULL));
}

static inline void add_line(const FsEntry *entry, void *lines)
{
    g_ptr_array_add(lines,
                    g_strdup_printf("%s [%s] %s", entry->action ? entry->action : entry->kind,
                                    entry->outcome ? entry->outcome : "", entry->summary));
}

/* Of the entries that read as the pattern, in the form "ACTION-OR-KIND [OUTCOME] SUMMARY". */
static inline int rig_count(const Rig *rig, const char *pattern)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(fs_journal_read_entries(rig->journal, 0, INT64_MAX, NULL, INT32_MAX,
                                          (FsJournalReader){.entry = add_line, .context = lines},
                                          NULL));
    int count = 0;
    for (size_t i = 0; i < lines->len; i++)
        count += g_pattern_match_simple(pattern, lines->pdata[i]);
    return count;
}

static inline void rig_await(Rig *rig, const char *pattern)
{
    int count = rig_count(rig, pattern);
    for (int step = 0; step < 2 * HOUR && rig_count(rig, pattern) == count; step++)
        rig_run(rig, 1);
    g_assert_cmpint(rig_count(rig, pattern), >, count);
}

static inline void rig_hog(const Rig *rig, bool is_on)
{
    rig->db->cores = is_on ? 1.2 : 0.4;
}
