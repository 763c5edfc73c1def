#include "server/agents.h"

#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "journal/mirror.h"

enum { MOST_AGENTS = 10000, LONGEST_NAME = 200 };

struct FsAgents {
    char *folder;
    pthread_mutex_t receiving;
    pthread_mutex_t lock; /* over the rest */
    GArray *known;
    GStringChunk *texts;
};

static bool has(const FsAgents *agents, const char *name, const char *path)
{
    for (size_t i = 0; i < agents->known->len; i++) {
        FsKnownAgent agent = g_array_index(agents->known, FsKnownAgent, i);
        if (g_strcmp0(agent.name, name) == 0 || g_strcmp0(agent.path, path) == 0)
            return true;
    }
    return false;
}

/* Of two with one name, the later goes by its file too. */
static void add(FsAgents *agents, const char *name, const char *path)
{
    g_autofree char *file = g_filename_display_name(path),
                    *longer = g_strdup_printf("%s (%s)", name, file);
    pthread_mutex_lock(&agents->lock);
    if (!has(agents, NULL, path)) {
        FsKnownAgent agent = {
            g_string_chunk_insert(agents->texts, has(agents, name, NULL) ? longer : name),
            g_string_chunk_insert(agents->texts, path)};
        g_array_append_val(agents->known, agent);
    }
    pthread_mutex_unlock(&agents->lock);
}

static void add_journal(FsAgents *agents, FsJournal *journal, const char *path)
{
    g_autofree char *given = fs_journal_get_text(journal, FS_KEY_NAME);
    g_autofree char *name = given && *given
                                ? g_utf8_make_valid(given, (gssize)strnlen(given, LONGEST_NAME))
                                : g_filename_display_basename(path);
    if (!(given && *given) && g_str_has_suffix(name, ".db") && strlen(name) > 3)
        *strrchr(name, '.') = '\0';
    add(agents, name, path);
}

bool fs_agents_add(FsAgents *agents, const char *path, GError **error)
{
    g_autoptr(FsJournal) journal = fs_journal_open(path, FS_JOURNAL_READ, error);
    if (journal)
        add_journal(agents, journal, path);
    return journal;
}

FsAgents *fs_agents_new(const char *folder)
{
    FsAgents *agents = g_new(FsAgents, 1);
    *agents = (FsAgents){g_strdup(folder), PTHREAD_MUTEX_INITIALIZER, PTHREAD_MUTEX_INITIALIZER,
                         g_array_new(false, false, sizeof(FsKnownAgent)), g_string_chunk_new(256)};
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (g_str_has_suffix(name, ".db"))
            fs_agents_add(agents, path, NULL);
    }
    return agents;
}

void fs_agents_free(FsAgents *agents)
{
    g_array_unref(agents->known);
    g_string_chunk_free(agents->texts);
    g_free(agents->folder);
    g_free(agents);
}

static bool apply(FsAgents *agents, const char *path, GBytes *parcel, int64_t *reached,
                  GError **error)
{
    g_autoptr(GArray) known = fs_agents_list(agents);
    if (known->len >= MOST_AGENTS && !g_file_test(path, G_FILE_TEST_EXISTS))
        return fs_fail(error, FS_ERROR_INPUT, "this server has %d agents, and takes no more",
                       MOST_AGENTS);
    g_autoptr(FsJournal) copy = fs_journal_open(path, FS_JOURNAL_OWN, error);
    if (!copy || !fs_mirror_apply(copy, parcel, reached, error))
        return false;
    add_journal(agents, copy, path);
    return true;
}

bool fs_agents_receive(FsAgents *agents, GBytes *parcel, int64_t *reached, GError **error)
{
    g_autofree char *owner = fs_mirror_owner(parcel);
    if (!owner)
        return fs_fail(error, FS_ERROR_INPUT, "the body is no journal of this release's agent");
    g_autofree char *path = g_strdup_printf("%s/%s.db", agents->folder, owner);
    pthread_mutex_lock(&agents->receiving);
    bool done = apply(agents, path, parcel, reached, error);
    pthread_mutex_unlock(&agents->receiving);
    return done;
}

GArray *fs_agents_list(FsAgents *agents)
{
    if (!agents)
        return g_array_new(false, false, sizeof(FsKnownAgent));
    pthread_mutex_lock(&agents->lock);
    GArray *known = g_array_copy(agents->known);
    pthread_mutex_unlock(&agents->lock);
    return known;
}
