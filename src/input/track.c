#include "input/track.h"

#include <math.h>
#include <string.h>

#include "input/labels.h"

void fs_track_free(void *data)
{
    FsTrack *track = data;
    for (size_t i = 0; i < track->width; i++) {
        g_free(track->series[i].metric);
        g_free(track->series[i].unit);
        g_free(track->series[i].values);
    }
    g_free(track->times);
    g_free(track);
}

bool fs_fail_for_series(GError **error, const char *file)
{
    return fs_fail_at(error, file, 0,
                      "a node has more than %d series; give --node-column for the column that "
                      "names machines, or --ignore-column for one that changes with every row",
                      FS_MOST_SERIES);
}

FsTrack *fs_track_of_series(FsSheet *sheet, const char *metric, const char *unit, const char *file)
{
    FsTrack *track = g_malloc(sizeof *track + sizeof *track->series);
    *track = (FsTrack){.file = file,
                       .count = sheet->count,
                       .times = g_steal_pointer(&sheet->columns[0]),
                       .width = 1};
    track->series[0] =
        (FsTrackSeries){g_strdup(metric), g_strdup(unit), g_steal_pointer(&sheet->columns[1])};
    return track;
}

typedef struct {
    size_t first_row;
    FsSheet sheet;
} Group;

/* Deals out the times and values. The tags stay behind. */
static Group *split(FsSheet *sheet, size_t first_value, const FsGroups *groups)
{
    Group *parts = g_new0(Group, groups->count);
    for (size_t row = sheet->count; row-- > 0;) {
        parts[groups->of_row[row]].first_row = row;
        parts[groups->of_row[row]].sheet.count++;
    }
    g_autofree char **ends = g_new(char *, groups->count);
    for (size_t group = 0; group < groups->count; group++) {
        parts[group].sheet.width = sheet->width;
        parts[group].sheet.columns = g_new0(void *, sheet->width);
    }
    for (size_t column = 0; column < sheet->width; column = MAX(column + 1, first_value)) {
        for (size_t group = 0; group < groups->count; group++)
            ends[group] = parts[group].sheet.columns[column] =
                g_malloc_n(parts[group].sheet.count, FS_SHEET_CELL);
        const char *cells = sheet->columns[column];
        const uint32_t *of_row = groups->of_row;
        for (size_t row = 0, count = sheet->count; row < count; row++) {
            char *end = ends[of_row[row]];
            ends[of_row[row]] = end + FS_SHEET_CELL;
            memcpy(end, cells + row * FS_SHEET_CELL, FS_SHEET_CELL);
        }
    }
    return parts;
}

/* A name that has labels of its own gets the others after them. */
static char *join_labels(const char *name, const char *labels)
{
    if (!*labels)
        return g_strdup(name);
    if (g_str_has_suffix(name, "\"}"))
        return g_strdup_printf("%.*s,%s}", (int)strlen(name) - 1, name, labels);
    return g_strdup_printf("%s{%s}", name, labels);
}

/* Without its labels. */
static char *name_of(const FsTable *table, const FsColumn *column, uint32_t key)
{
    const char *family = fs_table_key_cell(table, FS_NAME_FAMILY, key);
    const char *own = fs_layout_is_long(&table->layout)
                          ? fs_table_key_cell(table, FS_NAME_METRIC, key)
                          : column->series.metric;
    if (!*family && !*own)
        return g_strdup(column->name);
    return g_strconcat(family, *family && *own ? "." : "", own, NULL);
}

/* The unit that the cells of a series gave it, or "". */
static const char *unit_of_cells(const FsTable *table, uint32_t key, size_t index,
                                 const char *metric)
{
    if (!table->units)
        return "";
    const FsSeriesUnit *unit =
        &g_array_index(table->units, FsSeriesUnit, fs_table_unit(table, key, index));
    if (unit->is_stated)
        return "";
    if (unit->has_scaled && *unit->target.base)
        fs_tally_add(table->reading->remarks, "units", 1, table->order + index,
                     "%s: values with units are converted, those of %s to %s.", table->name,
                     fs_quoted(metric).text, unit->target.base);
    return unit->target.base;
}

static char *choose_unit(const char *stated, const char *metric, const char *column)
{
    FsCell unit = {stated, strlen(stated)};
    if (unit.length == 0)
        unit = fs_name_unit((FsCell){metric, strlen(metric)});
    if (unit.length == 0)
        unit = fs_name_unit((FsCell){column, strlen(column)});
    return g_strndup(unit.text, unit.length);
}

static size_t count_samples(const double *values, size_t count)
{
    size_t samples = 0;
    for (size_t row = 0; row < count; row++)
        samples += !isnan(values[row]);
    return samples;
}

