/* Labels a component's rows by the SLO, and teaches it the faults that were its own. */
#pragma once

#include "predict/component.h"

/* Adds the row of this step. */
void fs_learn_step(const FsPredictor *predictor, FsComponent *component);

/* The diagnosis has found it at fault for the violation that is under way. */
void fs_learn_guilt(const FsPredictor *predictor, FsComponent *component);

/* Its last rows, that many, were no sign of health. */
void fs_learn_to_doubt(FsComponent *component, size_t rows);

void fs_learn_violation_over(FsComponent *component);

/* Its model, brought up to date, or NULL if it has had no fault. */
FsModel *fs_learn_model(FsComponent *component);
