/* Rows that have no readable time, or another width than the header. */
#pragma once

#include "input/layout.h"

/* Set the first four and leave the rest zero. */
typedef struct {
    const FsLayout *layout;
    const FsOverrides *overrides;
    GPtrArray *defaults; /* the text's */
    const char *file;
    bool after_samples;
    GError *unless_last; /* what is wrong with a footer if samples follow it */
    FsSighting comments, captions, events;
    uint64_t footers;
    uint64_t next_header; /* the line where another table starts, once that is met */
} FsOddRows;

/* Passes over the first row if it holds no samples. Otherwise fails, with `fault` if there is one
 * and it knows no better cause. */
bool fs_odd_rows_pass(FsOddRows *odd, const FsRows *row, const GError *fault, GError **error);

/* Call before each run of ordinary rows. */
bool fs_odd_rows_resume(FsOddRows *odd, GError **error);

void fs_odd_rows_clear(FsOddRows *odd);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsOddRows, fs_odd_rows_clear)
