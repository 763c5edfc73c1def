/* The agent's amounts and decisions in words. Release each text with g_free. */
#pragma once

#include "prevent/policy.h"
#include "report/units.h"

FsLadder fs_measure_ladder(FsMeasure measure);

/* "1.5 cores" or "512 MiB". */
char *fs_limit_text(FsResource resource, double amount);

static inline const char *fs_resource_name(FsResource resource)
{
    return resource == FS_CPU ? "cpu" : "memory";
}

/* For an action or a notice. */
char *fs_decision_text(const FsDecision *decision, const FsPolicyOptions *options);

/* What is measured of it now, as the journal's evidence. */
char *fs_evidence_text(const FsWard *ward);
