/* The anomaly detector's opinion of each attribute, as evidence for a fault never seen before. */
#pragma once

#include "base/wire.h"
#include "predict/attribute.h"

typedef struct FsEvidence FsEvidence;

FsEvidence *fs_evidence_new(size_t count, double step);
void fs_evidence_free(FsEvidence *evidence);

/* Scores the attributes' levels, and updates their alarms. */
void fs_evidence_weigh(FsEvidence *evidence, FsAttribute *attributes, int64_t number, FsPace pace);

/* Passes one attribute's state. One that this release's detector cannot use starts anew. */
void fs_evidence_pass(FsEvidence *evidence, FsWire *wire, size_t attribute);
