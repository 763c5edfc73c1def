#include "predict/alerts.h"

#include <math.h>

#include "predict/diagnosis.h"
#include "predict/learning.h"
#include "predict/vote.h"

enum { STEPS_TO_NAME_ANYONE = 3, LOOKAHEADS_TO_TRUST_MODEL = 3 };

#define SUSPICION_TO_MENTION 5.0F
#define RESOURCE_HEAD_START 2.0F
#define SUSPICION_FOR_MODEL 5.0F
#define SUSPICION_AT_ONCE 7.5F

typedef struct {
    FsBasis basis;
    float steps; /* INFINITY for none */
    float patience, slope;
    size_t count;
    uint32_t causes[FS_MOST_CAUSES];
} Warning;

/* A jump that an action has answered stays in the measurements, as when a hog takes all that it is
 * given. So does its end, until the median shows it. Neither is news while the SLO is met. */
static bool was_dealt_with(FsPredictor *predictor, FsComponent *component, uint32_t cause)
{
    if (component->helped_until == 0 || predictor->violated_at == predictor->steps)
        return false;
    fs_diagnose(predictor, component);
    FsChange change = component->changes[cause];
    int64_t settled_at =
        MAX(component->helped_until, predictor->violated_at + predictor->pace.settle);
    return !change.is_gradual && (change.age <= (size_t)predictor->pace.lag ||
                                  predictor->steps - (int64_t)change.age <= settled_at);
}

static Warning warning_of_exhaustion(FsPredictor *predictor, FsComponent *component)
{
    bool in_trouble = fs_component_is_in_trouble(predictor, component);
    const FsOutlook *outlook = &component->outlook;
    Warning warning = {.basis = FS_BY_EXHAUSTION, .steps = INFINITY};
    for (uint32_t i = 0; i < component->count; i++) {
        bool is_warned = outlook->is_pressing && outlook->count > 0 && component->warned_by == i &&
                         !was_dealt_with(predictor, component, i);
        FsExhaustion exhaustion = fs_attribute_exhaustion(&component->attributes[i],
                                                          predictor->pace, in_trouble, is_warned);
        if (exhaustion.steps < warning.steps)
            warning = (Warning){FS_BY_EXHAUSTION,
                                exhaustion.steps,
                                exhaustion.horizon,
                                exhaustion.course.slope,
                                1,
                                {i}};
    }
    return warning;
}

/* A shortage and its effects move together, so chance decides which of them gives the warning. */
static void put_resource_first(const FsComponent *component, Warning *warning,
                               float least_suspicion)
{
    for (size_t rank = 0; rank < warning->count; rank++) {
        uint32_t cause = warning->causes[rank];
        if (!component->attributes[cause].is_resource ||
            (rank > 0 && component->suspicions[cause] < least_suspicion))
            continue;
        memmove(warning->causes + 1, warning->causes, rank * sizeof cause);
        warning->causes[0] = cause;
        return;
    }
}

static Warning warning_of_model(const FsPredictor *predictor, FsComponent *component)
{
    Warning warning = {.basis = FS_BY_MODEL, .steps = INFINITY};
    FsModel *model = fs_learn_model(component);
    if (!model)
        return warning;
    const FsExperience *experience = &component->experience;
    size_t lag = (size_t)predictor->pace.lag, steps = lag + (size_t)predictor->pace.lookahead;
    const float *log_odds = fs_model_foresee(model, fs_experience_row(experience, 1),
                                             fs_experience_row(experience, 0), steps);
    for (size_t step = lag; step <= steps; step++) {
        if (log_odds[step] <= 0)
            continue;
        warning.count = fs_model_explain(model, step, warning.causes, FS_MOST_CAUSES);
        put_resource_first(component, &warning, 0);
        warning.steps = warning.count > 0 ? (float)(step - lag) : INFINITY;
        break;
    }
    return warning;
}

static void name_causes(FsPredictor *predictor, FsComponent *component, Warning warning)
{
    FsOutlook *outlook = &component->outlook;
    const float *suspicions = component->suspicions;
    fs_diagnose(predictor, component);
    component->warned_by = warning.causes[0];
    size_t given = warning.count;
    warning.count = fs_diagnosis_rank(component, warning.causes, given, FS_MOST_CAUSES);
    while (warning.count > given &&
           suspicions[warning.causes[warning.count - 1]] < SUSPICION_TO_MENTION)
        warning.count--;
    put_resource_first(component, &warning, suspicions[warning.causes[0]] - RESOURCE_HEAD_START);
    outlook->count = warning.count;
    memcpy(outlook->causes, warning.causes, sizeof warning.causes);

    uint32_t first = outlook->causes[0];
    const FsAttribute *attribute = &component->attributes[first];
    bool has_changed = suspicions[first] > 0;
    FsChange change = component->changes[first];
    outlook->limit = attribute->limit;
    outlook->is_workload = fs_diagnosis_is_workload(predictor, component, first);
    outlook->usual = has_changed ? change.usual * fs_attribute_unit(attribute) : NAN;
    outlook->now = has_changed ? change.now * fs_attribute_unit(attribute) : attribute->level;
    if (fs_attribute_has_ceiling(attribute))
        outlook->now = fmin(outlook->now, MAX(attribute->limit, attribute->level));
}

