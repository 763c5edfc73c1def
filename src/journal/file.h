/* The SQLite file behind a journal. Only this folder looks inside. */
#pragma once

#include <sqlite3.h>

#include "journal/journal.h"

struct FsJournal {
    char *path;
    sqlite3 *db;
    int lock;
    GHashTable *statements; /* by their text's address */
    GError *failure;        /* the first since `begin` */
};

/* A statement with its parameters bound, or NULL. Each letter of `types` stands for an argument: i
 * for an int64_t, d for a double, t for a text, and b for a pointer and a size. */
sqlite3_stmt *fs_journal_ask(FsJournal *journal, const char *sql, const char *types, ...);

/* Runs a change to its end. */
void fs_journal_run(FsJournal *journal, sqlite3_stmt *statement);

/* Sets the error from SQLite's, and returns false. */
bool fs_journal_fail(const FsJournal *journal, GError **error);
