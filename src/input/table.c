#include "input/table.h"

#include <string.h>

#include "input/zone_names.h"

enum { SAMPLE_ROWS = 64, SAMPLE_CELLS = 1 << 20 };

/* Performance logs have the month first in every locale. */
static bool open_times(FsTable *table, const FsHeader *header, GError **error)
{
    const char *name =
        header->names->pdata[header->clock == FS_NO_COLUMN ? header->time : header->clock];
    g_autoptr(GTimeZone) zone = fs_zone_of_column(name, table->reading->zone);
    if (!zone)
        return fs_fail_at(error, table->name, header->line,
                          "the zone in %s has several meanings; give the place with --timezone, "
                          "such as America/Chicago",
                          fs_quoted(name).text);
    FsDateOrder order = table->reading->overrides->date_order;
    if (order == FS_ORDER_UNKNOWN && header->dialect == FS_PERFMON)
        order = FS_MONTH_FIRST;
    table->times = fs_time_column_new(table->name, header->time, header->clock, zone, order);
    return true;
}

static FsDictionary *dictionary_for(const FsLayout *layout, FsRole role)
{
    return fs_layout_count(layout, role) > 0
               ? fs_dictionary_new(layout->with_role[role], layout->header.dialect == FS_EXPORT)
               : NULL;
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

static bool starts_table(const FsHeader *header, const FsOverrides *overrides, const FsRows *rows,
                         size_t row)
{
    FsRows rest = fs_rows_slice(rows, row, rows->count);
    FsCell time = header->time < rows->width ? fs_rows_cell(rows, row, header->time) : (FsCell){0};
    return !(time.length > 0 && g_ascii_isdigit(*time.text)) &&
           fs_header_is_followed(header, overrides, &rest);
}

/* Rows of the wrong width are left for the reading to refuse. */
static FsRows cut_sample(FsSplitter *splitter, FsText *rest, const FsHeader *header,
                         const FsOverrides *overrides)
{
    size_t width = header->names->len, most = CLAMP(SAMPLE_CELLS / width, 1, SAMPLE_ROWS);
    FsRows sample;
    for (int tries = 0;
         tries < SAMPLE_ROWS && fs_splitter_cut(splitter, rest, width, 2, most, &sample, NULL);
         tries++) {
        size_t own = 0;
        while (own < sample.count && !starts_table(header, overrides, &sample, own))
            own++;
        if (sample.width == width)
            return fs_rows_slice(&sample, 0, own);
        if (own < sample.count)
            break;
    }
    return (FsRows){.width = width};
}

FsHeaderStatus fs_table_open(FsText *text, const char *stem, uint64_t order, FsReading *reading,
                             FsTable **opened, GError **error)
{
    FsHeader header;
    FsHeaderStatus status = fs_header_find(text, reading->overrides, &header, error);
    if (status != FS_HEADER_FOUND)
        return status;
    g_autoptr(FsTable) table = g_new(FsTable, 1);
    *table = (FsTable){.name = g_strdup(text->name), .order = order, .reading = reading};
    FsLegends legends = fs_legends_new(reading, table->name, stem, order, g_string_chunk_new(64));
    table->legends = legends;
    g_autoptr(FsSplitter) splitter = fs_splitter_new(header.separator);
    FsText rest = *text;
    FsRows sample = cut_sample(splitter, &rest, &header, reading->overrides);
    FsLayout *layout = &table->layout;
    if (!fs_layout_init(layout, &header, &sample, &legends, error) ||
        !open_times(table, &header, error))
        return FS_HEADER_FAILED;

    table->owners = fs_owners_new(layout);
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
    fs_owners_free(table->owners);
    g_string_chunk_free(table->legends.texts);
    g_clear_pointer(&table->units, g_array_unref);
    g_clear_pointer(&table->shelves, g_array_unref);
    g_free(table->reported);
    g_free(table->name);
    g_free(table);
}

const char *fs_table_key_cell(const FsTable *table, FsNameKind kind, uint32_t key)
{
    const FsColumn *column = table->layout.serving[kind];
    if (kind == FS_NAME_METRIC && column && table->owners)
        return table->owners->metrics->pdata[key];
    return column ? fs_dictionary_cell(table->keys, key, column->index) : "";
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