/* The warning has a cause. */
static void press(FsPredictor *predictor, FsComponent *component, Warning warning)
{
    FsOutlook *outlook = &component->outlook;
    bool is_new = !outlook->is_open;
    if (is_new) {
        component->opened_at = predictor->steps;
        component->was_followed = false;
        *outlook =
            (FsOutlook){.is_open = true,
                        .is_new = true,
                        .basis = predictor->violated_steps ? FS_BY_VIOLATION : warning.basis};
    }
    if (is_new || component->warned_by != warning.causes[0])
        name_causes(predictor, component, warning);
    outlook->is_pressing = true;
    outlook->seconds = predictor->violated_steps ? 0 : warning.steps * predictor->options.step;
    outlook->slope =
        outlook->causes[0] == component->warned_by ? warning.slope / predictor->options.step : 0;
    component->quiet = 0;
    component->patience = MAX((int64_t)warning.patience, predictor->pace.lookahead);
}

void fs_alerts_close(FsComponent *component)
{
    component->outlook = (FsOutlook){0};
}

static void wait_out(const FsPredictor *predictor, FsComponent *component)
{
    component->outlook.is_pressing = false;
    component->quiet++;
    if (!component->outlook.is_open || predictor->violated_steps > 0 ||
        component->quiet <=
            (component->was_followed ? predictor->pace.settle : component->patience))
        return;
    size_t age = (size_t)(predictor->steps - component->opened_at);
    if (!component->was_followed && component->outlook.basis == FS_BY_MODEL &&
        age < FS_RECENT_ROWS) {
        fs_experience_keep_false_alarm(&component->experience, age);
        component->trained_at = 0;
    }
    fs_alerts_close(component);
}

/* One blame may be wrong, and the model then takes some ordinary state for a fault. Nor may
 * the model alone keep an alert open from one violation to the next. */
static bool is_borne_out(FsPredictor *predictor, FsComponent *component, Warning warning)
{
    bool is_over = predictor->violated_steps == 0 && predictor->violated_at >= component->opened_at;
    if (component->outlook.is_open && !is_over)
        return true;
    fs_diagnose(predictor, component);
    uint32_t first = warning.causes[0];
    FsChange change = component->changes[first];
    /* A climb that has just collapsed goes on in the smoothed level for a while. */
    bool has_collapsed = component->suspicions[first] > 0 &&
                         change.age <= (size_t)predictor->pace.lag &&
                         (change.now - change.usual) * component->attributes[first].sign < 0;
    if (warning.basis == FS_BY_MODEL ? component->suspicions[first] >= SUSPICION_FOR_MODEL
                                     : !has_collapsed)
        return true;
    component->votes = 0;
    return false;
}

void fs_alerts_foresee(FsPredictor *predictor, FsComponent *component)
{
    component->outlook.is_new = false;
    bool is_measured = false;
    for (size_t i = 0; i < component->count; i++)
        is_measured |=
            component->attributes[i].smoother.missed == 0 && !isnan(component->attributes[i].level);
    Warning warning = warning_of_exhaustion(predictor, component);
    if (isinf(warning.steps) && is_measured)
        warning = warning_of_model(predictor, component);
    bool warns = is_measured && !isinf(warning.steps);
    /* If several look-aheads pass in peace, the model is wrong about this state. */
    bool is_model_alone = warns && warning.basis == FS_BY_MODEL && predictor->violated_steps == 0;
    component->model_alone = is_model_alone ? component->model_alone + 1 : 0;
    warns &=
        component->model_alone <= LOOKAHEADS_TO_TRUST_MODEL * (int64_t)predictor->pace.lookahead;
    warns = warns && !(warning.basis == FS_BY_MODEL &&
                       was_dealt_with(predictor, component, warning.causes[0]));
    if (fs_vote(&component->votes, warns, FS_VOTES_NEEDED, FS_VOTES_COUNTED) && warns &&
        is_borne_out(predictor, component, warning))
        press(predictor, component, warning);
    else
        wait_out(predictor, component);
}

static void blame(FsPredictor *predictor, FsComponent *component)
{
    fs_learn_guilt(predictor, component);
    Warning warning = {.basis = FS_BY_VIOLATION};
    warning.count = fs_diagnosis_rank(component, warning.causes, 0, 1);
    press(predictor, component, warning);
    component->outlook.is_blamed = true;
}

static void find_culprits(FsPredictor *predictor)
{
    fs_diagnose_all(predictor);
    FsComponent *end = predictor->components + predictor->count, *worst = predictor->components;
    float most = 0;
    for (FsComponent *component = worst; component < end; component++) {
        float suspicion = fs_diagnosis_suspicion(component);
        suspicion += suspicion > 0 && component->outlook.is_pressing ? 2 : 0;
        if (suspicion > most) {
            most = suspicion;
            worst = component;
        }
    }
    if (most == 0 || (most < SUSPICION_AT_ONCE && predictor->violated_steps < STEPS_TO_NAME_ANYONE))
        return;
    predictor->is_explained = true;
    uint32_t cause = 0;
    fs_diagnosis_rank(worst, &cause, 0, 1);
    worst = fs_diagnosis_bottleneck(predictor, worst, cause);
    blame(predictor, worst);
    if (!worst->outlook.is_workload)
        return;
    size_t rows = worst->changes[worst->outlook.causes[0]].age;
    for (FsComponent *component = predictor->components; component < end; component++)
        if (component != worst)
            fs_learn_to_doubt(component, rows);
}

/* The fault may lie elsewhere, or be unseen at first: look again, ever more rarely. */
void fs_alerts_explain_violation(FsPredictor *predictor)
{
    uint64_t steps = (uint64_t)predictor->violated_steps;
    bool is_due = steps <= STEPS_TO_NAME_ANYONE || (steps & (steps - 1)) == 0;
    if (!predictor->is_explained && is_due)
        find_culprits(predictor);
    for (FsComponent *component = predictor->components;
         component < predictor->components + predictor->count; component++) {
        component->was_followed = true;
        if (component->outlook.is_blamed) {
            component->outlook.is_pressing = true;
            component->outlook.seconds = 0;
            component->quiet = 0;
        }
    }
}
