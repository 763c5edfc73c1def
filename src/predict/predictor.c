#include "predict/predictor.h"

#include <math.h>

#include "predict/alerts.h"
#include "predict/diagnosis.h"
#include "predict/evidence.h"
#include "predict/learning.h"

enum { LEAST_SETTLE = 3, LONGEST_HELP = 720 };

static FsPace pace_of(const FsPredictorOptions *options)
{
    double steps = options->burst / options->step;
    /* A burst of several steps may straddle one more. */
    int lag = (int)MIN(ceil(steps - 1e-9) + (steps >= 2), FS_LONGEST_LAG);
    return (FsPace){lag, options->lookahead, MAX(2 * lag, LEAST_SETTLE)};
}

FsPredictor *fs_predictor_new(const FsPredictorOptions *options, const FsComponentName *components,
                              size_t count)
{
    FsPredictor *predictor = g_new(FsPredictor, 1);
    *predictor = (FsPredictor){.options = *options,
                               .pace = pace_of(options),
                               .count = count,
                               .components = g_new0(FsComponent, count),
                               .last_number = INT64_MIN};
    for (size_t i = 0; i < count; i++)
        predictor->attribute_count += components[i].count;
    FsAttribute *next = predictor->attributes = g_new(FsAttribute, predictor->attribute_count);
    predictor->evidence = fs_evidence_new(predictor->attribute_count, options->step);
    for (size_t i = 0; i < count; i++) {
        size_t width = components[i].count;
        predictor->components[i] = (FsComponent){.name = g_strdup(components[i].name),
                                                 .count = width,
                                                 .attributes = next,
                                                 .changes = g_new0(FsChange, width),
                                                 .suspicions = g_new0(float, width)};
        fs_experience_init(&predictor->components[i].experience, width);
        for (size_t j = 0; j < width; j++)
            fs_attribute_init(next++, components[i].attributes[j].name,
                              components[i].attributes[j].is_resource);
    }
    return predictor;
}

void fs_predictor_free(FsPredictor *predictor)
{
    if (!predictor)
        return;
    for (FsComponent *component = predictor->components;
         component < predictor->components + predictor->count; component++) {
        g_free(component->name);
        g_free(component->changes);
        g_free(component->suspicions);
        fs_experience_clear(&component->experience);
        fs_model_free(component->model);
    }
    for (size_t i = 0; i < predictor->attribute_count; i++)
        g_free(predictor->attributes[i].name);
    fs_evidence_free(predictor->evidence);
    g_free(predictor->attributes);
    g_free(predictor->components);
    g_free(predictor);
}

static void end_violation(FsPredictor *predictor)
{
    predictor->violated_steps = 0;
    predictor->is_explained = false;
    for (size_t i = 0; i < predictor->count; i++) {
        fs_learn_violation_over(&predictor->components[i]);
        predictor->components[i].outlook.is_blamed = false;
    }
}

static void skip(FsPredictor *predictor, int64_t steps)
{
    predictor->steps += steps;
    for (size_t i = 0; i < predictor->attribute_count; i++)
        fs_attribute_skip(&predictor->attributes[i], predictor->pace, steps);
    if (steps <= predictor->pace.lag + 1)
        return;
    for (FsComponent *component = predictor->components;
         component < predictor->components + predictor->count; component++) {
        float *row = fs_experience_add(&component->experience, FS_UNLABELLED);
        for (size_t i = 0; i < component->count; i++)
            row[i] = NAN;
        component->votes = 0;
        if ((component->quiet += steps) > component->patience)
            fs_alerts_close(component);
    }
}

void fs_predictor_note_strain(FsPredictor *predictor, size_t component, size_t attribute)
{
    predictor->components[component].attributes[attribute].is_strained = true;
}

static void measure(const FsPredictor *predictor, FsComponent *component,
                    const FsObservation *observation)
{
    size_t first = (size_t)(component->attributes - predictor->attributes);
    bool in_trouble = fs_component_is_in_trouble(predictor, component), is_full = false;
    for (size_t i = 0; i < component->count; i++) {
        fs_attribute_add(&component->attributes[i], predictor->pace, observation->values[first + i],
                         observation->limits[first + i], in_trouble);
        is_full |= fs_attribute_is_unusually_full(&component->attributes[i]);
    }
    /* A hog that has filled its new limit too is still there, and is borne only for the help. */
    if (is_full && predictor->steps == component->helped_until && predictor->violated_at > 0 &&
        predictor->steps - predictor->violated_at < LONGEST_HELP)
        component->helped_until++;
}

void fs_predictor_observe(FsPredictor *predictor, const FsObservation *observation)
{
    if (predictor->last_number != INT64_MIN && observation->number > predictor->last_number + 1)
        skip(predictor, observation->number - predictor->last_number - 1);
    predictor->last_number = observation->number;
    predictor->steps++;
    if (predictor->violated_steps &&
        predictor->steps - predictor->violated_at > predictor->pace.settle)
        end_violation(predictor);
    bool is_violated = observation->slo == FS_SLO_VIOLATED;
    if (is_violated) {
        predictor->violated_at = predictor->steps;
        if (predictor->violated_steps++ == 0)
            predictor->violated_from = predictor->steps;
    }

    for (size_t i = 0; i < predictor->count; i++)
        measure(predictor, &predictor->components[i], observation);
    fs_evidence_weigh(predictor->evidence, predictor->attributes, observation->number,
                      predictor->pace);
    for (size_t i = 0; i < predictor->count; i++)
        fs_learn_step(predictor, &predictor->components[i]);
    for (size_t i = 0; i < predictor->count; i++)
        fs_alerts_foresee(predictor, &predictor->components[i]);
    if (is_violated)
        fs_alerts_explain_violation(predictor);
    for (size_t i = 0; i < predictor->attribute_count; i++)
        predictor->attributes[i].is_strained = false;
}

const FsOutlook *fs_predictor_outlook(const FsPredictor *predictor, size_t component)
{
    return &predictor->components[component].outlook;
}

double fs_predictor_danger(const FsPredictor *predictor, size_t component, size_t attribute)
{
    return fs_attribute_danger(&predictor->components[component].attributes[attribute]);
}

int64_t fs_predictor_violated_steps(const FsPredictor *predictor)
{
    return predictor->violated_steps;
}

void fs_predictor_note_action(FsPredictor *predictor, size_t component)
{
    FsComponent *helped = &predictor->components[component];
    if (helped->outlook.count > 0 && helped->guilt.suspect_count == 0) {
        fs_diagnose(predictor, helped);
        fs_learn_to_doubt(helped, helped->changes[helped->outlook.causes[0]].age);
    }
    helped->was_followed = true;
    /* Under its new limit, it has to earn a warning anew. */
    helped->votes = 0;
    helped->outlook.is_pressing = false;
    helped->helped_until = predictor->steps + predictor->pace.settle;
}
