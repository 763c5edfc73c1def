/* One SQLite file in WAL mode, so that it can be read while its agent runs. Its application_id
 * marks it as ours, its user_version is the format, and `schema` has its tables. */
#include "journal/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/error.h"

#define APPLICATION_ID 1179865153 /* FSTA */
#define FORMAT 1

/* An agent may hold the file while it waits for its hosts, and a pause has to get through. */
enum { PATIENCE_MS = 2000, OPERATORS_PATIENCE_MS = 60000 };

static const char schema[] =
    "PRAGMA journal_mode = WAL; BEGIN IMMEDIATE;"
    "CREATE TABLE entries (id INTEGER PRIMARY KEY, time INTEGER NOT NULL, ended INTEGER NOT NULL,"
    " kind TEXT NOT NULL, slo TEXT, target TEXT, summary TEXT, outcome TEXT, detail TEXT,"
    " cause TEXT, basis TEXT, metrics TEXT, seconds REAL, lead REAL, action TEXT, resource TEXT,"
    " before REAL, after REAL, host TEXT, destination TEXT, evidence TEXT);"
    "CREATE TABLE slos (id INTEGER PRIMARY KEY, name TEXT UNIQUE NOT NULL, unit TEXT, targets TEXT,"
    " is_upper INTEGER, bound REAL);"
    "CREATE TABLE readings (slo INTEGER, time INTEGER, value REAL,"
    " PRIMARY KEY (slo, time)) WITHOUT ROWID;"
    "CREATE TABLE extremes (slo INTEGER, time INTEGER, lowest REAL, highest REAL,"
    " PRIMARY KEY (slo, time)) WITHOUT ROWID;"
    "CREATE TABLE kept (key TEXT PRIMARY KEY, value BLOB NOT NULL);"
    "PRAGMA application_id = " G_STRINGIFY(APPLICATION_ID) "; PRAGMA user_version = " G_STRINGIFY(
        FORMAT) "; COMMIT";

bool fs_journal_fail(const FsJournal *journal, GError **error)
{
    int code = sqlite3_errcode(journal->db), cause = sqlite3_system_errno(journal->db);
    if (code == SQLITE_NOTADB || code == SQLITE_CORRUPT)
        return fs_fail(error, FS_ERROR_STORE, "%s is damaged, or is no agent's state file",
                       journal->path);
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot use %s: %s%s%s", journal->path,
                   sqlite3_errmsg(journal->db), cause ? ": " : "", cause ? g_strerror(cause) : "");
}

sqlite3_stmt *fs_journal_ask(FsJournal *journal, const char *sql, const char *types, ...)
{
    sqlite3_stmt *statement = g_hash_table_lookup(journal->statements, sql);
    if (!statement && sqlite3_prepare_v2(journal->db, sql, -1, &statement, NULL) == SQLITE_OK)
        g_hash_table_insert(journal->statements, (char *)sql, statement);
    va_list arguments;
    va_start(arguments, types);
    for (int place = 1; statement && *types; types++, place++) {
        if (*types == 'i') {
            sqlite3_bind_int64(statement, place, va_arg(arguments, int64_t));
        } else if (*types == 'd') {
            sqlite3_bind_double(statement, place, va_arg(arguments, double));
        } else if (*types == 't') {
            sqlite3_bind_text(statement, place, va_arg(arguments, const char *), -1, SQLITE_STATIC);
        } else {
            const void *data = va_arg(arguments, const void *);
            sqlite3_bind_blob64(statement, place, data ? data : "", va_arg(arguments, size_t),
                                SQLITE_STATIC);
        }
    }
    va_end(arguments);
    return statement;
}

void fs_journal_run(FsJournal *journal, sqlite3_stmt *statement)
{
    if (!journal->failure && (!statement || sqlite3_step(statement) != SQLITE_DONE))
        fs_journal_fail(journal, &journal->failure);
    sqlite3_reset(statement);
}

void fs_journal_begin(FsJournal *journal)
{
    fs_journal_run(journal, fs_journal_ask(journal, "BEGIN IMMEDIATE", ""));
}

void fs_journal_abandon(FsJournal *journal)
{
    sqlite3_exec(journal->db, "ROLLBACK", NULL, NULL, NULL);
    g_clear_error(&journal->failure);
}

