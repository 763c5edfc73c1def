/* An agent's journal, for the command line and the workbench. */
#pragma once

#include "journal/journal.h"
#include "report/json_writer.h"

typedef struct {
    int64_t from, to;   /* milliseconds; INT64_MIN and INT64_MAX for all that there is */
    const char *target; /* or NULL */
    int64_t most;       /* entries: the latest */
    int64_t points;     /* of each SLO's readings; 0 for none */
    int64_t now;        /* to tell whether its agent still runs */
} FsJournalQuery;

/* Into an object that is open. */
bool fs_journal_json(FsJournal *journal, FsJournalQuery query, yajl_gen json, GError **error);
bool fs_journal_table(FsJournal *journal, FsJournalQuery query, FILE *out, GError **error);
