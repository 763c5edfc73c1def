/* Users' text stays text, wherever it is written. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { FS_COUNT_TEXT_SIZE = 27 };

/* Writes 1,234,567 and returns `text`. */
char *fs_text_count(uint64_t count, char text[FS_COUNT_TEXT_SIZE]);

/* Appends it with a mark in place of anything that a terminal would act on. */
void fs_text_append_printable(GString *out, const char *text);

/* Appends a CSV cell. One that a spreadsheet would run as a formula gets a leading apostrophe. */
void fs_text_append_cell(GString *out, const char *cell);

/* Appends a CSV cell that reads back as the same text, whatever that is. */
void fs_text_append_exact_cell(GString *out, const char *cell);

/* The columns that printable text takes on a terminal. */
size_t fs_text_width(const char *text);

/* A copy in valid UTF-8, with a space for each control character. Release it with g_free. */
char *fs_text_without_controls(const char *text);

/* A copy for searching in any letter case. Release it with g_free. */
char *fs_text_folded(const char *text);