bool fs_journal_commit(FsJournal *journal, GError **error)
{
    fs_journal_run(journal, fs_journal_ask(journal, "COMMIT", ""));
    if (!journal->failure)
        return true;
    sqlite3_exec(journal->db, "ROLLBACK", NULL, NULL, NULL);
    g_propagate_error(error, g_steal_pointer(&journal->failure));
    return false;
}

static bool check_format(FsJournal *journal, FsJournalAccess access, GError **error)
{
    sqlite3_stmt *row = fs_journal_ask(journal,
                                       "SELECT *, (SELECT count(*) FROM sqlite_schema) FROM "
                                       "pragma_application_id, pragma_user_version",
                                       "");
    if (!row || sqlite3_step(row) != SQLITE_ROW)
        return fs_journal_fail(journal, error);
    int id = sqlite3_column_int(row, 0), format = sqlite3_column_int(row, 1),
        tables = sqlite3_column_int(row, 2);
    sqlite3_reset(row);
    if (id == 0 && tables == 0 && access >= FS_JOURNAL_OWN)
        return sqlite3_exec(journal->db, schema, NULL, NULL, NULL) == SQLITE_OK ||
               fs_journal_fail(journal, error);
    if (id != APPLICATION_ID)
        return fs_fail(error, FS_ERROR_STORE, "%s is no agent's state file", journal->path);
    return format <= FORMAT ||
           fs_fail(error, FS_ERROR_STORE,
                   "%s is from a newer Forestall; upgrade this one to open it", journal->path);
}

/* SQLite's own locks are of another kind, and do not meet this one. */
static bool take_file(FsJournal *journal, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(journal->path);
    g_mkdir_with_parents(folder, 0750);
    journal->lock = open(journal->path, O_RDWR | O_CREAT | O_CLOEXEC, 0640);
    if (journal->lock < 0)
        return fs_fail(error, FS_ERROR_SYSTEM,
                       "cannot write %s: %s; choose another place with \"state\" in [agent]",
                       journal->path, g_strerror(errno));
    return flock(journal->lock, LOCK_EX | LOCK_NB) == 0 ||
           fs_fail(error, FS_ERROR_BUSY, "another agent is running on %s", journal->path);
}

static void finalize(void *statement)
{
    sqlite3_finalize(statement);
}

FsJournal *fs_journal_open(const char *path, FsJournalAccess access, GError **error)
{
    g_autoptr(FsJournal) journal = g_new(FsJournal, 1);
    *journal = (FsJournal){.path = g_strdup(path),
                           .lock = -1,
                           .statements = g_hash_table_new_full(NULL, NULL, NULL, finalize)};
    if (access >= FS_JOURNAL_OWN && !take_file(journal, error))
        return NULL;
    if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        fs_fail(error, FS_ERROR_INPUT, "there is no %s; its agent makes it when it first runs",
                path);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    if (sqlite3_open_v2(absolute, &journal->db,
                        access == FS_JOURNAL_READ ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE,
                        NULL) != SQLITE_OK) {
        fs_journal_fail(journal, error);
        return NULL;
    }
    sqlite3_busy_timeout(journal->db,
                         access == FS_JOURNAL_CONTROL ? OPERATORS_PATIENCE_MS : PATIENCE_MS);
    /* A reader who may not write the folder needs the side files to stay. */
    sqlite3_file_control(journal->db, NULL, SQLITE_FCNTL_PERSIST_WAL,
                         &(int){access != FS_JOURNAL_READ});
    if (!check_format(journal, access, error))
        return NULL;
    sqlite3_exec(journal->db,
                 access == FS_JOURNAL_SCRATCH ? "PRAGMA synchronous = OFF"
                                              : "PRAGMA synchronous = FULL",
                 NULL, NULL, NULL);
    /* With any limit, the log that stays behind is emptied. */
    sqlite3_exec(journal->db, "PRAGMA journal_size_limit = 8388608", NULL, NULL, NULL);
    return g_steal_pointer(&journal);
}

void fs_journal_close(FsJournal *journal)
{
    if (!journal)
        return;
    g_hash_table_unref(journal->statements);
    sqlite3_close(journal->db);
    if (journal->lock >= 0)
        close(journal->lock);
    g_clear_error(&journal->failure);
    g_free(journal->path);
    g_free(journal);
}