static bool is_wanted(const FsReading *reading, const char *metric)
{
    return fs_metric_is_wanted((const char *const *)reading->metrics, metric) ||
           (reading->marks && fs_metric_is_named(metric, reading->marks));
}

/* `all` holds the group's first row at `row`, and `own` its columns. They may be one sheet. */
static FsTrack *make_track(FsTable *table, const GArray *owned, const FsGroups *groups,
                           const bool *is_label, const FsSheet *all, size_t row, FsSheet *own)
{
    const FsLayout *layout = &table->layout;
    size_t width = own->width - table->first_value, samples = 0;
    FsTrack *track = g_malloc(sizeof *track + width * sizeof *track->series);
    *track = (FsTrack){.count = own->count, .times = g_steal_pointer(&own->columns[0])};
    g_autofree char *labels = fs_groups_spell(groups, table, all, row);
    uint32_t key = table->keys ? ((const FsTag *)all->columns[1])[row].key : 0;
    for (size_t i = 0; i < width; i++) {
        size_t index = owned ? g_array_index(owned, size_t, i) : i;
        const FsColumn *column = fs_layout_column(layout, FS_ROLE_VALUE, index);
        void **values = &own->columns[table->first_value + i];
        g_autofree char *name = name_of(table, column, key);
        g_autofree char *metric = fs_layout_is_long(layout) && column->is_marks
                                      ? g_strdup_printf("%s{%s %s}", column->name, name, labels)
                                      : join_labels(name, labels);
        if (is_label[i] || !is_wanted(table->reading, metric))
            continue;
        size_t count = table->has_gaps ? count_samples(*values, own->count) : own->count;
        if (count == 0)
            continue;
        samples += count;
        const char *unit = column == layout->serving[FS_NAME_VALUE]
                               ? fs_table_key_cell(table, FS_NAME_UNIT, key)
                               : "";
        const char *converted = column->is_marks ? "" : unit_of_cells(table, key, index, name);
        unit = *converted ? converted : unit;
        track->series[track->width++] = (FsTrackSeries){
            g_steal_pointer(&metric), choose_unit(unit, name, column->series.metric),
            g_steal_pointer(values)};
    }
    table->reading->samples += samples;
    return track;
}

static void remark_on_clocks(const FsTable *table, const FsTrack *track)
{
    FsTime when;
    char text[FS_TIME_TEXT_SIZE];
    if (fs_time_column_turns_back(table->times, track->times, track->count, &when))
        fs_tally_add(table->reading->remarks, "clocks", 1, table->order,
                     "%s: the times go back an hour at %.19s, as local clocks do. Give their "
                     "--timezone to keep both passes.",
                     table->name, fs_time_format(fs_time_seconds(when), text));
}

/* As when a long table has a column of row identifiers, or a second time. */
static bool labels_part_all_rows(const FsGroups *groups, const FsSheet *sheet)
{
    enum { CONVINCING_ROWS = 100 };
    const FsTime *times = sheet->columns[0];
    return groups->labels->len > 0 && groups->count == sheet->count &&
           sheet->count >= CONVINCING_ROWS && times[0] != times[sheet->count - 1];
}

bool fs_tracks_from_sheet(FsTable *table, FsSheet *sheet, const GArray *values, const char *file,
                          GPtrArray *tracks, GError **error)
{
    if (sheet->count == 0)
        return true;
    g_auto(FsGroups) groups = fs_groups_find(table, sheet);
    if (labels_part_all_rows(&groups, sheet)) {
        g_autofree char *labels = fs_groups_spell(&groups, table, sheet, 0);
        return fs_fail_at(
            error, file, table->layout.header.line,
            "labels such as {%s} make each row a series of its own; give --ignore-column for the "
            "one that changes with every row",
            labels);
    }
    if (groups.count > FS_MOST_SERIES)
        return fs_fail_for_series(error, file);
    g_autofree bool *is_label = g_new0(bool, sheet->width);
    for (guint i = 0; i < groups.labels->len; i++) {
        const FsColumn *column = groups.labels->pdata[i];
        if (column->role == FS_ROLE_VALUE)
            is_label[column->index] = true;
    }
    g_autofree Group *parts = groups.of_row ? split(sheet, table->first_value, &groups) : NULL;
    bool settled = true;
    for (size_t group = 0; group < groups.count; group++) {
        FsTrack *track =
            make_track(table, values, &groups, is_label, sheet, parts ? parts[group].first_row : 0,
                       parts ? &parts[group].sheet : sheet);
        if (parts)
            fs_sheet_clear(&parts[group].sheet);
        if (track->width == 0) {
            fs_track_free(track);
            continue;
        }
        track->file = file;
        g_ptr_array_add(tracks, track);
        settled = settled && fs_time_column_settle(table->times, track->times, track->count, error);
        remark_on_clocks(table, track);
    }
    return settled;
}
