#include "report/replay_report.h"

#include <math.h>

#include "report/json_writer.h"
#include "report/listing.h"
#include "report/outlook.h"
#include "report/text.h"

static const FsComponentName *component_of(const FsCast *cast, const FsAlert *alert)
{
    return &g_array_index(cast->components, FsComponentName, alert->component);
}

static const char *cause_of(const FsCast *cast, const FsAlert *alert, size_t rank)
{
    return component_of(cast, alert)->attributes[alert->outlook.causes[rank]].name;
}

static FsLadder ladder_of(const FsCast *cast, size_t series)
{
    const FsGridCursor *cursor = fs_cast_cursor(cast, series);
    return fs_ladder_of(cursor->series->metric, cursor->series->unit, cursor->is_counter);
}

static char *sentence_of(const FsCast *cast, const FsAlert *alert)
{
    size_t place =
        (size_t)(component_of(cast, alert)->attributes - (FsAttributeName *)cast->names->data) +
        alert->outlook.causes[0];
    g_auto(FsLadder) ladder =
        ladder_of(cast, g_array_index(cast->attributes, FsCastAttribute, place).series);
    return fs_outlook_sentence(&alert->outlook, cause_of(cast, alert, 0), &ladder);
}

static int64_t lead_of(const FsTally *tally, const FsViolation *violation)
{
    return violation->is_foreseen ? violation->start - fs_tally_alert(tally, violation->alert)->time
                                  : 0;
}

typedef struct {
    size_t foreseen, false_alerts, pending;
} Counts;

static Counts counts_of(const FsTally *tally)
{
    Counts counts = {0};
    for (size_t i = 0; i < tally->violations->len; i++)
        counts.foreseen += fs_tally_violation(tally, i)->is_foreseen;
    for (size_t i = 0; i < tally->alerts->len; i++) {
        counts.false_alerts += fs_alert_is_false(fs_tally_alert(tally, i));
        counts.pending += fs_tally_alert(tally, i)->is_pending;
    }
    return counts;
}

static void json_culprit(yajl_gen json, const FsCast *cast, const FsAlert *alert)
{
    fs_json_text(json, "node", component_of(cast, alert)->name);
    fs_json_text(json, "cause", fs_outlook_cause(&alert->outlook));
    fs_json_open_array(json, "metrics");
    for (size_t rank = 0; rank < alert->outlook.count; rank++)
        fs_json_text(json, NULL, cause_of(cast, alert, rank));
    yajl_gen_array_close(json);
}

static void json_alert(yajl_gen json, const FsCast *cast, const FsAlert *alert)
{
    g_autofree char *sentence = sentence_of(cast, alert);
    fs_json_open_object(json, NULL);
    fs_json_time(json, "time", alert->time);
    fs_json_time(json, "end", alert->end);
    fs_json_text(json, "kind", fs_outlook_kind(&alert->outlook));
    fs_json_text(json, "basis", fs_outlook_basis(&alert->outlook));
    json_culprit(json, cast, alert);
    fs_json_integer(json, "seconds_to_violation", llround(alert->outlook.seconds));
    fs_json_text(json, "outcome",
                 alert->is_true      ? "violated"
                 : alert->is_pending ? "open"
                                     : "false");
    fs_json_text(json, "summary", sentence);
    yajl_gen_map_close(json);
}

