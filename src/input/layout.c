#include "input/layout.h"

#include <string.h>

#include "input/legend_sets.h"
#include "input/measure.h"
#include "input/thousands.h"
#include "series/node.h"

enum { CONVINCING_NUMBERS = 8 };

bool fs_metric_is_wanted(const char *const *globs, const char *metric)
{
    return !globs || fs_metric_matches(metric, globs);
}

static bool check_names(const FsHeader *header, const char *file, GError **error)
{
    if (header->names->len > FS_MOST_COLUMNS)
        return fs_fail_at(error, file, header->line,
                          "the table has more than %d columns; split it, or write it as "
                          "timestamp,node,metric,value",
                          FS_MOST_COLUMNS);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint column = 0; column < header->names->len; column++) {
        char *name = header->names->pdata[column];
        if (!g_utf8_validate(name, -1, NULL))
            return fs_fail_at(
                error, file, header->line,
                "the name %s is in an unknown encoding; give --encoding, or save the file as UTF-8",
                fs_excerpt(name, strlen(name)).text);
        if (*name && !g_hash_table_add(seen, name))
            return fs_fail_at(error, file, header->line, "two columns are named %s; rename one",
                              fs_excerpt(name, strlen(name)).text);
    }
    return true;
}

/* "2 warnings" and "1 error" are text, where "900 ms" and "1.2 s" are numbers. */
static bool is_like(FsCell cell, FsMeasure *first)
{
    FsCell number;
    FsMeasure measure;
    if (!fs_measure_read(fs_measure_cut(fs_cell_trim_wide(cell), &number), &measure))
        return false;
    if (first->times == 0)
        *first = measure;
    return g_str_equal(first->base, measure.base);
}

/* A stray word among numbers must stop the run later, not turn the column into text. */
static void look_at_cells(FsColumn *column, const FsRows *sample, size_t position, size_t time)
{
    size_t seen[FS_CELL_KINDS] = {0}, numbers = 0;
    FsNameKind named = column->meaning.kind;
    bool is_named = named != FS_NAME_OTHER;
    bool may_measure = !is_named || named == FS_NAME_VALUE || named == FS_NAME_LABEL_OR_METRIC ||
                       named == FS_NAME_TIME;
    FsMeasure first = {0};
    for (size_t row = 0; row < sample->count; row++) {
        FsCell cell = fs_rows_cell(sample, row, position);
        double value;
        char mark;
        FsCellKind kind = fs_cell_number(cell, &value, &mark);
        if (!fs_cell_has_digit(fs_rows_cell(sample, row, time)) ||
            (cell.length == strlen(column->name) && !memcmp(cell.text, column->name, cell.length)))
            continue; /* units, totals or the header again */
        if (kind == FS_CELL_MEASURED && !(may_measure && is_like(cell, &first)))
            kind = FS_CELL_TEXT;
        seen[kind]++;
        numbers += kind != FS_CELL_MISSING && kind != FS_CELL_TEXT;
        if (!is_named && numbers >= seen[FS_CELL_TEXT] + CONVINCING_NUMBERS)
            break;
        /* mpstat and its like write "all" among the processors' numbers. */
        if (column->meaning.kind == FS_NAME_LABEL_OR_METRIC && cell.length == 3 &&
            g_ascii_strncasecmp(cell.text, "all", 3) == 0)
            column->has_text = true;
    }
    column->has_text |= seen[FS_CELL_TEXT] > numbers;
    column->has_numbers = numbers > 0;
    column->has_units = seen[FS_CELL_MEASURED] > 0;
    column->has_decimals = seen[FS_CELL_DECIMAL] > 0 && seen[FS_CELL_TEXT] == 0;
}

/* A column of fractions named "server" is a measurement, whatever its name. */
static bool can_serve(const FsColumn *column)
{
    FsNameKind kind = column->meaning.kind;
    if (kind == FS_NAME_VALUE ||
        (column->meaning.rank < 0 && kind >= FS_NAME_NODE && kind <= FS_NAME_UNIT))
        return true;
    if (kind == FS_NAME_UNIT || g_ascii_strcasecmp(column->name, "dc") == 0)
        return column->has_text || !column->has_numbers;
    return kind >= FS_NAME_NODE && kind <= FS_NAME_METRIC && !column->has_decimals;
}

