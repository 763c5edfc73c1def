/* Between a store's settings and the options that score by them. */
#pragma once

#include "pipeline/scan.h"
#include "store/stored.h"

/* Release them with fs_settings_clear. */
FsSettings fs_settings_of(const FsScanOptions *options);

/* Checks that the options score as the settings of the store in that place do. */
bool fs_settings_check(const FsSettings *settings, const FsScanOptions *options, const char *place,
                       GError **error);

/* Sets all that a store's settings decide. The options then point into those, and own their zone.
 */
bool fs_settings_apply(const FsSettings *settings, FsScanOptions *options, GError **error);

/* Checks the options against the store's settings, or gives it those of the options if it is new.
 */
bool fs_settings_agree(FsShelf *shelf, const FsScanOptions *options, GError **error);
