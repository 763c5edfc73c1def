#include "report/sentence.h"

#include <math.h>
#include <string.h>

#include "report/text.h"
#include "report/units.h"

enum { MOST_NAMED = 2 };

char *fs_finding_number(const FsFinding *finding, double number, char text[FS_NUMBER_TEXT_SIZE + 1])
{
    *fs_number_write_within(text, number, fabs(finding->value - finding->expected) * 1e-4) = '\0';
    return text;
}

/* The length of "CPU usage [%]" without its unit, which goes after the numbers instead. */
static int name_length(const FsSeriesRecord *series)
{
    size_t length = strlen(series->metric), unit = strlen(series->unit);
    if (unit == 0 || length < unit + 3 || !strchr("[(", series->metric[length - unit - 2]) ||
        strncmp(series->metric + length - unit - 1, series->unit, unit) != 0)
        return (int)length;
    for (length -= unit + 2; length > 1 && series->metric[length - 1] == ' ';)
        length--;
    return (int)length;
}

static void append_name(GString *out, const FsSeriesRecord *series)
{
    g_string_append_len(out, series->metric, name_length(series));
}

static void append_amount(GString *out, double amount, const FsFinding *finding,
                          const FsSeriesRecord *series)
{
    char text[FS_NUMBER_TEXT_SIZE + 1];
    double change = fabs(finding->value - finding->expected);
    /* Two digits of the change, and of a small number beside a large one. */
    double resolution = CLAMP(fabs(amount), change / 100, change) / 10;
    bool is_nothing = fabs(amount) < change * 1e-4;
    g_auto(FsLadder) ladder = fs_ladder_of(series->metric, series->unit, series->is_counter);
    /* In a sentence, a plain count reads better in full than with a prefix. */
    FsUnit unit =
        ladder.suffix ? (FsUnit){NULL, 1} : fs_ladder_rung(&ladder, is_nothing ? 0 : amount);
    amount /= unit.factor;
    resolution =
        unit.label && !is_nothing ? fmin(resolution / unit.factor, fabs(amount) / 10) : resolution;
    if (fabs(amount) < 1e15 && (resolution > 1e-9 || fabs(amount) >= 1e-4))
        *fs_number_write_within(text, amount, resolution) = '\0';
    else
        g_snprintf(text, sizeof text, "%.*g",
                   (int)fmin(fmax(log10(fabs(amount) / resolution) + 1, 2), 15), amount);
    size_t whole = strspn(text, "-0123456789"), sign = text[0] == '-';
    char grouped[FS_COUNT_TEXT_SIZE];
    if (whole - sign > 4)
        g_string_append_printf(out, "%.*s%s%s", (int)sign, text,
                               fs_text_count(g_ascii_strtoull(text + sign, NULL, 10), grouped),
                               text + whole);
    else
        g_string_append(out, text);
    if (unit.label)
        g_string_append(out, unit.label);
    else
        g_string_append_printf(out, "%s%s%s", *series->unit ? " " : "", series->unit,
                               series->is_counter ? "/s" : "");
}

/* In a phrase, M stands for the metric, P for its partner, V for the value, E for the expected
 * value D for the duration, and H for that up to its horizon. */
static const char *phrase_of(const FsFinding *finding)
{
    bool rises = fs_finding_rises(finding);
    switch (finding->form) {
    case FS_EXCURSION:
        if (finding->cells_away > 1 &&
            2 * finding->cells_away * finding->step < fs_finding_seconds(finding))
            return rises ? "M jumped as high as V (usually E), on and off for D"
                         : "M dropped as low as V (usually E), on and off for D";
        return rises ? "M jumped to V (usually E) for D" : "M dropped to V (usually E) for D";
    case FS_STEP:
        if (finding->unfinished)
            return rises ? "M stepped up to V (from E) and stayed there"
                         : "M stepped down to V (from E) and stayed there";
        return rises ? "M stepped up to V (from E) for H" : "M stepped down to V (from E) for H";
    case FS_CREEP:
        return rises ? "M climbed to V (usually E) over D" : "M sank to V (usually E) over D";
    case FS_OFF_ROUTINE:
        return rises ? "M stayed up at V (usually E at this time) for D"
                     : "M stayed down at V (usually E at this time) for D";
    case FS_NEW_RHYTHM:
        return "M left its usual rhythm for D, reaching V when E was due";
    case FS_LEFT_PEERS:
        return finding->unfinished
                   ? "M drifted from its peers and stayed apart, reaching V when they suggested E"
                   : "M drifted from its peers for D, reaching V when they suggested E";
    case FS_LEFT_PARTNER:
        return finding->unfinished
                   ? "M stopped moving with P, reaching V when that suggested E"
                   : "M stopped moving with P for D, reaching V when that suggested E";
    case FS_STOP:
        return finding->unfinished ? "stopped reporting, D before the data ends"
                                   : "stopped reporting for D";
    case FS_FREEZE:
        return "every metric repeated its last value for D";
    }
    g_assert_not_reached();
}