static void choose_serving(FsLayout *layout)
{
    const FsColumn **serving = layout->serving;
    for (size_t position = 0; position < layout->width; position++) {
        const FsColumn *column = &layout->columns[position],
                       **best = &serving[column->meaning.kind];
        if (column->role != FS_ROLE_TIME && can_serve(column) &&
            (!*best || column->meaning.rank < (*best)->meaning.rank))
            *best = column;
    }
    if (serving[FS_NAME_VALUE])
        return;
    /* Beside several columns of values, a metric's name can only start theirs. */
    FsColumn *metric = (FsColumn *)serving[FS_NAME_METRIC];
    if (metric && metric->meaning.rank < 0 && !serving[FS_NAME_FAMILY]) {
        metric->meaning.kind = FS_NAME_FAMILY;
        serving[FS_NAME_FAMILY] = metric;
    }
    serving[FS_NAME_METRIC] = serving[FS_NAME_UNIT] = NULL;
}

static FsRole choose_role(const FsLayout *layout, const FsColumn *column)
{
    FsNameKind kind = column->meaning.kind;
    bool is_long = fs_layout_is_long(layout);
    if (kind == FS_NAME_IGNORED)
        return FS_ROLE_NONE;
    if (!*column->name)
        return FS_ROLE_UNNAMED;
    if (column->is_marks)
        return FS_ROLE_VALUE;
    if (layout->serving[kind] == column)
        return kind == FS_NAME_VALUE    ? FS_ROLE_VALUE
               : kind >= FS_NAME_METRIC ? FS_ROLE_KEY
                                        : FS_ROLE_NODE;
    if (kind == FS_NAME_TIME && (column->has_text || is_long))
        return FS_ROLE_NONE;
    if (kind == FS_NAME_REMARK && column->meaning.rank < 0)
        return FS_ROLE_NOTE;
    /* Whatever else InfluxDB has beside a value is a tag. */
    if ((kind == FS_NAME_LABEL && column->meaning.rank < 0) ||
        (is_long && layout->header.dialect == FS_FLUX &&
         !(column->has_decimals && !column->has_text)))
        return FS_ROLE_KEY;
    if (column->has_decimals && !column->has_text)
        return is_long ? FS_ROLE_NOTE : FS_ROLE_VALUE;
    if (kind == FS_NAME_LABEL || (kind == FS_NAME_LABEL_OR_METRIC && (is_long || column->has_text)))
        return FS_ROLE_KEY;
    if (is_long)
        return kind != FS_NAME_REMARK &&
                       (column->has_text || column->has_units || !column->has_numbers)
                   ? FS_ROLE_KEY
                   : FS_ROLE_NOTE;
    return column->has_text ? FS_ROLE_NOTE : FS_ROLE_VALUE;
}

/* Saves reading them. Where labels may complete a name, the choice has to wait for those. */
static void drop_unwanted(FsLayout *layout, const char *const *metrics)
{
    for (const char *const *glob = metrics; *glob; glob++)
        if (strchr(*glob, '{'))
            return;
    for (size_t position = 0; position < layout->width; position++)
        if (layout->columns[position].role == FS_ROLE_KEY ||
            layout->columns[position].role == FS_ROLE_NOTE)
            return;
    for (FsColumn *column = layout->columns; column < layout->columns + layout->width; column++)
        if (column->role == FS_ROLE_VALUE && column->meaning.kind != FS_NAME_LABEL_OR_METRIC &&
            !column->is_marks && !fs_metric_is_wanted(metrics, column->series.metric))
            column->role = FS_ROLE_NONE;
}

/* 45292.0417 is a spreadsheet's count of days, and would pass for seconds. */
static bool counts_days(const FsLayout *layout, const FsRows *sample)
{
    bool is_likely = g_ascii_strcasecmp(layout->columns[layout->header.time].name, "date") == 0;
    for (size_t row = 0; row < sample->count; row++) {
        FsCell cell = fs_rows_cell(sample, row, layout->header.time);
        double days;
        char mark;
        fs_cell_number(cell, &days, &mark);
        if (!(days > 30000 && days < 60000))
            return false;
        is_likely |= cell.length >= sizeof "45292.0417" - 1;
    }
    return is_likely && sample->count > 0;
}

static void note_overrides(const FsReading *reading, FsCell name)
{
    for (FsColumnOption option = 0; option < FS_COLUMN_OPTIONS; option++)
        for (char **typed = reading->overrides->columns[option]; typed && *typed; typed++)
            if (fs_name_is(name, *typed))
                fs_tally_add(reading->applied, *typed, 1, 0, "%s", *typed);
}

