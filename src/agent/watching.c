/* Measures the targets, feeds each SLO's predictor, and turns what that says into alarms. */
#include <math.h>

#include "agent/state.h"

enum { STEPS_TO_MISS = 3 };

/* Of the interval: a rate over longer is no longer news. */
#define LONGEST_RATE 2.5

void fs_agent_measure(FsAgent *agent, FsTarget *target)
{
    g_autoptr(GError) error = NULL;
    FsReading reading;
    double rates[FS_MEASURES], seconds = agent->now - target->read_at;
    bool is_read =
        target->hosts->to->measure(target->hosts, target->config->address, &reading, &error);
    bool is_fresh =
        is_read && seconds > 0 && seconds <= LONGEST_RATE * agent->policy.options.interval;
    if (is_fresh)
        fs_reading_rates(&target->reading, &reading, seconds, rates);
    fs_ward_measure(target->ward, is_fresh ? &reading : NULL, rates);
    if (is_read) {
        target->reading = reading;
        target->read_at = agent->now;
    }
    fs_agent_follow_trouble(
        agent, &target->unmeasured,
        (FsEntry){.target = target->ward->bounds->name, .summary = "cannot be measured"},
        error ? error->message : NULL, target->read_at > 0 ? STEPS_TO_MISS : 1);
}

static void observe(const FsAgent *agent, FsSlo *slo)
{
    size_t count = slo->config->count * FS_MEASURES;
    g_autofree float *values = g_new(float, count), *limits = g_new(float, count);
    for (size_t i = 0; i < slo->config->count; i++) {
        const FsWard *ward = agent->targets[slo->config->targets[i]].ward;
        for (int measure = 0; measure < FS_MEASURES; measure++) {
            values[i * FS_MEASURES + measure] = (float)ward->rates[measure];
            limits[i * FS_MEASURES + measure] = NAN;
        }
        if (fs_ward_is_squeezed(ward))
            fs_predictor_note_strain(slo->predictor, i, FS_MEMORY_USED);
        for (int resource = 0; resource < FS_RESOURCES && ward->is_measured; resource++)
            limits[i * FS_MEASURES + fs_use_of(resource)] = (float)ward->limit[resource];
    }
    /* A step may be late by most of an interval, but is early only by a rounding error. */
    int64_t number = (int64_t)floor(agent->now / agent->policy.options.interval + 0.01);
    fs_predictor_observe(slo->predictor, &(FsObservation){number, values, limits, slo->state});
}

/* Of a target's SLOs, the most urgent speaks. */
static void raise_alarm(const FsAgent *agent, const FsSlo *slo, size_t place, FsAlarm *alarm)
{
    const FsOutlook *outlook = fs_predictor_outlook(slo->predictor, place);
    bool is_heeded = agent->options.config->predicts || outlook->is_blamed;
    alarm->is_judged &= slo->state != FS_SLO_UNKNOWN;
    alarm->is_open |=
        (outlook->is_open && is_heeded) || fs_predictor_violated_steps(slo->predictor) > 0;
    alarm->violated = MAX(alarm->violated, slo->state == FS_SLO_VIOLATED ? slo->violated : 0);
    if (!outlook->is_pressing || slo->state == FS_SLO_UNKNOWN ||
        !(agent->options.config->predicts || slo->state == FS_SLO_VIOLATED) ||
        (alarm->is_pressing && alarm->seconds <= outlook->seconds))
        return;
    alarm->is_pressing = true;
    alarm->seconds = outlook->seconds;
    alarm->slope = outlook->slope;
    alarm->cpu_danger = outlook->basis == FS_BY_EXHAUSTION
                            ? fs_predictor_danger(slo->predictor, place, FS_CPU_USED)
                            : 0;
    /* Only the cache is a sign of shortage when it falls. */
    bool has_fallen = outlook->now < outlook->usual && outlook->causes[0] != FS_MEMORY_CACHE;
    alarm->count = 0;
    for (size_t rank = has_fallen; rank < outlook->count; rank++)
        alarm->causes[alarm->count++] = outlook->causes[rank];
}

void fs_agent_predict(FsAgent *agent, FsSlo *slo, FsSloReading reading)
{
    G_STATIC_ASSERT((int)FS_MOST_CAUSES <= FS_MOST_ALARM_CAUSES);
    const FsSloConfig *config = slo->config;
    bool is_read = !isnan(reading.value);
    slo->state = !is_read                                    ? FS_SLO_UNKNOWN
                 : fs_slo_is_violated(config, reading.value) ? FS_SLO_VIOLATED
                                                             : FS_SLO_MET;
    slo->violated = slo->state == FS_SLO_MET ? 0 : MIN(slo->violated + is_read, INT_MAX - 1);
    if (is_read)
        g_array_append_val(agent->readings, ((FsKeptReading){slo->id, agent->time, reading.value}));
    int patience = (int)CLAMP(ceil(config->timeout / agent->policy.options.interval) + 1,
                              STEPS_TO_MISS, INT_MAX);
    fs_agent_follow_trouble(
        agent, &slo->unread,
        (FsEntry){.slo = config->name, .summary = "cannot be read, so nothing is changed for it"},
        is_read         ? NULL
        : reading.fault ? reading.fault
                        : "its source is slow to answer",
        patience);
    observe(agent, slo);
    fs_agent_follow_violation(agent, slo, reading);
    for (size_t i = 0; i < config->count; i++) {
        FsWard *ward = agent->targets[config->targets[i]].ward;
        const FsOutlook *outlook = fs_predictor_outlook(slo->predictor, i);
        fs_agent_follow_episode(agent, slo, ward, outlook, &slo->episodes[i]);
        raise_alarm(agent, slo, i, &ward->alarm);
    }
}
