#include "agent/words.h"

#include <math.h>
#include <string.h>

#include "base/number.h"
#include "base/time.h"
#include "report/outlook.h"

static FsLadder measure_ladder(FsMeasure measure)
{
    static const char *const units[FS_MEASURES] = {
        [FS_MEMORY_USED] = "B",    [FS_MEMORY_CACHE] = "B",   [FS_SWAPPED] = "B/s",
        [FS_DISK_READ] = "B/s",    [FS_DISK_WRITTEN] = "B/s", [FS_NETWORK_IN] = "B/s",
        [FS_NETWORK_OUT] = "B/s",  [FS_PAGE_FAULTS] = "/s",   [FS_CPU_USED] = "cores",
        [FS_CPU_SYSTEM] = "cores",
    };
    return fs_ladder_of("", units[measure] ? units[measure] : "", false);
}

/* Takes the text. */
static char *with_one_core(char *text)
{
    static const char plural[] = "1 cores";
    for (char *at = text; (at = strstr(at, plural)); at++)
        if (at == text || at[-1] == ' ')
            memmove(at + strlen(plural) - 1, at + strlen(plural), strlen(at + strlen(plural)) + 1);
    return text;
}

char *fs_limit_text(FsResource resource, double amount)
{
    g_auto(FsLadder) ladder = measure_ladder(fs_use_of(resource));
    return with_one_core(fs_amount_text(&ladder, amount));
}

char *fs_alert_text(const FsOutlook *outlook)
{
    g_auto(FsLadder) ladder = measure_ladder(outlook->causes[0]);
    return with_one_core(
        fs_outlook_sentence(outlook, fs_measure_kinds[outlook->causes[0]].name, &ladder));
}

static char *action_text(const FsDecision *action, const char *name, const char *before,
                         const char *after)
{
    const char *would = action->ward->may_act ? "" : "would ";
    switch (action->kind) {
    case FS_GRANT:
        return g_strdup_printf("%sraise %s from %s to %s", would, name, before, after);
    case FS_SHRINK:
        return g_strdup_printf("%sgive back %s, from %s to %s", would, name, before, after);
    case FS_RESTORE:
        return g_strdup_printf("%srestore %s from %s to %s, as it came under pressure", would, name,
                               before, after);
    case FS_REVERT:
        return g_strdup_printf("%srevert %s from %s to %s", would, name, before, after);
    case FS_MIGRATE:
        return action->after > action->before
                   ? g_strdup_printf("%smigrate from %s to %s, where %s can go from %s to %s",
                                     would, action->ward->host, action->host, name, before, after)
                   : g_strdup_printf("%smigrate from %s, where it waits for a processor, to %s",
                                     would, action->ward->host, action->host);
    default:
        return g_strdup_printf("%srun the last resort, %s, as there is no more %s to give", would,
                               action->ward->bounds->last_resort[0], name);
    }
}

static char *ceiling_text(const FsDecision *notice, const char *name, const char *limit)
{
    const FsWard *ward = notice->ward;
    const char *key = fs_resource_name(notice->resource);
    if (ward->bounds->most[notice->resource] == 0)
        return g_strdup_printf("%s is short at %s, but has no %s_max to be raised to", name, limit,
                               key);
    return ward->bounds->most[notice->resource] <= ward->most[notice->resource]
               ? g_strdup_printf("%s is short at %s, which is its %s_max", name, limit, key)
               : g_strdup_printf("%s is short at %s, the most that it can have without a restart",
                                 name, limit);
}

char *fs_decision_text(const FsDecision *decision, const FsPolicyOptions *options)
{
    char duration[FS_DURATION_TEXT_SIZE];
    const char *name = decision->resource == FS_CPU ? "CPU" : "memory";
    g_autofree char *before = fs_limit_text(decision->resource, decision->before),
                    *after = fs_limit_text(decision->resource, decision->after);
    switch (decision->kind) {
    case FS_ADOPTED:
        return g_strdup_printf("someone else changed %s from %s to %s, which is now its baseline",
                               name, before, after);
    case FS_RESET:
        return g_strdup_printf("%s is back from %s at its baseline of %s, as after a restart", name,
                               before, after);
    case FS_MOVE_OVERDUE:
        return g_strdup_printf("the move to %s has passed its deadline of %s",
                               decision->ward->record.destination,
                               fs_duration_describe(llround(options->move_deadline), duration));
    case FS_MOVE_LOST:
        return g_strdup_printf(
            "the hosts do not say how the move to %s ended; it is left alone until they do",
            decision->ward->record.destination);
    case FS_NO_SHORTAGE:
        return g_strdup("it is not short of CPU or memory, so nothing is changed");
    case FS_AT_CEILING:
        return ceiling_text(decision, name, before);
    case FS_NO_ROOM:
        return g_strdup_printf(
            "%s is short at %s, and %s has no room; %s", name, before, decision->ward->host,
            !decision->ward->bounds->may_migrate ? "it is not set to migrate"
            : decision->seconds > 0 ? "it is too soon after its last move, or attempt, for another"
                                    : "no move helps, as no allowed host has room");
    case FS_OVER_BUDGET:
        return g_strdup_printf("the budget of %d actions in %s is spent, so this and others wait",
                               options->budget,
                               fs_duration_describe(llround(options->budget_window), duration));
    case FS_LEAKING:
        return g_strdup_printf(
            "its memory keeps growing, and more only buys time: it reaches the ceiling of %s in %s",
            after, fs_duration_describe(llround(MIN(decision->seconds, 1e10)), duration));
    case FS_IN_USE:
        return g_strdup_printf(
            "%s cannot safely go back to %s, as more is in use or its use is unknown", name, after);
    default:
        return action_text(decision, name, before, after);
    }
}

static void append_value(GString *out, const char *name, double value)
{
    char text[FS_NUMBER_TEXT_SIZE];
    if (isfinite(value))
        g_string_append_printf(out, "%s%s=%.*s", out->len ? "," : "", name,
                               (int)(fs_number_write(text, value, 4) - text), text);
}

char *fs_evidence_text(const FsWard *ward)
{
    GString *out = g_string_new(NULL);
    for (int i = 0; i < FS_MEASURES; i++)
        append_value(out, fs_measure_kinds[i].name, ward->rates[i]);
    append_value(out, "cpu_limit", ward->limit[FS_CPU]);
    append_value(out, "mem_limit", ward->limit[FS_MEMORY]);
    return g_string_free(out, false);
}
