#include "input/table.h"

#include <string.h>

enum { SAMPLE_ROWS = 64, SAMPLE_CELLS = 1 << 20 };

/* "Time (UTC)" overrides the option. GLib would take any word with a digit for a POSIX rule. */
static GTimeZone *choose_zone(const FsHeader *header, GTimeZone *usual)
{
    const char *name =
        header->names->pdata[header->clock == FS_NO_COLUMN ? header->time : header->clock];
    g_autofree char *lower = g_ascii_strdown(name, -1);
    FsCell unit = fs_name_unit((FsCell){name, strlen(name)});
    g_autofree char *stated = g_strndup(unit.text, unit.length);
    if (g_str_has_suffix(lower, "utc") || g_str_has_prefix(lower, "utc") ||
        g_ascii_strcasecmp(stated, "utc") == 0)
        return g_time_zone_new_utc();
    bool has_offset = g_str_has_prefix(stated, "UTC") || g_str_has_prefix(stated, "GMT");
    const char *identifier = has_offset && stated[3] ? stated + 3 : stated;
    GTimeZone *zone = NULL;
    if (has_offset || (g_ascii_isupper(*stated) && !strpbrk(stated, ".0123456789")))
        zone = g_time_zone_new_identifier(identifier);
    return zone ? zone : g_time_zone_ref(usual);
}

static FsDictionary *dictionary_for(const FsLayout *layout, FsRole role)
{
    return fs_layout_count(layout, role) > 0 ? fs_dictionary_new(layout->with_role[role]) : NULL;
}

static size_t count_keys(const FsLayout *layout, const FsRows *sample)
{
    uint32_t ids[SAMPLE_ROWS];
    FsDictionary *keys = dictionary_for(layout, FS_ROLE_KEY);
    if (!keys)
        return 1;
    fs_dictionary_read(keys, sample, ids);
    size_t count = fs_dictionary_count(keys);
    fs_dictionary_free(keys);
    return MAX(count, 1);
}

/* Rows of the wrong width are left for the reading to refuse. */
static FsRows cut_sample(FsSplitter *splitter, FsText *rest, size_t width)
{
    size_t most = CLAMP(SAMPLE_CELLS / width, 1, SAMPLE_ROWS);
    FsRows sample;
    for (int tries = 0; tries < SAMPLE_ROWS; tries++)
        if (fs_splitter_cut(splitter, rest, width, 2, most, &sample, NULL) && sample.width == width)
            return sample;
    return (FsRows){.width = width};
}

FsHeaderStatus fs_table_open(FsText *text, uint64_t order, FsReading *reading, FsTable **opened,
                             GError **error)
{
    FsHeader header;
    FsHeaderStatus status = fs_header_find(text, &header, error);
    if (status != FS_HEADER_FOUND)
        return status;
    g_autoptr(FsTable) table = g_new(FsTable, 1);
    *table = (FsTable){.name = g_strdup(text->name), .order = order, .reading = reading};
    g_autoptr(FsSplitter) splitter = fs_splitter_new(header.separator);
    FsText rest = *text;
    FsRows sample = cut_sample(splitter, &rest, header.names->len);
    FsLayout *layout = &table->layout;
    if (!fs_layout_init(layout, &header, &sample, (const char *const *)reading->metrics,
                        reading->marks, table->name, error))
        return FS_HEADER_FAILED;

    g_autoptr(GTimeZone) zone = choose_zone(&header, reading->zone);
    table->times = fs_time_column_new(table->name, header.time, header.clock, zone);
    table->nodes = dictionary_for(layout, FS_ROLE_NODE);
    table->keys = dictionary_for(layout, FS_ROLE_KEY);
    table->notes = dictionary_for(layout, FS_ROLE_NOTE);
    table->first_value = table->keys || table->notes ? 2 : 1;
    table->reported = g_new0(atomic_bool, layout->width);
    table->row_size = MAX((text->length - rest.length) / MAX(sample.count, 1), layout->width);
    table->keys_seen = count_keys(layout, &sample);
    *opened = g_steal_pointer(&table);
    return FS_HEADER_FOUND;
}

void fs_table_free(FsTable *table)
{
    if (!table)
        return;
    fs_dictionary_free(table->nodes);
    fs_dictionary_free(table->keys);
    fs_dictionary_free(table->notes);
    fs_time_column_free(table->times);
    fs_layout_clear(&table->layout);
    g_clear_pointer(&table->shelves, g_array_unref);
    g_free(table->reported);
    g_free(table->name);
    g_free(table);
}

void fs_table_skip_column(FsTable *table, const FsColumn *column)
{
    size_t position = (size_t)(column - table->layout.columns);
    if (atomic_exchange(&table->reported[position], true))
        return;
    FsTally *skipped = table->reading->skipped;
    uint64_t order = table->order + position;
    if (!*column->name)
        fs_tally_add(skipped, "columns without a name", 1, order, "%s: column %zu", table->name,
                     position + 1);
    else
        fs_tally_add(skipped,
                     column->has_text      ? "text columns"
                     : column->has_numbers ? "columns beside a long table's value"
                                           : "empty columns",
                     1, order, "%s: %s", table->name,
                     fs_excerpt(column->name, strlen(column->name)).text);
}
