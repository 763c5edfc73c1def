#include "input/description.h"

enum { MOST_LISTED = 8 };

typedef enum { METRICS, LABELS, NOTES, LEFT_OUT, GROUPS, ELSEWHERE = GROUPS } Group;

static Group group_of(const FsLayout *layout, const FsColumn *column)
{
    if (column->role == FS_ROLE_TIME || layout->serving[column->meaning.kind] == column ||
        !*column->name)
        return column->role == FS_ROLE_VALUE && !fs_layout_is_long(layout) ? METRICS : ELSEWHERE;
    return column->role == FS_ROLE_KEY                            ? LABELS
           : column->role == FS_ROLE_NOTE                         ? NOTES
           : column->role == FS_ROLE_VALUE && column->has_numbers ? METRICS
                                                                  : LEFT_OUT;
}

static void list_columns(GString *out, const FsLayout *layout, Group group)
{
    static const char *const headings[GROUPS] = {"Metrics", "Labels", "Labels or notes",
                                                 "Left out"};
    size_t count = 0;
    for (const FsColumn *column = layout->columns; column < layout->columns + layout->width;
         column++) {
        if (group_of(layout, column) != group || count++ >= MOST_LISTED)
            continue;
        if (count == 1)
            g_string_append_printf(out, "%s\t", headings[group]);
        g_string_append_printf(out, "%s%s", count > 1 ? ", " : "", fs_quoted(column->name).text);
    }
    if (count > MOST_LISTED)
        g_string_append_printf(out, " and %zu more", count - MOST_LISTED);
    if (count > 0)
        g_string_append_c(out, '\n');
}

static void tell_format(GString *out, const FsHeader *header, const FsText *text)
{
    static const char *const dialects[] = {[FS_PLAIN] = "a table",
                                           [FS_INTERVALS] = "sadf or pmrep",
                                           [FS_FLUX] = "InfluxDB's CSV",
                                           [FS_PERFMON] = "a performance log",
                                           [FS_EXPORT] = "a table"};
    g_string_append_printf(
        out, "Format\t%s in %s, separated by %s\n", dialects[header->dialect], text->encoding,
        header->separator == '\t' ? "tabs" : fs_excerpt(&header->separator, 1).text);
}

static void tell_serving(GString *out, const FsLayout *layout, FsNameKind kind, const char *heading)
{
    if (layout->serving[kind])
        g_string_append_printf(out, "%s\t%s\n", heading,
                               fs_quoted(layout->serving[kind]->name).text);
}

void fs_table_describe(const FsTable *table, const FsText *text, const FsNumbers *numbers)
{
    const FsLayout *layout = &table->layout;
    const FsHeader *header = &layout->header;
    if (!table->reading->shapes)
        return;
    g_autoptr(GString) out = g_string_new(NULL);
    tell_format(out, header, text);
    g_string_append_printf(out, "Time\t%s", fs_quoted(layout->columns[header->time].name).text);
    if (header->clock != FS_NO_COLUMN)
        g_string_append_printf(out, " and %s", fs_quoted(layout->columns[header->clock].name).text);
    fs_time_column_describe(table->times, out);
    g_string_append_printf(out, "\nNumbers\twith a decimal %s%s\n",
                           numbers->commas.count > 0 ? "comma" : "point",
                           table->units ? ", and units in the cells" : "");
    if (!layout->serving[FS_NAME_NODE])
        g_string_append_printf(out, "Node\t%s\n",
                               table->owners ? "from the names of the series" : "the file's name");
    tell_serving(out, layout, FS_NAME_NODE, "Node");
    tell_serving(out, layout, FS_NAME_DATACENTER, "Data centre");
    tell_serving(out, layout, FS_NAME_CLUSTER, "Cluster");
    tell_serving(out, layout, FS_NAME_FAMILY, "Metric prefix");
    tell_serving(out, layout, FS_NAME_METRIC, "Metric");
    if (fs_layout_is_long(layout))
        tell_serving(out, layout, FS_NAME_VALUE, "Value");
    tell_serving(out, layout, FS_NAME_UNIT, "Unit");
    for (Group group = 0; group < GROUPS; group++)
        list_columns(out, layout, group);
    fs_tally_add(table->reading->shapes, out->str, 1, table->order, "%s:%" G_GUINT64_FORMAT,
                 table->name, header->line);
}

void fs_replies_describe(const FsLegends *legends, const FsText *text)
{
    g_autofree char *lines =
        g_strdup_printf("Format\ta JSON reply in %s\n"
                        "Node\tfrom the labels of the series, or else the file's name\n",
                        text->encoding);
    if (legends->reading->shapes)
        fs_tally_add(legends->reading->shapes, lines, 1, legends->order, "%s", legends->file);
}
