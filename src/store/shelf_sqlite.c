/* One SQLite file in WAL mode, so that an import and a server can share it. Its application_id
 * marks it as ours, its user_version is the format, and its one table is in SCHEMA. SQLite checks
 * its own structure but not what rows hold, so each row has a CRC-32 of its key and value. */
#include "store/shelf_sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/error.h"

enum { APPLICATION_ID = 0x4653544c /* FSTL */, PATIENCE_MS = 10000, RETRY_MS = 10 };

/* A larger file would take too long to check whole, so its entries are checked as they are read. */
#define MOST_CHECKED_BYTES (INT64_C(1) << 28)

#define SCHEMA                                                                                     \
    "CREATE TABLE IF NOT EXISTS entries "                                                          \
    "(key TEXT PRIMARY KEY, crc INTEGER NOT NULL, value BLOB NOT NULL)"

/* 8 MiB, which keeps the part of the index that an import is working on. */
#define WRITER_CACHE "PRAGMA cache_size = -8192"

enum { GET, PUT, REMOVE, STATEMENTS };

typedef struct {
    FsShelf shelf;
    sqlite3 *db;
    sqlite3_stmt *statements[STATEMENTS];
    pthread_mutex_t lock;
    bool is_new; /* there was no file before */
} Shelf;

static bool fail(const Shelf *shelf, GError **error)
{
    const char *path = shelf->shelf.place;
    int cause = sqlite3_system_errno(shelf->db);
    switch (sqlite3_errcode(shelf->db)) {
    case SQLITE_NOTADB:
        return fs_fail(error, FS_ERROR_STORE,
                       "%s is not a Forestall store, or its start is damaged", path);
    case SQLITE_CORRUPT:
    case SQLITE_ERROR:
        return fs_shelf_damaged(&shelf->shelf, sqlite3_errmsg(shelf->db), error);
    case SQLITE_BUSY:
        return fs_fail(error, FS_ERROR_BUSY, "an import is writing to %s; try again when it ends",
                       path);
    case SQLITE_FULL:
        return fs_fail(error, FS_ERROR_SYSTEM, "the disk of %s is full; nothing was stored", path);
    default:
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot use %s: %s%s%s", path,
                       sqlite3_errmsg(shelf->db), cause ? ": " : "",
                       cause ? g_strerror(cause) : "");
    }
}

static bool execute(Shelf *shelf, const char *sql, GError **error)
{
    return sqlite3_exec(shelf->db, sql, NULL, NULL, NULL) == SQLITE_OK || fail(shelf, error);
}

static int64_t checksum(const char *key, const void *value, size_t size)
{
    uLong crc = crc32_z(0, (const Bytef *)key, strlen(key));
    return (int64_t)(size ? crc32_z(crc, value, size) : crc);
}

/* The row starts with its crc and its value. */
static bool check_row(const Shelf *shelf, sqlite3_stmt *row, const char *key, GError **error)
{
    const void *value = sqlite3_column_blob(row, 1);
    return checksum(key, value, (size_t)sqlite3_column_bytes(row, 1)) ==
               sqlite3_column_int64(row, 0) ||
           fs_shelf_damaged(&shelf->shelf, key, error);
}

static sqlite3_stmt *take_statement(Shelf *shelf, int which, const char *key)
{
    pthread_mutex_lock(&shelf->lock);
    sqlite3_bind_text(shelf->statements[which], 1, key, -1, SQLITE_STATIC);
    return shelf->statements[which];
}

static bool release_statement(Shelf *shelf, sqlite3_stmt *statement, bool done)
{
    sqlite3_reset(statement);
    pthread_mutex_unlock(&shelf->lock);
    return done;
}

static bool get(FsShelf *base, const char *key, GBytes **value, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    sqlite3_stmt *row = take_statement(shelf, GET, key);
    int status = sqlite3_step(row);
    bool done = status == SQLITE_ROW ? check_row(shelf, row, key, error)
                                     : status == SQLITE_DONE || fail(shelf, error);
    *value = done && status == SQLITE_ROW
                 ? g_bytes_new(sqlite3_column_blob(row, 1), (size_t)sqlite3_column_bytes(row, 1))
                 : NULL;
    return release_statement(shelf, row, done);
}

