/* The agent's amounts and decisions in words. Release each text with g_free. */
#pragma once

#include "predict/predictor.h"
#include "prevent/policy.h"

/* "1.5 cores" or "512 MiB". */
char *fs_limit_text(FsResource resource, double amount);

static inline const char *fs_resource_name(FsResource resource)
{
    return resource == FS_CPU ? "cpu" : "memory";
}

char *fs_alert_text(const FsOutlook *outlook);

/* For an action or a notice. */
char *fs_decision_text(const FsDecision *decision, const FsPolicyOptions *options);

/* What is measured of it now, as the journal's evidence. */
char *fs_evidence_text(const FsWard *ward);
