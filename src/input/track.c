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

static const char *key_cell(const FsTable *table, FsNameKind kind, const FsSheet *sheet, size_t row)
{
    const FsColumn *column = table->layout.serving[kind];
    if (!column)
        return "";
    return fs_dictionary_cell(table->keys, ((const FsTag *)sheet->columns[1])[row].key,
                              column->index);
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
static FsTrack *make_track(FsTable *table, const FsGroups *groups, const bool *is_label,
                           const FsSheet *all, size_t row, FsSheet *own)
{
    const FsLayout *layout = &table->layout;
    size_t width = fs_layout_count(layout, FS_ROLE_VALUE), samples = 0;
    FsTrack *track = g_malloc(sizeof *track + width * sizeof *track->series);
    *track = (FsTrack){.count = own->count, .times = g_steal_pointer(&own->columns[0])};
    g_autofree char *labels = fs_groups_spell(groups, table, all, row);
    const char *named = key_cell(table, FS_NAME_METRIC, all, row);
    for (size_t index = 0; index < width; index++) {
        const FsColumn *column = fs_layout_column(layout, FS_ROLE_VALUE, index);
        void **values = &own->columns[table->first_value + index];
        const char *name = *named ? named : column->name;
        g_autofree char *metric = *named && column->is_marks
                                      ? g_strdup_printf("%s{%s %s}", column->name, named, labels)
                                      : join_labels(name, labels);
        if (is_label[index] || !is_wanted(table->reading, metric))
            continue;
        size_t count = table->has_gaps ? count_samples(*values, own->count) : own->count;
        if (count == 0)
            continue;
        samples += count;
        const char *unit =
            column == layout->serving[FS_NAME_VALUE] ? key_cell(table, FS_NAME_UNIT, all, row) : "";
        track->series[track->width++] =
            (FsTrackSeries){g_steal_pointer(&metric), choose_unit(unit, name, column->name),
                            g_steal_pointer(values)};
    }
    table->reading->samples += samples;
    return track;
}

/* As when a long table has a column of row identifiers, or a second time. */
static bool labels_part_all_rows(const FsGroups *groups, const FsSheet *sheet)
{
    enum { CONVINCING_ROWS = 100 };
    const FsTime *times = sheet->columns[0];
    return groups->labels->len > 0 && groups->count == sheet->count &&
           sheet->count >= CONVINCING_ROWS && times[0] != times[sheet->count - 1];
}

bool fs_tracks_from_sheet(FsTable *table, FsSheet *sheet, const char *file, GPtrArray *tracks,
                          GError **error)
{
    if (sheet->count == 0)
        return true;
    g_auto(FsGroups) groups = fs_groups_find(table, sheet);
    if (labels_part_all_rows(&groups, sheet)) {
        g_autofree char *labels = fs_groups_spell(&groups, table, sheet, 0);
        return fs_fail_at(error, file, table->layout.header.line,
                          "labels such as {%s} make each row a series of its own; remove the "
                          "column that changes with every row",
                          labels);
    }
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
            make_track(table, &groups, is_label, sheet, parts ? parts[group].first_row : 0,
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
    }
    return settled;
}
