#include "base/time.h"
#include "journal/file.h"

#define KEPT_WHOLE_MS (INT64_C(3000) * FS_DAY)
#define EXTREMES_MS (INT64_C(5000) * FS_MINUTE)

int64_t fs_journal_add(FsJournal *journal, const FsEntry *e)
{
    fs_journal_run(
        journal,
        fs_journal_ask(
            journal,
            "REPLACE INTO entries VALUES (nullif(?,0),?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
            "iiitttttttttddttddttt", e->id, e->time, e->ended, e->kind, e->slo, e->target,
            e->summary, e->outcome, e->detail, e->cause, e->basis, e->metrics, e->seconds, e->lead,
            e->action, e->resource, e->before, e->after, e->host, e->destination, e->evidence));
    return journal->failure ? 0 : sqlite3_last_insert_rowid(journal->db);
}

void fs_journal_settle(FsJournal *journal, int64_t id, const FsEntry *change)
{
    fs_journal_run(
        journal,
        fs_journal_ask(
            journal,
            "UPDATE entries SET outcome = coalesce(?, outcome), detail = coalesce(?, detail),"
            " ended = max(?, ended), lead = coalesce(?, lead) WHERE id = ?",
            "ttidi", change->outcome, change->detail, change->ended, change->lead, id));
}

void fs_journal_interrupt(FsJournal *journal)
{
    fs_journal_run(
        journal,
        fs_journal_ask(journal,
                       "UPDATE entries SET outcome = 'interrupted', ended = max(time, coalesce("
                       "(SELECT CAST(value AS INTEGER) FROM kept WHERE key = 'alive'), 0)) WHERE "
                       "outcome IN ('open', 'intended', 'running')",
                       ""));
}

int64_t fs_journal_describe_slo(FsJournal *journal, const FsJournalSlo *slo)
{
    fs_journal_run(
        journal,
        fs_journal_ask(
            journal,
            "REPLACE INTO slos VALUES ((SELECT id FROM slos WHERE name = ?1), ?1, ?, ?, ?, ?)",
            "tttid", slo->name, slo->unit, slo->targets, (int64_t)slo->is_upper, slo->bound));
    return sqlite3_last_insert_rowid(journal->db);
}

void fs_journal_add_reading(FsJournal *journal, int64_t slo, int64_t time, double value)
{
    fs_journal_run(journal, fs_journal_ask(journal, "REPLACE INTO readings VALUES (?, ?, ?)", "iid",
                                           slo, time, value));
}

void fs_journal_thin(FsJournal *journal, int64_t now)
{
    int64_t until = (now - KEPT_WHOLE_MS) / EXTREMES_MS * EXTREMES_MS;
    fs_journal_run(
        journal,
        fs_journal_ask(
            journal,
            "REPLACE INTO extremes SELECT slo, time / ?2 * ?2, min(value), max(value) FROM readings"
            " WHERE slo IN (SELECT id FROM slos) AND time < ?1 GROUP BY 1, 2",
            "ii", until, EXTREMES_MS));
    fs_journal_run(
        journal,
        fs_journal_ask(journal,
                       "DELETE FROM readings WHERE slo IN (SELECT id FROM slos) AND time < ?", "i",
                       until));
}

void fs_journal_put(FsJournal *journal, const char *key, const void *value, size_t size)
{
    fs_journal_run(journal, fs_journal_ask(journal, "REPLACE INTO kept VALUES (?, ?)", "tb", key,
                                           value, size));
}

/* False at the end, where `done` says whether that was no failure. */
static bool next_row(FsJournal *journal, sqlite3_stmt *rows, bool *done, GError **error)
{
    int status = rows ? sqlite3_step(rows) : SQLITE_ERROR;
    if (status == SQLITE_ROW)
        return true;
    *done = status == SQLITE_DONE || fs_journal_fail(journal, error);
    sqlite3_reset(rows);
    return false;
}

bool fs_journal_get(FsJournal *journal, const char *key, GBytes **value, GError **error)
{
    bool done = false;
    *value = NULL;
    for (sqlite3_stmt *row =
             fs_journal_ask(journal, "SELECT value FROM kept WHERE key = ?", "t", key);
         next_row(journal, row, &done, error);) {
        const void *data = sqlite3_column_blob(row, 0);
        *value = g_bytes_new(data, (size_t)sqlite3_column_bytes(row, 0));
    }
    return done;
}