/* After some errors SQLite rolls back by itself, and would then commit each later change alone. */
static bool check_transaction(const Shelf *shelf, GError **error)
{
    return !sqlite3_get_autocommit(shelf->db) ||
           fs_fail(error, FS_ERROR_SYSTEM,
                   "cannot write %s, whose disk may be full; nothing was stored",
                   shelf->shelf.place);
}

static bool change(Shelf *shelf, sqlite3_stmt *statement, GError **error)
{
    bool done = check_transaction(shelf, error) &&
                (sqlite3_step(statement) == SQLITE_DONE || fail(shelf, error));
    return release_statement(shelf, statement, done);
}

static bool put(FsShelf *base, const char *key, const void *value, size_t size, GError **error)
{
    int64_t crc = checksum(key, value, size);
    sqlite3_stmt *statement = take_statement((Shelf *)base, PUT, key);
    sqlite3_bind_int64(statement, 2, crc);
    if (sqlite3_bind_blob64(statement, 3, value, size, SQLITE_STATIC) != SQLITE_OK)
        return release_statement((Shelf *)base, statement, fail((Shelf *)base, error));
    return change((Shelf *)base, statement, error);
}

static bool remove_entry(FsShelf *base, const char *key, GError **error)
{
    return change((Shelf *)base, take_statement((Shelf *)base, REMOVE, key), error);
}

static bool ask(Shelf *shelf, const char *sql, int64_t *answer, GError **error)
{
    sqlite3_stmt *row = NULL;
    bool done = (sqlite3_prepare_v2(shelf->db, sql, -1, &row, NULL) == SQLITE_OK &&
                 sqlite3_step(row) == SQLITE_ROW) ||
                fail(shelf, error);
    if (done)
        *answer = sqlite3_column_int64(row, 0);
    sqlite3_finalize(row);
    return done;
}

/* Another process may have upgraded the file since it was opened. */
static bool begin(FsShelf *base, bool to_write, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    int64_t format = 0;
    if (!execute(shelf, to_write ? WRITER_CACHE "; BEGIN IMMEDIATE" : "BEGIN", error) ||
        !ask(shelf, "PRAGMA user_version", &format, error))
        return false;
    base->format = (int)format;
    return fs_shelf_check_format(base->place, format, error);
}

static bool begin_beside(FsShelf *base, GError **error)
{
    return begin(base, true, error);
}

static bool catch_up(FsShelf *base, GError **error)
{
    return check_transaction((Shelf *)base, error);
}

static bool commit(FsShelf *base, GError **error)
{
    g_autofree char *stamp = g_strdup_printf("PRAGMA user_version = %d", FS_STORE_FORMAT);
    return check_transaction((Shelf *)base, error) &&
           (base->format == FS_STORE_FORMAT || execute((Shelf *)base, stamp, error)) &&
           execute((Shelf *)base, "COMMIT", error);
}

static void abandon(FsShelf *base)
{
    Shelf *shelf = (Shelf *)base;
    if (shelf->db && !sqlite3_get_autocommit(shelf->db))
        execute(shelf, "ROLLBACK", NULL);
}

static char *folder_of(const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    return g_path_get_dirname(real ? real : path);
}

/* SQLite finds its side files by name, so a file that is removed while another process is opening
 * it can ruin the next one of that name. A lock on the folder keeps the two apart. */
static int lock_folder(const char *path, int kind)
{
    g_autofree char *folder = folder_of(path);
    int lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int left = PATIENCE_MS / RETRY_MS;
         lock >= 0 && left > 0 && flock(lock, kind | LOCK_NB) != 0 && errno == EWOULDBLOCK; left--)
        sqlite3_sleep(RETRY_MS);
    return lock;
}

static void unlock_folder(int lock)
{
    if (lock >= 0)
        close(lock);
}

/* Only under the exclusive lock, which is refused while anyone else has the file open. */
static void remove_if_unused(Shelf *shelf)
{
    static const char *const suffixes[] = {"-wal", "-shm", ""};
    int64_t used = true;
    sqlite3_busy_timeout(shelf->db, 0);
    if (execute(shelf, "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE", NULL)) {
        if (ask(shelf, "SELECT count(*) FROM sqlite_schema", &used, NULL) && used)
            ask(shelf, "SELECT EXISTS (SELECT 1 FROM entries)", &used, NULL);
    } else if (sqlite3_errcode(shelf->db) != SQLITE_BUSY) {
        used = shelf->statements[GET] != NULL; /* or else the disk had no room to make it */
    }
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes) && !used; i++) {
        g_autofree char *path = g_strconcat(shelf->shelf.place, suffixes[i], NULL);
        unlink(path);
    }
}

