/* The right to add to a ledger. Its holder adds a message every few seconds, and one that has not
 * for longer is displaced. Thread-safe. */
#pragma once

#include "jetstream/chain.h"
#include "store/ledger.h"

typedef struct FsLedgerLock FsLedgerLock;

/* Waits for a writer that is at work, for the address's patience. Sets `head` to the last one. */
FsLedgerLock *fs_ledger_lock(const FsNats *link, FsLedgerHead *head, GError **error);

/* Adds a version of a key, or with `value` NULL its removal. `committed` is the one that the head
 * sees. `own` is the last under this lock, and becomes the new one. */
bool fs_ledger_write(FsLedgerLock *lock, const char *subject, GBytes *value, FsVersion committed,
                     FsVersion *own, GError **error);

/* What was written can then be read. */
bool fs_ledger_flush(FsLedgerLock *lock, GError **error);

/* Both free the lock. `head` is the one that it was taken at. */
bool fs_ledger_commit(FsLedgerLock *lock, FsLedgerHead *head, GError **error);
void fs_ledger_abandon(FsLedgerLock *lock);
