#include "report/outlook.h"

#include <math.h>

#include "base/number.h"
#include "base/time.h"

char *fs_amount_text(const FsLadder *ladder, double amount)
{
    char text[FS_NUMBER_TEXT_SIZE + 1];
    FsUnit unit = fs_ladder_rung(ladder, amount);
    *fs_number_write(text, amount / unit.factor, 3) = '\0';
    return g_strconcat(text, unit.label, ladder->suffix, NULL);
}

static void append_amount(GString *out, const char *before, const FsLadder *ladder, double amount)
{
    g_autofree char *text = fs_amount_text(ladder, amount);
    g_string_append(g_string_append(out, before), text);
}

char *fs_outlook_sentence(const FsOutlook *outlook, const char *metric, const FsLadder *ladder)
{
    GString *out = g_string_new(metric);
    bool has_changed = isfinite(outlook->usual);
    if (has_changed)
        append_amount(out, outlook->now > outlook->usual ? " rose from " : " fell from ", ladder,
                      outlook->usual);
    if (isfinite(outlook->now))
        append_amount(out, has_changed ? " to " : " is at ", ladder, outlook->now);
    if (outlook->limit > 0)
        append_amount(out, ", with a limit of ", ladder, outlook->limit);
    if (outlook->is_workload)
        g_string_append(out, ", as the load rose everywhere");
    if (outlook->basis == FS_BY_VIOLATION)
        return g_string_free(out, false);
    char duration[FS_DURATION_TEXT_SIZE];
    g_string_append(out, outlook->basis == FS_BY_MODEL ? "; as before an earlier violation, one is "
                                                       : "; at this rate a violation is ");
    if (outlook->seconds < 1)
        g_string_append(out, "imminent");
    else
        g_string_append_printf(out, "due in %s",
                               fs_duration_describe(llround(outlook->seconds), duration));
    return g_string_free(out, false);
}
