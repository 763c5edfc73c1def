#include "replay/rules.h"

#include <string.h>

#include "base/error.h"
#include "base/option.h"
#include "series/node.h"

static void slo_clear(void *rule)
{
    g_free(((FsSloRule *)rule)->metric);
}

static void limit_clear(void *rule)
{
    g_free(((FsLimitRule *)rule)->metric);
    g_free(((FsLimitRule *)rule)->other);
}

/* The first of those signs outside a metric's labels, or the text's end. */
static const char *find_sign(const char *text, const char *signs)
{
    for (bool in_labels = false; *text && (in_labels || !strchr(signs, *text)); text++)
        in_labels = *text == '{' || (in_labels && *text != '}');
    return text;
}

static bool parse_slo(const char *text, FsSloRule *rule, GError **error)
{
    const char *sign = find_sign(text, "<>");
    rule->metric = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    rule->is_upper = *sign == '>';
    rule->is_inclusive = *sign && sign[1] == '=';
    return (*sign && *rule->metric &&
            fs_text_to_number(sign + 1 + rule->is_inclusive, &rule->bound)) ||
           fs_fail(
               error, FS_ERROR_USAGE,
               "--slo says when the SLO is violated, in quotes and with a plain number, such as "
               "'latency_ms>200' or 'throughput<950', not \"%s\"",
               text);
}

static bool parse_limit(const char *text, FsLimitRule *rule, GError **error)
{
    const char *sign = find_sign(text, "=");
    rule->metric = g_strstrip(g_strndup(text, (size_t)(sign - text)));
    if (*sign && !fs_text_to_number(sign + 1, &rule->value))
        rule->other = g_strstrip(g_strdup(sign + 1));
    return (*sign && *rule->metric && (rule->other ? *rule->other : rule->value >= 0)) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "--limit takes a metric and its ceiling, such as cpu=100 or mem_used=mem_limit, "
                   "not \"%s\"",
                   text);
}

/* A metric that holds a limit is no attribute, and the SLO's metric is never an input. */
static bool check_limit(const FsRules *rules, FsLimitRule rule, GError **error)
{
    if (rule.other && fs_metric_is_named(rule.metric, rule.other))
        return fs_fail(error, FS_ERROR_USAGE, "--limit makes \"%s\" its own ceiling", rule.metric);
    for (guint i = 0; i < rules->slos->len; i++) {
        const char *judged = g_array_index(rules->slos, FsSloRule, i).metric;
        if (rule.other &&
            (fs_metric_is_named(judged, rule.other) || fs_metric_is_named(rule.other, judged)))
            return fs_fail(error, FS_ERROR_USAGE,
                           "\"%s\" is the SLO's metric, so it cannot be a --limit too", judged);
    }
    return true;
}

bool fs_rules_parse(FsRules *rules, char *const *slos, char *const *limits, GError **error)
{
    *rules = (FsRules){g_array_new(false, true, sizeof(FsSloRule)),
                       g_array_new(false, true, sizeof(FsLimitRule))};
    g_array_set_clear_func(rules->slos, slo_clear);
    g_array_set_clear_func(rules->limits, limit_clear);
    for (guint i = 0; slos && slos[i]; i++)
        if (!parse_slo(slos[i], &g_array_index(g_array_set_size(rules->slos, i + 1), FsSloRule, i),
                       error))
            return false;
    for (guint i = 0; limits && limits[i]; i++)
        if (!parse_limit(limits[i],
                         &g_array_index(g_array_set_size(rules->limits, i + 1), FsLimitRule, i),
                         error) ||
            !check_limit(rules, g_array_index(rules->limits, FsLimitRule, i), error))
            return false;
    return rules->slos->len > 0 ||
           fs_fail(error, FS_ERROR_USAGE,
                   "say when the SLO is violated, such as --slo 'latency_ms>200'");
}

void fs_rules_clear(FsRules *rules)
{
    g_clear_pointer(&rules->slos, g_array_unref);
    g_clear_pointer(&rules->limits, g_array_unref);
}
