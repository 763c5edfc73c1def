#pragma once

#include "jetstream/link.h"

/* Deletes what a ledger has not needed for the address's grace, until that monotonic time. */
bool fs_ledger_sweep(const FsNats *link, int64_t until, GError **error);
