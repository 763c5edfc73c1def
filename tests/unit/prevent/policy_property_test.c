/* Whatever happens to a fleet, each action keeps the safety rules. */
#include "base/random.h"
#include "fleet.h"

enum { SEEDS = 40, MACHINES = 12, STEPS = 1500, SMALL_BUDGET = 6 };

static char *restart[] = {"restart", NULL}, *allowed[] = {"a", "b", NULL};

/* What the test knows, without asking the policy. */
typedef struct {
    double baseline[FS_RESOURCES];
    double acted, moved, commanded, troubled; /* when it last was */
    FsDecisionKind last;
} Past;

static bool one_in(FsRandom *random, uint64_t count)
{
    return fs_random_below(random, count) == 0;
}

static void disturb(Machine *machine, Past *past, const FsWard *ward, FsRandom *random)
{
    FsResource resource = fs_random_below(random, FS_RESOURCES);
    if (one_in(random, 150))
        starve(machine, resource);
    if (one_in(random, 150))
        machine->alarm = warning_of(fs_random_below(random, FS_MEASURES));
    if (one_in(random, 30))
        soothe(machine);
    if (one_in(random, 60))
        machine->demand[resource] = fs_random_between(random, 0, 4);
    if (one_in(random, 300))
        machine->alarm = (FsAlarm){.is_judged = false};
    bool *flags[] = {&machine->is_away, &machine->refuses, &machine->ignores, &machine->is_held};
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        *flags[i] ^= one_in(random, *flags[i] ? 10 : 200);
    double limit = machine->limit[resource] * 0.83;
    if (one_in(random, 300) && !machine->is_away && !ward->record.destination &&
        ward->record.intended[resource] == 0)
        past->baseline[resource] = machine->limit[resource] = limit;
}

static void check_move(const Fleet *fleet, const Machine *machine, const Past *past,
                       FsDecision move)
{
    g_assert_true(machine->bounds.may_migrate);
    g_assert_cmpstr(move.host, !=, host_names[machine->host]);
    g_assert_true(!machine->bounds.hosts || !g_str_equal(move.host, "c"));
    g_assert_cmpfloat(fleet->now - past->moved, >=, MOVE_COOLDOWN);
    int moving = 0;
    for (size_t i = 0; i < MACHINES; i++) {
        const Machine *other = &fleet->machines[i];
        const char *destination = fleet->wards[i].record.destination;
        moving += destination != NULL;
        if (other != machine && machine->bounds.group && other->bounds.group)
            g_assert_cmpstr(move.host, !=, destination ? destination : host_names[other->host]);
    }
    g_assert_cmpint(moving, <=, fleet->policy.options.most_moves);
}

static void check_action(const Fleet *fleet, const Machine *machine, const Past *past,
                         FsDecision action)
{
    g_assert_false(machine->is_away);
    g_assert_cmpfloat(action.after, <=, machine->bounds.most[action.resource]);
    if (action.kind != FS_RESTORE && past->last != FS_MIGRATE)
        g_assert_cmpfloat(fleet->now - past->acted, >=, COOLDOWN);
    if (action.kind == FS_GRANT) {
        g_assert_cmpfloat(action.after, >, action.before);
        g_assert_true(machine->alarm.is_judged);
        g_assert_true(machine->alarm.is_pressing || past->last == FS_MIGRATE);
    } else if (action.kind == FS_SHRINK) {
        g_assert_cmpfloat(action.after, >=, past->baseline[action.resource]);
        g_assert_cmpfloat(action.after, >, 1.1 * machine->demand[action.resource]);
        g_assert_cmpfloat(action.after, >, action.before / 3);
        g_assert_cmpfloat(fleet->now - past->troubled, >=, HOLD);
    } else if (action.kind == FS_RESTORE) {
        g_assert_cmpint(past->last, ==, FS_SHRINK);
    } else if (action.kind == FS_LAST_RESORT) {
        g_assert_nonnull(machine->bounds.last_resort);
        g_assert_cmpfloat(fleet->now - past->commanded, >=, machine->bounds.last_resort_gap);
    } else {
        check_move(fleet, machine, past, action);
    }
}

static void check_step(Fleet *fleet, Past *pasts, GArray *spent, int *done)
{
    for (size_t i = 0; i < fleet->events->len; i++) {
        Event event = g_array_index(fleet->events, Event, i);
        FsDecision action = event.decision;
        Past *past = &pasts[action.ward - fleet->wards];
        if (!event.is_done)
            continue;
        check_action(fleet, &fleet->machines[action.ward - fleet->wards], past, action);
        if (action.kind != FS_RESTORE && past->last != FS_MIGRATE)
            g_array_append_val(spent, fleet->now);
        if (spent->len > SMALL_BUDGET)
            g_assert_cmpfloat(g_array_index(spent, double, spent->len - 1 - SMALL_BUDGET), <=,
                              fleet->now - WINDOW);
        past->acted = fleet->now;
        past->moved = action.kind == FS_MIGRATE ? fleet->now : past->moved;
        past->commanded = action.kind == FS_LAST_RESORT ? fleet->now : past->commanded;
        past->last = action.kind;
        done[action.kind]++;
    }
    g_array_set_size(fleet->events, 0);
}

static void run_seed(uint64_t seed, int *done)
{
    FsRandom random = fs_random_new(seed);
    g_autoptr(Fleet) fleet = fleet_new(MACHINES);
    g_autoptr(GArray) spent = g_array_new(false, false, sizeof(double));
    fleet->policy.options.budget = SMALL_BUDGET;
    fleet->policy.options.most_moves = 2;
    for (int host = 0; host < HOSTS; host++)
        for (int resource = 0; resource < FS_RESOURCES; resource++)
            fleet->capacity[host][resource] = fs_random_between(&random, MACHINES, 3 * MACHINES);
    Past pasts[MACHINES];
    for (int i = 0; i < MACHINES; i++) {
        pasts[i] = (Past){.baseline = {1, 1}};
        FsWardBounds *bounds = &fleet->machines[i].bounds;
        bounds->most[i % FS_RESOURCES] = fs_random_between(&random, 1, 8);
        bounds->may_migrate = !one_in(&random, 3);
        bounds->hosts = one_in(&random, 3) ? allowed : NULL;
        bounds->group = one_in(&random, 4) ? "replicas" : NULL;
        bounds->last_resort = one_in(&random, 3) ? restart : NULL;
    }
    for (int step = 0; step < STEPS; step++) {
        for (int i = 0; i < MACHINES; i++) {
            disturb(&fleet->machines[i], &pasts[i], &fleet->wards[i], &random);
            if (fleet->machines[i].alarm.is_open || !fleet->machines[i].alarm.is_judged)
                pasts[i].troubled = fleet->now + INTERVAL;
        }
        fleet_step(fleet);
        check_step(fleet, pasts, spent, done);
    }
}

static void each_action_keeps_the_rules(void)
{
    int done[FS_LAST_RESORT + 1] = {0};
    for (uint64_t seed = 1; seed <= SEEDS; seed++)
        run_seed(seed, done);
    for (FsDecisionKind kind = 0; kind <= FS_LAST_RESORT; kind++)
        g_assert_true(kind == FS_REVERT || done[kind] > 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/policy/each-action-keeps-the-rules", each_action_keeps_the_rules);
    return g_test_run();
}