void fs_replay_json(const FsCast *cast, const FsTally *tally, FILE *out)
{
    Counts counts = counts_of(tally);
    yajl_gen json = fs_json_begin(out);
    fs_json_open_object(json, "summary");
    fs_json_integer(json, "nodes", cast->components->len);
    fs_json_integer(json, "series", cast->attributes->len);
    fs_json_integer(json, "step_seconds", cast->step);
    fs_json_integer(json, "lookahead_seconds", tally->lookahead);
    fs_json_time(json, "from", tally->first);
    fs_json_time(json, "to", tally->last);
    yajl_gen_map_close(json);
    fs_json_open_array(json, "alerts");
    for (size_t i = 0; i < tally->alerts->len; i++)
        json_alert(json, cast, fs_tally_alert(tally, i));
    yajl_gen_array_close(json);
    fs_json_open_array(json, "violations");
    for (size_t i = 0; i < tally->violations->len; i++) {
        const FsViolation *violation = fs_tally_violation(tally, i);
        fs_json_open_object(json, NULL);
        fs_json_time(json, "start", violation->start);
        fs_json_time(json, "end", violation->end);
        fs_json_integer(json, "lead_seconds", lead_of(tally, violation));
        if (violation->alert != FS_NO_ALERT)
            json_culprit(json, cast, fs_tally_alert(tally, violation->alert));
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    fs_json_open_object(json, "accuracy");
    fs_json_score(json, "true_positive_rate",
                  (double)tally->true_positives / (double)tally->positives);
    fs_json_score(json, "false_alarm_rate",
                  (double)tally->false_positives / (double)tally->negatives);
    fs_json_integer(json, "foreseen", (int64_t)counts.foreseen);
    fs_json_integer(json, "false_alerts", (int64_t)counts.false_alerts);
    yajl_gen_map_close(json);
    fs_json_end(json);
}

static char *explanation_of(const FsCast *cast, const FsAlert *alert)
{
    g_autofree char *sentence = sentence_of(cast, alert);
    GString *text = g_string_new(sentence);
    for (size_t rank = 1; rank < MIN(alert->outlook.count, 3); rank++)
        g_string_append(g_string_append(text, rank == 1 ? " (also " : ", "),
                        cause_of(cast, alert, rank));
    return g_string_free(g_string_append(text, alert->outlook.count > 1 ? ")" : ""), false);
}

static void print_violations(const FsCast *cast, const FsTally *tally, FILE *out)
{
    g_auto(FsListing) listing = fs_listing_new(
        (const char *[]){"VIOLATION", "LASTED", "FORESEEN", "NODE", "CAUSE", "WHY", NULL});
    for (size_t i = 0; i < tally->violations->len; i++) {
        const FsViolation *violation = fs_tally_violation(tally, i);
        const FsAlert *alert =
            violation->alert == FS_NO_ALERT ? NULL : fs_tally_alert(tally, violation->alert);
        char start[FS_TIME_TEXT_SIZE], length[FS_DURATION_TEXT_SIZE], lead[FS_DURATION_TEXT_SIZE];
        g_autofree char *ahead =
            g_strconcat(fs_duration_describe(lead_of(tally, violation), lead), " ahead", NULL);
        g_autofree char *why =
            alert ? explanation_of(cast, alert) : g_strdup("no metric had clearly changed");
        fs_listing_add(&listing,
                       (const char *[]){fs_time_format(violation->start, start),
                                        fs_duration_describe(
                                            violation->end - violation->start + cast->step, length),
                                        violation->is_foreseen ? ahead : "no",
                                        alert ? component_of(cast, alert)->name : "-",
                                        alert ? fs_outlook_cause(&alert->outlook) : "-", why});
    }
    fputc('\n', out);
    fs_listing_print(&listing, out);
}

static void print_alerts(const FsCast *cast, const FsTally *tally, bool pending, FILE *out)
{
    g_auto(FsListing) listing = fs_listing_new(
        (const char *[]){pending ? "STILL OPEN" : "FALSE ALERT", "NODE", "WHY", NULL});
    for (size_t i = 0; i < tally->alerts->len; i++) {
        const FsAlert *alert = fs_tally_alert(tally, i);
        if (alert->is_true || alert->is_pending != pending)
            continue;
        char time[FS_TIME_TEXT_SIZE];
        g_autofree char *why = explanation_of(cast, alert);
        fs_listing_add(&listing, (const char *[]){fs_time_format(alert->time, time),
                                                  component_of(cast, alert)->name, why});
    }
    fputc('\n', out);
    fs_listing_print(&listing, out);
}

static void print_nearest(const FsCast *cast, const double *worst, FILE *out)
{
    size_t nearest = 0;
    const FsCastSlo *slos = (FsCastSlo *)cast->slos->data;
    for (size_t i = 1; i < cast->slos->len; i++)
        if (isnan(worst[nearest]) ||
            (slos[i].rule == slos[nearest].rule &&
             fabs(worst[i] - slos[i].rule->bound) < fabs(worst[nearest] - slos[i].rule->bound)))
            nearest = i;
    g_autoptr(GString) name = g_string_new(NULL);
    fs_text_append_printable(name, slos[nearest].rule->metric);
    fprintf(out, "The SLO was never violated: %s was at %s %.6g. ", name->str,
            slos[nearest].rule->is_upper ? "most" : "least", worst[nearest]);
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

void fs_replay_table(const FsCast *cast, const FsTally *tally, const double *worst, FILE *out)
{
    char from[FS_TIME_TEXT_SIZE], to[FS_TIME_TEXT_SIZE], step[FS_DURATION_TEXT_SIZE],
        ahead[FS_DURATION_TEXT_SIZE];
    Counts counts = counts_of(tally);
    size_t nodes = cast->components->len, violations = tally->violations->len;
    fprintf(out, "%zu node%s, %u series at a step of %s, looking %s ahead\n%s to %s\n", nodes,
            plural(nodes), cast->attributes->len, fs_duration_describe(cast->step, step),
            fs_duration_describe(tally->lookahead, ahead), fs_time_format(tally->first, from),
            fs_time_format(tally->last, to));
    if (violations == 0)
        print_nearest(cast, worst, out);
    else
        fprintf(out, "%zu violation%s, %zu foreseen. ", violations, plural(violations),
                counts.foreseen);
    fprintf(out, "%zu false alert%s.\n", counts.false_alerts, plural(counts.false_alerts));
    if (violations > 0)
        print_violations(cast, tally, out);
    if (counts.false_alerts > 0)
        print_alerts(cast, tally, false, out);
    if (counts.pending > 0)
        print_alerts(cast, tally, true, out);
}
