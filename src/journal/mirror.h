/* Keeps a copy of a journal elsewhere, by parcels that each cover a span of time. A parcel may be
 * applied twice. Times are milliseconds. */
#pragma once

#include "journal/journal.h"

/* The entries and readings from that time on, as many as make a fair parcel. With INT64_MAX, only
 * what it takes to ask how far the copy is. `is_all` says whether it reaches the journal's end. */
GBytes *fs_mirror_pack(FsJournal *journal, const char *name, int64_t from, bool *is_all,
                       GError **error);

/* The id of the agent's state file, which can be a file's name; or NULL if it is no parcel. */
char *fs_mirror_owner(GBytes *parcel);

/* `reached` gets the time up to which the copy is whole. */
bool fs_mirror_apply(FsJournal *copy, GBytes *parcel, int64_t *reached, GError **error);

/* The name that a copy's agent gave, or NULL. */
#define FS_KEY_NAME "name"