static void append_phrase(GString *out, const FsFinding *finding, const FsSeriesRecord *all)
{
    const FsSeriesRecord *series = &all[finding->series];
    char duration[FS_DURATION_TEXT_SIZE];
    for (const char *at = phrase_of(finding); *at; at++) {
        if (*at == 'M' || *at == 'P')
            append_name(out, *at == 'M' ? series : &all[finding->partner]);
        else if (*at == 'V' || *at == 'E')
            append_amount(out, *at == 'V' ? finding->value : finding->expected, finding, series);
        else if (*at == 'D' || *at == 'H')
            g_string_append(out, fs_duration_describe(fs_finding_seconds(finding) +
                                                          (*at == 'H') * finding->reach,
                                                      duration));
        else
            g_string_append_c(out, *at);
    }
}

static bool has_same_name(const FsSeriesRecord *a, const FsSeriesRecord *b)
{
    return name_length(a) == name_length(b) &&
           strncmp(a->metric, b->metric, (size_t)name_length(a)) == 0;
}

static void append_other_metrics(GString *out, const FsIncident *incident)
{
    const FsFinding *lead = fs_incident_lead(incident);
    const FsSeriesRecord *all = incident->node->series,
                         *named[MOST_NAMED + 1] = {&all[lead->series]};
    size_t count = 1, unnamed = 0;
    for (size_t i = 1; i < incident->findings->len; i++) {
        const FsFinding *finding = incident->findings->pdata[i];
        bool known = lead->form == FS_LEFT_PARTNER && finding->series == lead->partner;
        for (size_t j = 0; j < count; j++)
            known |= has_same_name(named[j], &all[finding->series]);
        if (!known && count <= MOST_NAMED)
            named[count++] = &all[finding->series];
        else
            unnamed += !known;
    }
    for (size_t i = 1; i < count; i++) {
        g_string_append(out, i == 1 ? ", along with " : unnamed ? ", " : " and ");
        append_name(out, named[i]);
    }
    if (unnamed)
        g_string_append_printf(out, " and %zu more", unnamed);
}

static void append_peers(GString *out, const FsIncident *incident)
{
    const FsFinding *lead = fs_incident_lead(incident);
    if (lead->peers == 0 || lead->form == FS_LEFT_PEERS)
        return;
    bool few = 20 * lead->peers_alike < lead->peers;
    if (few && incident->event)
        g_string_append(out, "; so did some other nodes");
    else if (few)
        g_string_append(out, lead->peers == 1 ? "; its peer did not" : "; its peers did not");
    else if (lead->peers_alike == lead->peers)
        g_string_append(out, lead->peers == 1 ? "; so did its peer" : "; so did its peers");
    else
        g_string_append_printf(out, "; so did %u of its %u peers", lead->peers_alike, lead->peers);
}

char *fs_incident_sentence(const FsIncident *incident)
{
    const FsFinding *lead = fs_incident_lead(incident);
    GString *out = g_string_new(NULL);
    append_phrase(out, lead, incident->node->series);
    if (lead->unfinished && lead->form == FS_EXCURSION)
        g_string_append(out, " so far");
    append_other_metrics(out, incident);
    append_peers(out, incident);
    if (lead->precedents >= 2)
        g_string_append(out, "; other days look similar");
    return g_string_free(out, false);
}
