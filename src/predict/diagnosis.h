/* Who changed first and most: PREPARE's fault localisation, and its test for a workload change. */
#pragma once

#include "predict/component.h"

/* Finds each attribute's change and suspicion, once for a step. The rest need this first. */
void fs_diagnose(const FsPredictor *predictor, FsComponent *component);

/* Also weighs the components against each other. Call it at most once a step. */
void fs_diagnose_all(FsPredictor *predictor);

/* That of its most suspect attribute; 0 if none has clearly changed. */
float fs_diagnosis_suspicion(const FsComponent *component);

/* Adds the suspects that `places` lacks, the strongest first, and returns the new count. */
size_t fs_diagnosis_rank(const FsComponent *component, uint32_t *places, size_t count, size_t most);

/* Whether the other components took more load when that attribute began to change. */
bool fs_diagnosis_is_workload(FsPredictor *predictor, const FsComponent *component,
                              uint32_t attribute);

/* If the load has risen everywhere, the component in which that attribute is nearest to its
 * ceiling. Otherwise the suspect. All must have been diagnosed. */
FsComponent *fs_diagnosis_bottleneck(FsPredictor *predictor, FsComponent *suspect,
                                     uint32_t attribute);
