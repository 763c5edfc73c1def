/* The labelled rows that a component's model is trained on, in bounded memory. Rows are kept, and
 * not just counted, because a violation changes the labels of what led to it and widens the bins.
 *
 * Faults are kept apart from the rest, so that no length of health, or of prevention, makes the
 * model forget one. */
#pragma once

#include "predict/model.h"

enum {
    FS_RECENT_ROWS = 768,
    FS_STRETCH_ROWS = 32,
    FS_MOST_STRETCHES = 24,
    FS_MOST_FAULTS = 8,
    FS_MOST_FAULT_ROWS = 384,
    FS_MOST_SUSPECTS = 5,
};

typedef enum {
    FS_UNLABELLED, /* another component's fault, a recovery, a gap, or something prevented */
    FS_NORMAL,
    FS_LEAD_UP, /* normal to the classifier, but no baseline */
    FS_ABNORMAL,
} FsLabel;

/* Consecutive rows. */
typedef struct {
    size_t rows;
    float *values;
    uint8_t *labels;
    size_t suspect_count; /* for a fault */
    uint32_t suspects[FS_MOST_SUSPECTS];
} FsStretch;

typedef struct {
    size_t width;         /* values in a row */
    int64_t rows;         /* ever added */
    FsStretch recent;     /* a ring */
    GArray *older;        /* of FsStretch: a sample of the normal rows that have left the ring */
    GArray *false_alarms; /* of FsStretch: the latest that the model was wrong about */
    GArray *faults;       /* of FsStretch, oldest first */
} FsExperience;

void fs_experience_init(FsExperience *experience, size_t width);
void fs_experience_clear(FsExperience *experience);

/* Returns the new row, to be filled. */
float *fs_experience_add(FsExperience *experience, FsLabel label);

static inline size_t fs_experience_recent(const FsExperience *experience)
{
    return (size_t)MIN(experience->rows, FS_RECENT_ROWS);
}

/* Both are for the recent row that is `age` steps old. */
const float *fs_experience_row(const FsExperience *experience, size_t age);
uint8_t *fs_experience_label(const FsExperience *experience, size_t age);

/* Moves the last rows to the faults, if any of them is abnormal. */
void fs_experience_keep_fault(FsExperience *experience, size_t rows, const uint32_t *suspects,
                              size_t count);

/* Keeps the normal rows around that age for longer. */
void fs_experience_keep_false_alarm(FsExperience *experience, size_t age);

/* A model of the attributes that were suspect in some fault, or NULL if there was none. */
FsModel *fs_experience_train(const FsExperience *experience);

FsStretch fs_stretch_new(size_t rows, size_t width);
