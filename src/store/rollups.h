/* Profiles and cluster bands on the shelf. With these, no view of a long history reads samples. */
#pragma once

#include "fleet/bands.h"
#include "store/shelf.h"

/* Writes the record's means and alarms, and its detail. */
bool fs_profile_write(FsShelf *shelf, const FsNodeRecord *record, GError **error);

bool fs_profile_remove(FsShelf *shelf, const FsNodeRecord *record, GError **error);

/* Fills in the profile of a record made by fs_record_like from the stored one with `wanted`. */
bool fs_profile_read(FsShelf *shelf, const FsNodeRecord *stored, const uint32_t *wanted,
                     bool with_detail, FsNodeRecord *record, GError **error);

bool fs_bands_write(FsShelf *shelf, const FsNodeRecord *member, const FsBands *bands,
                    GError **error);

bool fs_bands_remove(FsShelf *shelf, const char *datacenter, const char *cluster, GError **error);

/* Those of the member's cluster, for the metrics of that record. */
FsBands *fs_bands_read(FsShelf *shelf, const FsNodeRecord *member, GError **error);
