/* Opens, keeps up and closes the components' alerts. */
#pragma once

#include "predict/component.h"

/* Both are for the step whose rows were just added, in this order. */
void fs_alerts_foresee(FsPredictor *predictor, FsComponent *component);
void fs_alerts_explain_violation(FsPredictor *predictor);

void fs_alerts_close(FsComponent *component);
