#include "report/report.h"
#include "report/sentence.h"
#include "report/text.h"

enum { RANK, SEVERITY, NODE, START, PATTERN, SHAPE, SENTENCE, COLUMNS };
enum { MOST_NODES = 5, GUTTER = 2, WIDEST_COLUMN = 48 };

#define PLAIN "\033[0m"
#define BOLD "\033[1m"
#define DIM "\033[2m"
#define RED "\033[1;31m"
#define YELLOW "\033[33m"

typedef struct {
    GString *cells[COLUMNS];
    const FsIncident *incident; /* NULL for the heading */
} Row;

static void row_clear(void *data)
{
    for (size_t i = 0; i < COLUMNS; i++)
        g_string_free(((Row *)data)->cells[i], true);
}

static Row row_of(const char *const texts[COLUMNS], const FsIncident *incident)
{
    Row row = {.incident = incident};
    for (size_t i = 0; i < COLUMNS; i++)
        fs_text_append_printable(row.cells[i] = g_string_new(NULL), texts[i]);
    return row;
}

static char *sparkline(const FsSketch *sketch)
{
    static const char *const bars[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    GString *line = g_string_new(NULL);
    for (size_t i = 0; i < FS_SKETCH_POINTS; i++)
        g_string_append(line, bars[sketch->levels[i]]);
    return g_string_free(line, false);
}

static Row incident_row(const FsIncident *incident, size_t rank, size_t other_nodes)
{
    char start[FS_TIME_TEXT_SIZE];
    g_autofree char *number = g_strdup_printf("%zu", rank);
    g_autofree char *node = other_nodes
                                ? g_strdup_printf("%s +%zu", incident->node->name, other_nodes)
                                : g_strdup(incident->node->name);
    g_autofree char *shape = sparkline(&fs_incident_lead(incident)->sketch);
    g_autofree char *told = fs_incident_sentence(incident);
    g_autofree char *sentence =
        other_nodes ? g_strdup_printf("one event on %zu nodes; here %s", other_nodes + 1, told)
                    : g_strdup(told);
    return row_of((const char *[]){number, fs_severity_name(incident), node,
                                   fs_time_format(incident->start, start),
                                   fs_pattern_name(incident->pattern), shape, sentence},
                  incident);
}

/* Returns how many incidents have no row, and are in no event that has one. */
static size_t list_rows(const FsReport *report, GArray *rows)
{
    Row heading = row_of(
        (const char *[]){"#", "SEVERITY", "NODE", "START", "PATTERN", "SHAPE", "WHAT HAPPENED"},
        NULL);
    g_array_append_val(rows, heading);

    size_t left_out = 0;
    uint32_t last_event = 0;
    for (size_t i = 0; i < report->ranking->incidents->len; i++) {
        const FsIncident *incident = fs_report_incident(report, i);
        if (incident->event && incident->event <= last_event)
            continue;
        if (rows->len > report->top) {
            left_out++;
            continue;
        }
        last_event = MAX(last_event, incident->event);
        Row row =
            incident_row(incident, rows->len, incident->event ? incident->event_nodes - 1 : 0);
        g_array_append_val(rows, row);
    }
    return left_out;
}

static void print_styled(FILE *out, FsTerminal terminal, const char *style, const char *text,
                         size_t length)
{
    bool styled = terminal.colour && style;
    fprintf(out, "%s%.*s%s", styled ? style : "", (int)length, text, styled ? PLAIN : "");
}

static void print_cell(FILE *out, FsTerminal terminal, const Row *row, size_t column)
{
    const GString *cell = row->cells[column];
    const char *alert = row->incident && row->incident->critical ? RED : YELLOW;
    if (!row->incident || column != SHAPE) {
        const char *style = !row->incident       ? DIM
                            : column == SEVERITY ? alert
                            : column == NODE     ? BOLD
                                                 : NULL;
        print_styled(out, terminal, style, cell->str, cell->len);
        return;
    }
    const FsSketch *sketch = &fs_incident_lead(row->incident)->sketch;
    const char *first = g_utf8_offset_to_pointer(cell->str, sketch->first);
    const char *end = g_utf8_offset_to_pointer(cell->str, sketch->last + 1);
    print_styled(out, terminal, DIM, cell->str, (size_t)(first - cell->str));
    print_styled(out, terminal, alert, first, (size_t)(end - first));
    print_styled(out, terminal, DIM, end, strlen(end));
}

static void print_wrapped(FILE *out, const char *text, size_t indent, size_t width)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    size_t used = width;
    for (char **word = words; *word; word++) {
        bool fits = used + 1 + fs_text_width(*word) <= width;
        fprintf(out, fits ? "%*s%s" : "\n%*s%s", fits ? 1 : (int)indent, "", *word);
        used = (fits ? used + 1 : indent) + fs_text_width(*word);
    }
}

