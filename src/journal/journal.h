/* An agent's state file: its journal, the readings of its SLOs, and what it keeps over a restart.
 * Times are milliseconds since the epoch. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>

/* Texts may be NULL, and numbers NaN, where they do not apply. */
typedef struct {
    int64_t id, time;
    int64_t ended;    /* or 0 */
    const char *kind; /* violation, prediction, diagnosis, action or notice */
    const char *slo, *target;
    const char *summary;
    const char *outcome, *detail; /* a word, and a sentence on it */

    const char *cause, *basis;
    const char *metrics; /* the causes, strongest first, with commas between */
    double seconds;      /* to the violation as predicted, or to the ceiling */
    double lead;         /* seconds, if the violation came */

    const char *action, *resource;
    double before, after;
    const char *host, *destination;
    const char *evidence; /* "name=value", with commas between */
} FsEntry;

static inline FsEntry fs_entry_new(const char *kind, int64_t time)
{
    return (FsEntry){
        .time = time, .kind = kind, .seconds = NAN, .lead = NAN, .before = NAN, .after = NAN};
}

typedef struct {
    int64_t id;
    const char *name, *unit;
    const char *targets; /* with commas between */
    bool is_upper;
    double bound;
} FsJournalSlo;

typedef struct FsJournal FsJournal;

typedef enum {
    FS_JOURNAL_READ,
    FS_JOURNAL_CONTROL, /* to leave word for its agent */
    FS_JOURNAL_OWN,     /* for the one agent; it is made if need be */
    FS_JOURNAL_SCRATCH, /* the same, for a simulation that need not wait for the disk */
} FsJournalAccess;

/* A file that is damaged, newer or of another kind is refused untouched.
 * For one thread at a time. */
FsJournal *fs_journal_open(const char *path, FsJournalAccess access, GError **error);
void fs_journal_close(FsJournal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsJournal, fs_journal_close)

/* Changes are made between these. A change that fails makes the commit fail, and keep nothing.
 * What is committed is on disk. */
void fs_journal_begin(FsJournal *journal);
bool fs_journal_commit(FsJournal *journal, GError **error);
void fs_journal_abandon(FsJournal *journal);

/* Returns its id. One that has an id already takes the place of that entry. */
int64_t fs_journal_add(FsJournal *journal, const FsEntry *entry);

/* Sets the entry's outcome, detail, end and lead, to those that `change` has. */
void fs_journal_settle(FsJournal *journal, int64_t id, const FsEntry *change);

/* Gives the entries that are "open", "intended" or "running" the outcome "interrupted". */
void fs_journal_interrupt(FsJournal *journal);

/* Returns its id, which stays the same for a name. */
int64_t fs_journal_describe_slo(FsJournal *journal, const FsJournalSlo *slo);
void fs_journal_add_reading(FsJournal *journal, int64_t slo, int64_t time, double value);

/* Of readings older than three days, only the extremes of every five minutes stay. */
void fs_journal_thin(FsJournal *journal, int64_t now);

void fs_journal_put(FsJournal *journal, const char *key, const void *value, size_t size);

/* Sets `value` to NULL if there is no such key. */
bool fs_journal_get(FsJournal *journal, const char *key, GBytes **value, GError **error);

/* NULL if there is no such key, or it cannot be read. Release it with g_free. */
char *fs_journal_get_text(FsJournal *journal, const char *key);

/* What is passed lasts only for the call. */
typedef struct {
    void (*entry)(const FsEntry *entry, void *context);
    void (*slo)(const FsJournalSlo *slo, void *context);
    void (*reading)(int64_t time, double lowest, double highest, void *context);
    void *context;
} FsJournalReader;

/* The highest id, or 0. */
bool fs_journal_last_entry(FsJournal *journal, int64_t *id, GError **error);

/* Of all entries and readings; `from` is above `to` if there are none. */
bool fs_journal_extent(FsJournal *journal, int64_t *from, int64_t *to, GError **error);

/* The last `most` entries that touch the range, oldest first. `target` may be NULL. */
bool fs_journal_read_entries(FsJournal *journal, int64_t from, int64_t to, const char *target,
                             int64_t most, FsJournalReader reader, GError **error);
bool fs_journal_read_slos(FsJournal *journal, FsJournalReader reader, GError **error);

/* In time order, with those in one bucket of that width joined. */
bool fs_journal_read_readings(FsJournal *journal, int64_t slo, int64_t from, int64_t to,
                              int64_t width, FsJournalReader reader, GError **error);