static void look_at_column(FsLayout *layout, size_t position, const FsRows *sample,
                           const FsReading *reading)
{
    const FsHeader *header = &layout->header;
    const char *name = header->names->pdata[position];
    FsCell cell = {name, strlen(name)};
    FsColumn *column = &layout->columns[position];
    *column =
        (FsColumn){name, {"", "", "", name}, .meaning = fs_name_meaning(cell, reading->overrides)};
    if (column->meaning.rank == FS_RANK_CHOSEN)
        note_overrides(reading, cell);
    else
        column->meaning =
            fs_dialect_meaning(header->dialect, header->names, position, column->meaning);
    if (position == header->time || position == header->clock) {
        column->role = FS_ROLE_TIME;
    } else if (reading->marks && g_ascii_strcasecmp(name, reading->marks) == 0) {
        column->meaning = (FsNameMeaning){0};
        column->has_numbers = column->is_marks = true;
    } else {
        look_at_cells(column, sample, position, header->time);
    }
    if (*name || column->role == FS_ROLE_TIME)
        layout->needed = position + 1;
}

static bool cells_hold_nodes(const FsRows *sample, size_t position, const FsLegends *legends)
{
    for (size_t row = 0; row < sample->count; row++) {
        FsCell cell = fs_rows_cell(sample, row, position);
        if (*fs_legend_read(legends, fs_legends_keep(legends, cell.text, cell.length)).node)
            return true;
    }
    return legends->reading->overrides->legend;
}

/* Only where no column names or places the node, and no marks are for the table as a whole. */
static bool find_nodes_in_names(FsLayout *layout, const FsRows *sample, const FsLegends *legends)
{
    const FsColumn *metric = layout->serving[FS_NAME_METRIC];
    g_autofree FsSeriesName *names = g_new(FsSeriesName, layout->width);
    size_t count = 0;
    for (FsColumn *column = layout->columns; column < layout->columns + layout->width; column++) {
        if (column->role == FS_ROLE_NODE || (column->is_marks && !metric))
            return false;
        if (column->role == FS_ROLE_VALUE)
            names[count++] = column->series;
    }
    if (layout->serving[FS_NAME_FAMILY])
        return false;
    if (metric)
        return cells_hold_nodes(sample, (size_t)(metric - layout->columns), legends);
    bool has_nodes = fs_legends_read_all(legends, names, count);
    for (FsColumn *column = layout->columns + layout->width; column-- > layout->columns;)
        if (column->role == FS_ROLE_VALUE)
            column->series = names[--count];
    return has_nodes;
}

bool fs_layout_init(FsLayout *layout, const FsHeader *header, const FsRows *sample,
                    const FsLegends *legends, GError **error)
{
    const FsReading *reading = legends->reading;
    const char *file = legends->file;
    *layout = (FsLayout){.header = *header, .width = header->names->len};
    if (!check_names(header, file, error))
        return false;
    layout->columns = g_new0(FsColumn, layout->width);
    for (size_t position = 0; position < layout->width; position++)
        look_at_column(layout, position, sample, reading);
    if (counts_days(layout, sample))
        return fs_fail_at(error, file, fs_rows_line(sample, 0),
                          "the times look like a spreadsheet's day numbers; format the column as "
                          "2024-03-04 10:30:00 and save it again");
    choose_serving(layout);
    /* A tool's file may have a section of text among its others. */
    bool has_values = header->dialect == FS_INTERVALS || header->dialect == FS_FLUX;
    for (FsColumn *column = layout->columns; column < layout->columns + layout->width; column++) {
        if (column->role != FS_ROLE_TIME)
            column->role = choose_role(layout, column);
        has_values |= column->role == FS_ROLE_VALUE;
        /* Text in it is to be refused, not skipped. */
        column->has_numbers |= column == layout->serving[FS_NAME_VALUE] && column->has_text;
    }
    if (!has_values)
        return fs_fail_at(error, file, header->line,
                          "no named column holds numbers; export values, and not text");
    layout->names_hold_nodes = find_nodes_in_names(layout, sample, legends);
    if (reading->metrics)
        drop_unwanted(layout, (const char *const *)reading->metrics);
    for (FsRole role = 0; role < FS_ROLES; role++)
        layout->with_role[role] = g_array_new(false, false, sizeof(size_t));
    for (size_t position = 0; position < layout->width; position++) {
        FsColumn *column = &layout->columns[position];
        column->index = fs_layout_count(layout, column->role);
        g_array_append_val(layout->with_role[column->role], position);
    }
    char decimal = reading->overrides->decimal;
    layout->grouping =
        decimal ? fs_other_mark(decimal)
        : header->dialect == FS_FLUX
            ? 0
            : fs_numbers_grouping(sample, layout->with_role[FS_ROLE_VALUE], header->separator);
    return true;
}

void fs_layout_clear(FsLayout *layout)
{
    g_clear_pointer(&layout->header.names, g_ptr_array_unref);
    g_clear_pointer(&layout->columns, g_free);
    for (FsRole role = 0; role < FS_ROLES; role++)
        g_clear_pointer(&layout->with_role[role], g_array_unref);
}
