#include "server/agents.h"

#include <pthread.h>
#include <string.h>

#include "journal/journal.h"

struct FsAgents {
    pthread_mutex_t lock;
    GArray *known;
    GStringChunk *texts;
};

FsAgents *fs_agents_new(void)
{
    FsAgents *agents = g_new(FsAgents, 1);
    *agents = (FsAgents){PTHREAD_MUTEX_INITIALIZER, g_array_new(false, false, sizeof(FsKnownAgent)),
                         g_string_chunk_new(256)};
    return agents;
}

void fs_agents_free(FsAgents *agents)
{
    g_array_unref(agents->known);
    g_string_chunk_free(agents->texts);
    g_free(agents);
}

bool fs_agents_add(FsAgents *agents, const char *path, GError **error)
{
    g_autoptr(FsJournal) journal = fs_journal_open(path, FS_JOURNAL_READ, error);
    if (!journal)
        return false;
    g_autofree char *base = g_filename_display_basename(path),
                    *whole = g_filename_display_name(path);
    if (g_str_has_suffix(base, ".db") && strlen(base) > 3)
        *strrchr(base, '.') = '\0';
    const char *name = base;
    pthread_mutex_lock(&agents->lock);
    for (size_t i = 0; i < agents->known->len; i++)
        name = g_str_equal(g_array_index(agents->known, FsKnownAgent, i).name, base) ? whole : name;
    FsKnownAgent agent = {g_string_chunk_insert(agents->texts, name),
                          g_string_chunk_insert(agents->texts, path)};
    g_array_append_val(agents->known, agent);
    pthread_mutex_unlock(&agents->lock);
    return true;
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