char *fs_journal_get_text(FsJournal *journal, const char *key)
{
    g_autoptr(GBytes) value = NULL;
    return fs_journal_get(journal, key, &value, NULL) && value
               ? g_strndup(g_bytes_get_data(value, NULL), g_bytes_get_size(value))
               : NULL;
}

static const char *text_at(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

static double number_at(sqlite3_stmt *row, int column)
{
    return sqlite3_column_type(row, column) == SQLITE_NULL ? NAN
                                                           : sqlite3_column_double(row, column);
}

bool fs_journal_last_entry(FsJournal *journal, int64_t *id, GError **error)
{
    bool done = false;
    for (sqlite3_stmt *row = fs_journal_ask(journal, "SELECT max(id) FROM entries", "");
         next_row(journal, row, &done, error);)
        *id = sqlite3_column_int64(row, 0);
    return done;
}

bool fs_journal_extent(FsJournal *journal, int64_t *from, int64_t *to, GError **error)
{
    static const char sql[] =
        "SELECT coalesce(min(time), 1), coalesce(max(time), 0) FROM (SELECT time FROM entries"
        " UNION ALL SELECT (SELECT min(time) FROM extremes WHERE slo = id) FROM slos"
        " UNION ALL SELECT (SELECT min(time) FROM readings WHERE slo = id) FROM slos"
        " UNION ALL SELECT (SELECT max(time) FROM readings WHERE slo = id) FROM slos)";
    bool done = false;
    for (sqlite3_stmt *row = fs_journal_ask(journal, sql, "");
         next_row(journal, row, &done, error);) {
        *from = sqlite3_column_int64(row, 0);
        *to = sqlite3_column_int64(row, 1);
    }
    return done;
}

bool fs_journal_read_entries(FsJournal *journal, int64_t from, int64_t to, const char *target,
                             int64_t most, FsJournalReader reader, GError **error)
{
    static const char sql[] =
        "SELECT * FROM (SELECT * FROM entries WHERE (max(time, ended) >= ?1 OR outcome = 'open') "
        "AND time <= ?2"
        " AND (?3 IS NULL OR target = ?3) ORDER BY id DESC LIMIT ?4) ORDER BY id";
    bool done = false;
    for (sqlite3_stmt *row = fs_journal_ask(journal, sql, "iiti", from, to, target, most);
         next_row(journal, row, &done, error);)
        reader.entry(&(FsEntry){sqlite3_column_int64(row, 0),
                                sqlite3_column_int64(row, 1),
                                sqlite3_column_int64(row, 2),
                                text_at(row, 3),
                                text_at(row, 4),
                                text_at(row, 5),
                                text_at(row, 6),
                                text_at(row, 7),
                                text_at(row, 8),
                                text_at(row, 9),
                                text_at(row, 10),
                                text_at(row, 11),
                                number_at(row, 12),
                                number_at(row, 13),
                                text_at(row, 14),
                                text_at(row, 15),
                                number_at(row, 16),
                                number_at(row, 17),
                                text_at(row, 18),
                                text_at(row, 19),
                                text_at(row, 20)},
                     reader.context);
    return done;
}

bool fs_journal_read_slos(FsJournal *journal, FsJournalReader reader, GError **error)
{
    bool done = false;
    for (sqlite3_stmt *row = fs_journal_ask(journal, "SELECT * FROM slos ORDER BY name", "");
         next_row(journal, row, &done, error);)
        reader.slo(&(FsJournalSlo){sqlite3_column_int64(row, 0), text_at(row, 1), text_at(row, 2),
                                   text_at(row, 3), sqlite3_column_int(row, 4), number_at(row, 5)},
                   reader.context);
    return done;
}

bool fs_journal_read_readings(FsJournal *journal, int64_t slo, int64_t from, int64_t to,
                              int64_t width, FsJournalReader reader, GError **error)
{
    static const char sql[] =
        "SELECT min(time), min(lowest), max(highest) FROM (SELECT * FROM extremes UNION ALL"
        " SELECT slo, time, value, value FROM readings) WHERE slo = ?1 AND time BETWEEN ?2 AND ?3"
        " GROUP BY (time - ?2) / ?4 ORDER BY 1";
    bool done = false;
    for (sqlite3_stmt *row = fs_journal_ask(journal, sql, "iiii", slo, from, to, width);
         next_row(journal, row, &done, error);)
        reader.reading(sqlite3_column_int64(row, 0), number_at(row, 1), number_at(row, 2),
                       reader.context);
    return done;
}
