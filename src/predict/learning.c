#include "predict/learning.h"

#include <math.h>

#include "predict/diagnosis.h"

enum { ROWS_BETWEEN_TRAININGS = 256, MOST_ABNORMAL_ROWS = 64, ROWS_BEFORE_ONSET = 8 };

#define SUSPICION_TO_LEARN 6.0F
#define SHARE_BEYOND_LOAD 0.3F
#define SUSPICION_AT_ANY_RANK 7.5F

/* Of the way from the usual level to that of the violation. */
#define FAR_GONE 0.9F

/* A row lags its time, and a violation may be cut short. So a row's own values decide its class. */
static bool is_far_gone(const FsGuilt *guilt, const float *row)
{
    return (row[guilt->suspects[0]] - guilt->usual) / (guilt->reached - guilt->usual) >= FAR_GONE;
}

void fs_learn_violation_over(FsComponent *component)
{
    FsGuilt *guilt = &component->guilt;
    if (guilt->suspect_count > 0) {
        fs_experience_keep_fault(&component->experience, (size_t)guilt->rows, guilt->suspects,
                                 guilt->suspect_count);
        component->trained_at = 0;
    }
    *guilt = (FsGuilt){0};
}

void fs_learn_step(const FsPredictor *predictor, FsComponent *component)
{
    bool is_healthy = !fs_component_is_in_trouble(predictor, component);
    float *row = fs_experience_add(&component->experience, FS_UNLABELLED);
    bool is_known = false;
    for (size_t i = 0; i < component->count; i++) {
        row[i] = component->attributes[i].level / fs_attribute_unit(&component->attributes[i]);
        is_known |= !isnan(row[i]);
    }
    uint8_t *label = fs_experience_label(&component->experience, 0);
    FsGuilt *guilt = &component->guilt;
    if (guilt->suspect_count == 0) {
        *label = is_healthy && is_known ? FS_NORMAL : FS_UNLABELLED;
        return;
    }
    guilt->rows++;
    if (is_far_gone(guilt, row)) {
        *label = FS_ABNORMAL;
        guilt->abnormal_rows++;
    } else if (guilt->abnormal_rows == 0 && predictor->steps > component->helped_until) {
        *label = FS_LEAD_UP;
    }
    if (guilt->abnormal_rows == MOST_ABNORMAL_ROWS)
        fs_learn_violation_over(component);
}

static void learn_brinks(FsComponent *component)
{
    const FsGuilt *guilt = &component->guilt;
    float strongest = component->suspicions[guilt->suspects[0]];
    for (size_t rank = 0; rank < guilt->suspect_count; rank++) {
        uint32_t place = guilt->suspects[rank];
        FsChange change = component->changes[place];
        bool is_likely = component->attributes[place].is_resource
                             ? component->suspicions[place] >= strongest - 2
                             : rank < 2 && component->suspicions[place] >= strongest - 1;
        if (change.is_gradual &&
            (rank == 0 || (is_likely && fs_change_share(change) >= SHARE_BEYOND_LOAD)))
            fs_attribute_learn_brink(&component->attributes[place], change.usual, change.now);
    }
}

void fs_learn_guilt(const FsPredictor *predictor, FsComponent *component)
{
    FsGuilt *guilt = &component->guilt;
    *guilt = (FsGuilt){0};
    guilt->suspect_count = fs_diagnosis_rank(component, guilt->suspects, 0, FS_MOST_SUSPECTS);
    if (guilt->suspect_count == 0)
        return;
    float strongest = component->suspicions[guilt->suspects[0]];
    if (strongest < SUSPICION_TO_LEARN) {
        guilt->suspect_count = 0;
        return;
    }
    while (component->suspicions[guilt->suspects[guilt->suspect_count - 1]] <
           MIN(strongest - 3, SUSPICION_AT_ANY_RANK))
        guilt->suspect_count--;
    FsChange change = component->changes[guilt->suspects[0]];
    guilt->usual = change.usual;
    guilt->reached = change.now;
    guilt->rows = MAX((int64_t)change.age - predictor->pace.lag, 0) + ROWS_BEFORE_ONSET;
    FsExperience *experience = &component->experience;
    for (size_t age = 0; age < MIN((size_t)guilt->rows, fs_experience_recent(experience)); age++) {
        uint8_t *label = fs_experience_label(experience, age);
        if (*label != FS_UNLABELLED || age < fs_predictor_troubled(predictor))
            *label =
                is_far_gone(guilt, fs_experience_row(experience, age)) ? FS_ABNORMAL : FS_LEAD_UP;
    }
    learn_brinks(component);
}

void fs_learn_to_doubt(FsComponent *component, size_t rows)
{
    for (size_t age = 0; age < MIN(rows, fs_experience_recent(&component->experience)); age++)
        if (*fs_experience_label(&component->experience, age) == FS_NORMAL)
            *fs_experience_label(&component->experience, age) = FS_UNLABELLED;
}

FsModel *fs_learn_model(FsComponent *component)
{
    int64_t rows = component->experience.rows;
    if (component->trained_at == 0 || rows - component->trained_at >= ROWS_BETWEEN_TRAININGS) {
        fs_model_free(component->model);
        component->model = fs_experience_train(&component->experience);
        component->trained_at = rows;
    }
    return component->model;
}
