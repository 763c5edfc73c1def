#include "report/listing.h"

#include "report/text.h"

enum { GUTTER = 2, WIDEST_COLUMN = 48 };

FsListing fs_listing_new(const char *const *headings)
{
    FsListing listing = {g_strv_length((char **)headings), g_ptr_array_new_with_free_func(g_free)};
    fs_listing_add(&listing, headings);
    return listing;
}

void fs_listing_clear(FsListing *listing)
{
    g_ptr_array_unref(listing->cells);
}

void fs_listing_add(FsListing *listing, const char *const *row)
{
    for (size_t i = 0; i < listing->columns; i++) {
        GString *cell = g_string_new(NULL);
        fs_text_append_printable(cell, row[i]);
        g_ptr_array_add(listing->cells, g_string_free(cell, false));
    }
}

void fs_listing_print(const FsListing *listing, FILE *out)
{
    size_t columns = listing->columns;
    g_autofree size_t *widths = g_new0(size_t, columns);
    for (size_t i = 0; i < listing->cells->len; i++)
        widths[i % columns] =
            MAX(widths[i % columns], MIN(fs_text_width(listing->cells->pdata[i]), WIDEST_COLUMN));
    for (size_t i = 0; i < listing->cells->len; i++) {
        const char *cell = listing->cells->pdata[i];
        if (i % columns == columns - 1)
            fprintf(out, "%s\n", cell);
        else
            fprintf(out, "%s%*s", cell,
                    MAX((int)widths[i % columns] - (int)fs_text_width(cell), 0) + GUTTER, "");
    }
}
