#include "hosts/simulated.h"

#include "base/error.h"

#define NOISE 0.05
#define MOST_GROWTH 4
#define SLOWDOWN_OF_MOVE 1.2

static const char *const host_names[FS_SIMULATED_HOSTS] = {"a", "b"};

static double with_noise(FsSimulatedHosts *simulated, double value)
{
    return value * (1 + NOISE * fs_random_normal(&simulated->noise));
}

static bool find(FsHosts *hosts, const char *name, size_t *index, GError **error)
{
    const FsSimulatedHosts *simulated = (FsSimulatedHosts *)hosts;
    if (simulated->is_unreachable)
        return fs_fail(error, FS_ERROR_SYSTEM, "the host does not answer");
    for (*index = 0; *index < simulated->application->count; ++*index)
        if (g_str_equal(simulated->application->parts[*index].name, name))
            return true;
    return fs_fail(error, FS_ERROR_INPUT, "the simulated application has no part \"%s\"", name);
}

static bool list(FsHosts *hosts, GPtrArray *names, GError **error G_GNUC_UNUSED)
{
    const FsApplication *application = ((FsSimulatedHosts *)hosts)->application;
    for (size_t i = 0; i < application->count; i++)
        g_ptr_array_add(names, g_strdup(application->parts[i].name));
    return true;
}

static bool measure(FsHosts *hosts, const char *name, FsReading *reading, GError **error)
{
    FsSimulatedHosts *simulated = (FsSimulatedHosts *)hosts;
    size_t index = 0;
    if (!find(hosts, name, &index, error))
        return false;
    const FsAppPart *part = &simulated->application->parts[index];
    FsSimulatedTarget *target = &simulated->targets[index];
    for (int i = 0; i < FS_MEASURES; i++) {
        if (fs_measure_kinds[i].is_gauge)
            target->told[i] = target->counted[i] = 0;
        reading->values[i] = target->told[i] +=
            with_noise(simulated, part->totals[i] - target->counted[i]);
        target->counted[i] = part->totals[i];
    }
    for (int i = 0; i < FS_RESOURCES; i++) {
        reading->limit[i] = part->limit[i];
        reading->most[i] = MOST_GROWTH * part->first_limit[i];
    }
    reading->host = host_names[target->host];
    return true;
}

static void rooms(FsHosts *hosts, GArray *all)
{
    const FsSimulatedHosts *simulated = (FsSimulatedHosts *)hosts;
    for (size_t host = 0; host < FS_SIMULATED_HOSTS; host++) {
        FsHostRoom room = {.name = host_names[host], .is_reachable = !simulated->is_unreachable};
        for (int resource = 0; resource < FS_RESOURCES; resource++) {
            room.capacity[resource] = simulated->capacity[host][resource];
            for (size_t i = 0; i < simulated->application->count; i++)
                if (simulated->targets[i].host == host)
                    room.taken[resource] += simulated->application->parts[i].limit[resource];
        }
        g_array_append_val(all, room);
    }
}

static bool find_to_change(FsHosts *hosts, const char *name, size_t *index, GError **error)
{
    return find(hosts, name, index, error) &&
           (!((FsSimulatedHosts *)hosts)->refuses_changes ||
            fs_fail(error, FS_ERROR_SYSTEM, "the host refused the change"));
}

static bool may_act(FsHosts *hosts, const char *name, GError **error)
{
    return find_to_change(hosts, name, &(size_t){0}, error);
}

static bool claim(FsHosts *hosts, const char *name, const char *owner, GError **error)
{
    size_t index = 0;
    if (!find(hosts, name, &index, error))
        return false;
    FsSimulatedTarget *target = &((FsSimulatedHosts *)hosts)->targets[index];
    if (!target->owner)
        target->owner = g_strdup(owner);
    return g_str_equal(target->owner, owner) ||
           fs_fail(error, FS_ERROR_BUSY, "another agent acts on %s", name);
}

static bool set_limit(FsHosts *hosts, const char *name, FsResource resource, double limit,
                      GError **error)
{
    size_t index = 0;
    if (!find_to_change(hosts, name, &index, error))
        return false;
    ((FsSimulatedHosts *)hosts)->application->parts[index].limit[resource] = limit;
    return true;
}

static bool begin_move(FsHosts *hosts, const char *name, const char *host G_GNUC_UNUSED,
                       GError **error)
{
    FsSimulatedHosts *simulated = (FsSimulatedHosts *)hosts;
    size_t index = 0;
    if (!find_to_change(hosts, name, &index, error))
        return false;
    simulated->targets[index].move_ends = simulated->application->time + simulated->seconds_to_move;
    return true;
}

static FsMoveState move_state(FsHosts *hosts, const char *name, const char *host, GError **error)
{
    size_t index = 0;
    if (!find(hosts, name, &index, NULL))
        return FS_MOVE_RUNNING;
    const FsSimulatedTarget *target = &((FsSimulatedHosts *)hosts)->targets[index];
    if (target->move_ends)
        return FS_MOVE_RUNNING;
    if (g_str_equal(host_names[target->host], host))
        return FS_MOVE_DONE;
    fs_fail(error, FS_ERROR_SYSTEM, "the move was aborted");
    return FS_MOVE_FAILED;
}

static void abort_move(FsHosts *hosts, const char *name)
{
    size_t index = 0;
    if (find(hosts, name, &index, NULL))
        ((FsSimulatedHosts *)hosts)->targets[index].move_ends = 0;
}

static void close_hosts(FsHosts *hosts)
{
    FsSimulatedHosts *simulated = (FsSimulatedHosts *)hosts;
    for (size_t i = 0; i < FS_MOST_PARTS; i++)
        g_free(simulated->targets[i].owner);
    fs_application_free(simulated->application);
    g_free(simulated);
}

FsSimulatedHosts *fs_simulated_hosts_open(FsApplication *application)
{
    static const FsHostsOperations operations = {
        .list = list,
        .measure = measure,
        .rooms = rooms,
        .may_act = may_act,
        .claim = claim,
        .set_limit = set_limit,
        .begin_move = begin_move,
        .move_state = move_state,
        .abort_move = abort_move,
        .close = close_hosts,
    };
    FsSimulatedHosts simulated = {.hosts = {&operations},
                                  .application = application,
                                  .noise = fs_random_fork(application->random, 2),
                                  .capacity = {{16, 0x1p35}, {16, 0x1p35}},
                                  .seconds_to_move = 10};
    return g_memdup2(&simulated, sizeof simulated);
}

double fs_simulated_hosts_run(FsSimulatedHosts *simulated, int64_t seconds)
{
    FsApplication *application = simulated->application;
    double sum = 0;
    for (int64_t second = 0; second < seconds; second++) {
        for (size_t i = 0; i < application->count; i++) {
            FsSimulatedTarget *target = &simulated->targets[i];
            if (target->move_ends && application->time >= target->move_ends) {
                target->move_ends = 0;
                target->host = !target->host;
            }
            application->parts[i].slowdown = target->move_ends ? SLOWDOWN_OF_MOVE : 1;
        }
        fs_application_run_second(application);
        sum += application->latency_ms;
    }
    return with_noise(simulated, sum / (double)seconds);
}
