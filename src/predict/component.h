/* The state of one VM or service within a predictor. Only this folder looks inside. */
#pragma once

#include "predict/change.h"
#include "predict/predictor.h"

/* Its part in the violation that is under way. */
typedef struct {
    size_t suspect_count; /* 0 if it has none */
    uint32_t suspects[FS_MOST_SUSPECTS];
    float usual, reached; /* of the first suspect */
    int64_t rows;         /* since that began to change */
    int64_t abnormal_rows;
} FsGuilt;

typedef struct {
    char *name;
    size_t count;
    FsAttribute *attributes;
    FsExperience experience;

    FsModel *model;     /* or NULL */
    int64_t trained_at; /* a number of rows; 0 to train it anew */
    uint32_t votes;
    int64_t model_alone;  /* steps in a row in which only the model has warned */
    int64_t helped_until; /* a step; until then, an action may be hiding a fault */
    FsGuilt guilt;

    FsOutlook outlook;
    uint32_t warned_by; /* the attribute that gave the warning; a resource may go before it */
    int64_t opened_at, quiet, patience; /* steps */
    bool was_followed;                  /* by a violation or an action */

    int64_t diagnosed_at; /* a step */
    FsChange *changes;    /* for each attribute, as of then */
    float *suspicions;
} FsComponent;

struct FsPredictor {
    FsPredictorOptions options;
    FsPace pace;
    size_t count, attribute_count;
    FsComponent *components;
    FsAttribute *attributes;
    struct FsEvidence *evidence;

    int64_t last_number;
    int64_t steps;
    int64_t violated_from;  /* the first step of the last violation */
    int64_t violated_at;    /* and its last */
    int64_t violated_steps; /* of the violation that is under way, or 0 */
    bool is_explained;      /* that violation has its culprit */
};

/* The steps since the violation that is under way began, with this one; 0 if there is none. */
static inline size_t fs_predictor_troubled(const FsPredictor *predictor)
{
    return predictor->violated_steps ? (size_t)(predictor->steps - predictor->violated_from + 1)
                                     : 0;
}

/* What is measured now says nothing of its normal state. */
static inline bool fs_component_is_in_trouble(const FsPredictor *predictor,
                                              const FsComponent *component)
{
    return predictor->violated_steps > 0 || predictor->steps <= component->helped_until;
}
