/* Rows of text in aligned columns. Cells are made printable. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    size_t columns;
    GPtrArray *cells;
} FsListing;

/* `headings` is NULL-terminated. */
FsListing fs_listing_new(const char *const *headings);
void fs_listing_clear(FsListing *listing);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsListing, fs_listing_clear)

void fs_listing_add(FsListing *listing, const char *const *row);
void fs_listing_print(const FsListing *listing, FILE *out);
