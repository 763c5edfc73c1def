/* What the user says of a trace: its SLOs, and the limits of its resources. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    char *metric;
    bool is_upper, is_inclusive; /* violated above the bound, and at it */
    double bound;
} FsSloRule;

typedef struct {
    char *metric;
    char *other; /* the metric that holds the limit, or NULL */
    double value;
} FsLimitRule;

typedef struct {
    GArray *slos;   /* of FsSloRule */
    GArray *limits; /* of FsLimitRule */
} FsRules;

/* Reads `latency>200` and `used=limit`. Either list may be NULL. */
bool fs_rules_parse(FsRules *rules, char *const *slos, char *const *limits, GError **error);
void fs_rules_clear(FsRules *rules);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsRules, fs_rules_clear)

static inline bool fs_slo_rule_is_broken(const FsSloRule *rule, double value)
{
    return value == rule->bound ? rule->is_inclusive
           : rule->is_upper     ? value > rule->bound
                                : value < rule->bound;
}