/* On a terminal that is too narrow, each sentence goes below its row, and then the shape and the
 * pattern are left out. */
static void print_rows(FILE *out, FsTerminal terminal, const GArray *rows)
{
    size_t widths[COLUMNS] = {0}, total = 0, last = START;
    for (size_t column = 0; column < COLUMNS; column++) {
        for (size_t i = 0; i < rows->len; i++)
            widths[column] =
                MAX(widths[column], fs_text_width(g_array_index(rows, Row, i).cells[column]->str));
        if (column == last + 1 && (!terminal.width || total + widths[column] <= terminal.width))
            last = column;
        widths[column] = MIN(widths[column], WIDEST_COLUMN) + GUTTER;
        total += widths[column];
    }
    for (size_t i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        for (size_t column = 0; column <= last; column++) {
            print_cell(out, terminal, row, column);
            int padding = (int)widths[column] - (int)fs_text_width(row->cells[column]->str);
            fprintf(out, "%*s", column < last ? MAX(padding, GUTTER) : 0, "");
        }
        if (last < SENTENCE && row->incident)
            print_wrapped(out, row->cells[SENTENCE]->str, widths[RANK], terminal.width);
        fputc('\n', out);
    }
}

static void print_count(FILE *out, uint64_t count, const char *one, const char *many)
{
    char number[FS_COUNT_TEXT_SIZE];
    fprintf(out, "%s %s", fs_text_count(count, number), count == 1 ? one : many);
}

static void print_summary(FILE *out, const FsReport *report)
{
    char from[FS_TIME_TEXT_SIZE], to[FS_TIME_TEXT_SIZE], duration[FS_DURATION_TEXT_SIZE];
    print_count(out, report->ranking->nodes->len, "node, ", "nodes, ");
    print_count(out, report->series, "series, ", "series, ");
    print_count(out, report->totals.samples, "sample", "samples");
    fprintf(out, " at a step of %s\n", fs_duration_describe(report->step, duration));
    if (report->from <= report->to)
        fprintf(out, "%s to %s", fs_time_format(report->from, from),
                fs_time_format(report->to, to));
    if (report->from <= report->to && report->history > 0)
        fprintf(out, ", after %s of history", fs_duration_describe(report->history, duration));
    fputs(report->from <= report->to ? ": " : "", out);
    if (report->ranking->incidents->len == 0) {
        fputs("no incidents\n", out);
        return;
    }
    print_count(out, report->ranking->incidents->len, "incident, ", "incidents, ");
    print_count(out, report->critical, "critical\n", "critical\n");
}

static void print_nodes(FILE *out, const FsReport *report)
{
    const GPtrArray *nodes = report->ranking->nodes;
    g_autoptr(GString) line = g_string_new("Worst nodes:");
    for (size_t i = 0; i < MIN(nodes->len, MOST_NODES); i++) {
        const FsNodeRecord *node = nodes->pdata[i];
        if (i > 0 && node->score < 1)
            break;
        fs_text_append_printable(g_string_append(line, i ? ", " : " "), node->name);
        g_string_append_printf(line, " (%.0f)", node->score);
    }
    fprintf(out, "\n%s\n", line->str);
}

void fs_report_table(const FsReport *report, FsTerminal terminal, FILE *out)
{
    print_summary(out, report);
    if (report->ranking->incidents->len == 0)
        return;
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Row));
    g_array_set_clear_func(rows, row_clear);
    size_t left_out = list_rows(report, rows);
    fputc('\n', out);
    print_rows(out, terminal, rows);
    if (left_out > 0)
        print_count(out, left_out, "more is not shown; see --top.\n",
                    "more are not shown; see --top.\n");
    if (report->ranking->nodes->len > 1)
        print_nodes(out, report);
}
