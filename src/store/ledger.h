/* How a store lies in one JetStream stream, which has the store's name. JetStream has neither
 * transactions nor old versions, so these make both:
 *
 *   NAME.store.key.HASH  A value, under the XXH3-128 of its key. The header Before has the sequence
 *                        of the version that it replaces. Gone marks a removal, and Was-Gone the
 * version after one. NAME.store.lock      A writer begins, or is still there. With Free, it has
 * given up. NAME.store.log       Part of a commit: the keys that it changed, and the messages that
 * it made needless. Each names the log before it. NAME.store.head      A commit's end: the format,
 * the last log, and the void stretches.
 *
 * One writer at a time adds a chain, from a lock to a head. A reader takes the last head, and sees
 * the values before it but for those in a void stretch, which is a chain that got no head. A
 * sweeper deletes what old logs name, and then those logs. */
#pragma once

#include "jetstream/link.h"
#include "store/entry.h"

#define FS_BEFORE_HEADER "Before"
#define FS_GONE_HEADER "Gone"
#define FS_WAS_GONE_HEADER "Was-Gone"

typedef struct {
    uint64_t sequence; /* 0 if there is none */
    bool is_gone;
} FsVersion;

typedef struct {
    uint64_t first, last;
} FsStretch;

typedef struct {
    FsStretch stretch;
    uint64_t log; /* which has it deleted */
} FsVoid;

typedef struct {
    uint64_t sequence; /* 0 in a new store */
    int format;
    uint64_t last_log;
    GArray *voids;
} FsLedgerHead;

typedef struct {
    uint64_t before;
    GArray *keys;     /* of uint64_t: fs_ledger_digest */
    GArray *needless; /* of FsStretch, the older version of a key first */
} FsLedgerLog;

FsLedgerLog fs_ledger_log_new(void);
void fs_ledger_log_clear(FsLedgerLog *log);
void fs_ledger_head_clear(FsLedgerHead *head);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsLedgerLog, fs_ledger_log_clear)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsLedgerHead, fs_ledger_head_clear)

/* Both are to be released with g_free. */
char *fs_ledger_subject(const FsNats *link, const char *kind);
char *fs_ledger_key_subject(const FsNats *link, const char *key);

uint64_t fs_ledger_digest(const char *subject);

natsMsg *fs_ledger_head_message(const FsNats *link, FsLedgerHead *head);
natsMsg *fs_ledger_log_message(const FsNats *link, FsLedgerLog *log);

/* Replaces `head` with the last one. Refuses a newer format. */
bool fs_ledger_head_read(const FsNats *link, FsLedgerHead *head, GError **error);
bool fs_ledger_log_read(const FsNats *link, natsMsg *message, FsLedgerLog *log, GError **error);

bool fs_ledger_is_void(const FsLedgerHead *head, uint64_t sequence);

/* The version of a key that the head sees. `message` is NULL unless that has a value. */
bool fs_ledger_find(const FsNats *link, const FsLedgerHead *head, const char *subject,
                    FsVersion *found, natsMsg **message, GError **error);

/* Sets the error for one who needs what is swept away, and returns false. */
bool fs_ledger_outdated(const FsNats *link, GError **error);
