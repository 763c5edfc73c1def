#include "report/journal_report.h"

#include <string.h>

#include "base/number.h"
#include "base/time.h"
#include "report/listing.h"

enum { INTERVALS_TO_BE_GONE = 14 };

typedef struct {
    const char *state;
    int64_t alive, interval;
} Status;

static int64_t integer_at(FsJournal *journal, const char *key)
{
    g_autofree char *text = fs_journal_get_text(journal, key);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

static Status status_of(FsJournal *journal, int64_t now)
{
    g_autofree char *mode = fs_journal_get_text(journal, "mode"),
                    *paused = fs_journal_get_text(journal, "paused");
    Status status = {"stopped", integer_at(journal, "alive"),
                     MAX(integer_at(journal, "interval"), 1)};
    if (!mode || g_str_equal(mode, "stopped"))
        return status;
    status.state = now - status.alive > INTERVALS_TO_BE_GONE * status.interval && status.alive > 0
                       ? "silent"
                   : g_str_equal(mode, "watching") ? "watching"
                   : g_strcmp0(paused, "yes") == 0 ? "paused"
                                                   : "acting";
    return status;
}

static void json_moment(yajl_gen json, const char *name, int64_t milliseconds)
{
    char time[FS_TIME_TEXT_SIZE];
    int fraction = (int)fs_floor_mod(milliseconds, 1000);
    fs_time_format(fs_floor_div(milliseconds, 1000), time);
    g_autofree char *finer = fraction ? g_strdup_printf("%.19s.%03dZ", time, fraction) : NULL;
    fs_json_text(json, name, finer ? finer : time);
}

static void json_number(yajl_gen json, const char *name, double number)
{
    char text[FS_NUMBER_TEXT_SIZE + 1] = "";
    if (isfinite(number))
        *fs_number_write(text, number, 5) = '\0';
    if (*text || !name)
        fs_json_digits(json, name, text);
}

static void json_list(yajl_gen json, const char *name, const char *list)
{
    g_auto(GStrv) items = g_strsplit(list ? list : "", ",", -1);
    fs_json_open_array(json, name);
    for (char **item = items; *item; item++)
        fs_json_text(json, NULL, *item);
    yajl_gen_array_close(json);
}

static void json_evidence(yajl_gen json, const char *evidence)
{
    g_auto(GStrv) words = g_strsplit_set(evidence, ",=", -1);
    fs_json_open_object(json, "evidence");
    for (char **word = words; word[0] && word[1]; word += 2)
        json_number(json, word[0], g_ascii_strtod(word[1], NULL));
    yajl_gen_map_close(json);
}

static void json_entry(const FsEntry *entry, void *json)
{
    const char *const texts[][2] = {
        {"kind", entry->kind},       {"slo", entry->slo},
        {"target", entry->target},   {"summary", entry->summary},
        {"outcome", entry->outcome}, {"detail", entry->detail},
        {"cause", entry->cause},     {"basis", entry->basis},
        {"action", entry->action},   {"resource", entry->resource},
        {"host", entry->host},       {"destination", entry->destination},
    };
    fs_json_open_object(json, NULL);
    fs_json_integer(json, "id", entry->id);
    json_moment(json, "time", entry->time);
    if (entry->ended)
        json_moment(json, "end", entry->ended);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        if (texts[i][1])
            fs_json_text(json, texts[i][0], texts[i][1]);
    if (entry->metrics)
        json_list(json, "metrics", entry->metrics);
    json_number(json, entry->metrics ? "seconds_to_violation" : "seconds_to_ceiling",
                entry->seconds);
    json_number(json, "lead_seconds", entry->lead);
    json_number(json, "before", entry->before);
    json_number(json, "after", entry->after);
    if (entry->evidence)
        json_evidence(json, entry->evidence);
    yajl_gen_map_close(json);
}

typedef struct {
    FsJournal *journal;
    FsJournalQuery query;
    int64_t width;
    yajl_gen json;
    bool is_upper;
    GError *error;
} SloWriting;

static void json_reading(int64_t time, double lowest, double highest, void *context)
{
    const SloWriting *writing = context;
    fs_json_open_array(writing->json, NULL);
    json_number(writing->json, NULL, (double)fs_floor_div(time, 1000));
    json_number(writing->json, NULL, writing->is_upper ? highest : lowest);
    yajl_gen_array_close(writing->json);
}

static void json_slo(const FsJournalSlo *slo, void *context)
{
    SloWriting *writing = context;
    yajl_gen json = writing->json;
    fs_json_open_object(json, NULL);
    fs_json_text(json, "name", slo->name);
    fs_json_text(json, "unit", slo->unit ? slo->unit : "");
    json_number(json, slo->is_upper ? "above" : "below", slo->bound);
    json_list(json, "targets", slo->targets);
    if (writing->query.points > 0 && !writing->error) {
        writing->is_upper = slo->is_upper;
        fs_json_open_array(json, "readings");
        fs_journal_read_readings(
            writing->journal, slo->id, writing->query.from, writing->query.to, writing->width,
            (FsJournalReader){.reading = json_reading, .context = writing}, &writing->error);
        yajl_gen_array_close(json);
    }
    yajl_gen_map_close(json);
}

bool fs_journal_json(FsJournal *journal, FsJournalQuery query, yajl_gen json, GError **error)
{
    int64_t first = 0, last = 0;
    if (!fs_journal_extent(journal, &first, &last, error))
        return false;
    Status status = status_of(journal, query.now);
    fs_json_text(json, "state", status.state);
    json_number(json, "interval_seconds", (double)status.interval / 1000);
    json_moment(json, "first", first <= last ? first : query.now);
    json_moment(json, "last", first <= last ? MAX(last, status.alive) : query.now);
    query.from = CLAMP(query.from, first, last + 1);
    query.to = CLAMP(query.to, first - 1, last);
    SloWriting writing = {
        journal, query, MAX((query.to - query.from) / MAX(query.points, 1) + 1, 1000),
        json,    false, NULL};
    fs_json_open_array(json, "slos");
    g_autoptr(GError) failure = NULL;
    if (!fs_journal_read_slos(journal, (FsJournalReader){.slo = json_slo, .context = &writing},
                              &failure) ||
        writing.error) {
        g_propagate_error(error, writing.error ? writing.error : g_steal_pointer(&failure));
        return false;
    }
    yajl_gen_array_close(json);
    fs_json_open_array(json, "entries");
    bool done =
        fs_journal_read_entries(journal, query.from, query.to, query.target, query.most,
                                (FsJournalReader){.entry = json_entry, .context = json}, error);
    yajl_gen_array_close(json);
    return done;
}

static void list_entry(const FsEntry *entry, void *listing)
{
    char time[FS_TIME_TEXT_SIZE];
    const char *subject = entry->target ? entry->target : entry->slo;
    g_autofree char *text = g_strconcat(entry->summary ? entry->summary : "",
                                        entry->detail ? ": " : NULL, entry->detail, NULL);
    fs_listing_add(listing, (const char *[]){fs_time_format(fs_floor_div(entry->time, 1000), time),
                                             entry->kind, subject ? subject : "-",
                                             entry->outcome ? entry->outcome : "-", text});
}

bool fs_journal_table(FsJournal *journal, FsJournalQuery query, FILE *out, GError **error)
{
    g_auto(FsListing) listing =
        fs_listing_new((const char *[]){"TIME", "KIND", "ABOUT", "OUTCOME", "WHAT", NULL});
    if (!fs_journal_read_entries(journal, query.from, query.to, query.target, query.most,
                                 (FsJournalReader){.entry = list_entry, .context = &listing},
                                 error))
        return false;
    char time[FS_TIME_TEXT_SIZE];
    Status status = status_of(journal, query.now);
    if (listing.cells->len > listing.columns)
        fs_listing_print(&listing, out);
    else
        fputs("No entries.\n", out);
    fprintf(out, "\nThe agent is %s; it last wrote at %s.\n", status.state,
            fs_time_format(status.alive / 1000, time));
    return true;
}