static void close_shelf(FsShelf *base)
{
    Shelf *shelf = (Shelf *)base;
    for (int i = 0; i < STATEMENTS; i++)
        sqlite3_finalize(shelf->statements[i]);
    abandon(base);
    int lock = shelf->is_new ? lock_folder(base->place, LOCK_EX) : -1;
    if (lock >= 0)
        remove_if_unused(shelf);
    sqlite3_close(shelf->db);
    unlock_folder(lock);
    g_free(base->place);
    g_free(shelf);
}

static bool check_whole(Shelf *shelf, GError **error)
{
    int64_t sound = false;
    if (!ask(shelf, "SELECT integrity_check = 'ok' FROM pragma_integrity_check(1)", &sound, error))
        return false;
    if (!sound)
        return fs_shelf_damaged(&shelf->shelf, "SQLite's integrity check", error);
    sqlite3_stmt *row = NULL;
    int status =
        sqlite3_prepare_v2(shelf->db, "SELECT crc, value, key FROM entries", -1, &row, NULL);
    while (sound && (status == SQLITE_OK || status == SQLITE_ROW) &&
           (status = sqlite3_step(row)) == SQLITE_ROW) {
        const char *key = (const char *)sqlite3_column_text(row, 2);
        sound = check_row(shelf, row, key ? key : "", error);
    }
    sound = sound && (status == SQLITE_DONE || fail(shelf, error));
    sqlite3_finalize(row);
    return sound;
}

static bool create(Shelf *shelf, GError **error)
{
    /* If two ask for WAL mode at once, SQLite refuses one without waiting. */
    const char *mode = "PRAGMA page_size = 16384; PRAGMA journal_mode = WAL";
    for (int left = PATIENCE_MS / RETRY_MS;
         left > 0 && sqlite3_exec(shelf->db, mode, NULL, NULL, NULL) == SQLITE_BUSY; left--)
        sqlite3_sleep(RETRY_MS);
    g_autofree char *sql = g_strdup_printf("%s; BEGIN IMMEDIATE; PRAGMA application_id = %d; "
                                           "PRAGMA user_version = %d; " SCHEMA "; COMMIT",
                                           mode, APPLICATION_ID, FS_STORE_FORMAT);
    return execute(shelf, sql, error);
}

static bool check_or_create(Shelf *shelf, FsShelfAccess access, int64_t bytes, GError **error)
{
    const char *path = shelf->shelf.place;
    int64_t application = 0, format = 0, tables = 0;
    if (!execute(shelf, "BEGIN", error) ||
        !ask(shelf, "PRAGMA application_id", &application, error) ||
        !ask(shelf, "PRAGMA user_version", &format, error))
        return false;
    if (application == APPLICATION_ID && !fs_shelf_check_format(path, format, error))
        return false;
    if (!ask(shelf, "SELECT count(*) FROM sqlite_schema", &tables, error) ||
        !execute(shelf, "COMMIT", error))
        return false;
    /* SQLite takes a file of one byte for an empty one. */
    if (application == 0 && format == 0 && tables == 0 && bytes != 1 && access == FS_SHELF_CREATE)
        return create(shelf, error);
    if (application != APPLICATION_ID || format < 1)
        return fs_fail(error, FS_ERROR_STORE, "%s is not a Forestall store", path);
    return access == FS_SHELF_REOPEN || bytes > MOST_CHECKED_BYTES || check_whole(shelf, error);
}

static bool prepare(Shelf *shelf, GError **error)
{
    static const char *const sql[STATEMENTS] = {
        [GET] = "SELECT crc, value FROM entries WHERE key = ?",
        [PUT] = "INSERT OR REPLACE INTO entries VALUES (?, ?, ?)",
        [REMOVE] = "DELETE FROM entries WHERE key = ?",
    };
    for (int i = 0; i < STATEMENTS; i++)
        if (sqlite3_prepare_v2(shelf->db, sql[i], -1, &shelf->statements[i], NULL) != SQLITE_OK)
            return fail(shelf, error);
    return execute(
        shelf,
        "PRAGMA synchronous = FULL; PRAGMA secure_delete = OFF; PRAGMA journal_size_limit = 0",
        error);
}

