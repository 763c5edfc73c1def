/* Users' text stays text, wherever it is written. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { FS_COUNT_TEXT_SIZE = 27 };

/* Writes 1,234,567 and returns `text`. */
char *fs_text_count(uint64_t count, char text[FS_COUNT_TEXT_SIZE]);

/* Appends it with a mark in place of anything that a terminal would act on. */
void fs_text_append_printable(GString *out, const char *text);

/* Both append a CSV cell, with an apostrophe before a formula. The first makes control characters
 * spaces, and the second reads back as the same text. */
void fs_text_append_cell(GString *out, const char *cell);
void fs_text_append_exact_cell(GString *out, const char *cell);

/* The columns that printable text takes on a terminal. */
size_t fs_text_width(const char *text);

/* A copy in valid UTF-8, with a space for each control character. Release it with g_free. */
char *fs_text_without_controls(const char *text);

/* A copy for searching in any letter case. Release it with g_free. */
char *fs_text_folded(const char *text);
