#include "cli/demo.h"

#include <errno.h>
#include <stdio.h>

#include "agent/demo.h"
#include "base/error.h"
#include "simulate/csv.h"

static bool write_piece(const char *text, size_t size, void *file, GError **error)
{
    return (fwrite(text, 1, size, file) == size && fflush(file) == 0) ||
           fs_fail(error, FS_ERROR_SYSTEM, "cannot write the demo fleet: %s", g_strerror(errno));
}

static bool write_fleet(const FsSimOptions *fleet, const char *path, GError **error)
{
    g_autoptr(FsSimulation) simulation =
        fs_simulation_new(fleet, fs_sim_default_faults(fleet->nodes));
    FILE *file = fopen(path, "we");
    if (!file)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
    bool done =
        fs_sim_csv_samples(simulation, (FsSimCsvOptions){0}, (FsSimSink){write_piece, file}, error);
    fclose(file);
    return done;
}

char *fs_demo_write(const char *folder, FsAgents *agents, GError **error)
{
    FsSimOptions fleet = fs_sim_default_options();
    g_autofree char *table = g_build_filename(folder, "demo.csv", NULL),
                    *state = g_build_filename(folder, "demo.db", NULL);
    return write_fleet(&fleet, table, error) &&
                   fs_agent_demo(state, fleet.start + fleet.duration, error) &&
                   fs_agents_add(agents, state, error)
               ? g_steal_pointer(&table)
               : NULL;
}