/* Even a reader makes files beside the store, and without the right to write it would leave them
 * in the owner's way. */
static bool check_path(const char *path, bool is_new, GError **error)
{
    g_autofree char *folder = folder_of(path);
    if (access(is_new ? folder : path, F_OK) != 0)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot open %s: %s", path, g_strerror(errno));
    if (!is_new && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fs_fail(error, FS_ERROR_STORE, "%s is not a file; --db takes the path of one", path);
    return (access(folder, W_OK) == 0 && (is_new || access(path, W_OK) == 0)) ||
           fs_fail(error, FS_ERROR_SYSTEM,
                   "cannot use %s: %s; a store and its folder must be writable, even to be read",
                   path, g_strerror(errno));
}

static bool open_file(Shelf *shelf, FsShelfAccess access, GError **error)
{
    const char *path = shelf->shelf.place;
    struct stat status = {0};
    bool is_new = stat(path, &status) != 0 && errno == ENOENT && access == FS_SHELF_CREATE;
    if (!check_path(path, is_new, error))
        return false;
    /* SQLite gives names such as ":memory:" and "file:x" a meaning, unless they are in a folder. */
    g_autofree char *file = g_strconcat(path[0] == '/' ? "" : "./", path, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (access == FS_SHELF_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(file, &shelf->db, flags, NULL) != SQLITE_OK)
        return fail(shelf, error);
    shelf->is_new = is_new;
    sqlite3_busy_timeout(shelf->db, PATIENCE_MS);
    g_autofree char *log = g_strconcat(path, "-wal", NULL);
    bool had_log = g_file_test(log, G_FILE_TEST_EXISTS);
    if (check_or_create(shelf, access, status.st_size, error) && prepare(shelf, error))
        return true;
    /* Closing would otherwise write that log into a file that was refused. */
    sqlite3_db_config(shelf->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, had_log, NULL);
    return false;
}

FsShelf *fs_sqlite_shelf_open(const char *path, FsShelfAccess access, GError **error)
{
    static const FsShelfOperations operations = {
        begin, get, put, remove_entry, commit, abandon, close_shelf, begin_beside, catch_up};
    Shelf *shelf = g_new(Shelf, 1);
    *shelf =
        (Shelf){{&operations, g_strdup(path), FS_STORE_FORMAT}, .lock = PTHREAD_MUTEX_INITIALIZER};
    g_autoptr(FsShelf) base = &shelf->shelf;
    int lock = access == FS_SHELF_REOPEN ? -1 : lock_folder(path, LOCK_SH);
    bool done = open_file(shelf, access, error);
    unlock_folder(lock);
    return done ? g_steal_pointer(&base) : NULL;
}

bool fs_sqlite_shelf_copy(FsShelf *base, const char *path, GError **error)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL),
                    *draft = g_strconcat(absolute, ".XXXXXX", NULL);
    int file = access(path, F_OK) == 0 ? (errno = EEXIST, -1)
                                       : g_mkstemp_full(draft, O_RDWR | O_CLOEXEC, 0666);
    if (file < 0)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
    sqlite3 *copy = NULL;
    sqlite3_backup *backup = sqlite3_open(draft, &copy) == SQLITE_OK
                                 ? sqlite3_backup_init(copy, "main", ((Shelf *)base)->db, "main")
                                 : NULL;
    int status = backup ? sqlite3_backup_step(backup, -1) : sqlite3_errcode(copy);
    sqlite3_backup_finish(backup);
    sqlite3_close(copy);
    bool done =
        status == SQLITE_DONE
            ? (fsync(file) == 0 &&
               renameat2(AT_FDCWD, draft, AT_FDCWD, path, RENAME_NOREPLACE) == 0) ||
                  fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno))
            : fs_fail(error, FS_ERROR_SYSTEM, "cannot copy to %s: %s", path,
                      sqlite3_errstr(status));
    close(file);
    unlink(draft);
    return done;
}
