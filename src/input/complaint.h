/* What is wrong with the input, or was left out of it, and where. */
#pragma once

#include <string.h>

#include "input/input.h"

/* Sets "file:line: cause" and returns false. A line of 0 is left out. */
bool fs_fail_at(GError **error, const char *file, uint64_t line, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* `cause` is a library's message, or NULL if the file just ends. */
bool fs_fail_to_unpack(GError **error, const char *name, const char *cause);

typedef struct {
    char text[256];
} FsExcerpt;

/* The start of a cell, in quotes and safe to print: fs_excerpt(cell, length).text */
FsExcerpt fs_excerpt(const char *text, size_t length);

static inline FsExcerpt fs_quoted(const char *text)
{
    return fs_excerpt(text, strlen(text));
}

/* Counts what was skipped. Thread-safe. */
typedef struct FsTally FsTally;

FsTally *fs_tally_new(void);
void fs_tally_free(FsTally *tally);

/* The example kept is the first of those with the lowest `order`. */
void fs_tally_add(FsTally *tally, const char *what, uint64_t count, uint64_t order,
                  const char *example_format, ...) G_GNUC_PRINTF(5, 6);

bool fs_tally_has(FsTally *tally, const char *what);

/* Of FsSkipped, by name. */
const GArray *fs_tally_list(FsTally *tally);
