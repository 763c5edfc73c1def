/* One table, saved in random combinations of the ways that people and spreadsheets save it. */
#include "fixture.h"

#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"

enum { MOMENTS = 14, NODES = 2, METRICS = 3 };
enum { TIME, CLOCK, NODE, METRIC, VALUE, EMPTY, FIRST_METRIC, COLUMNS = FIRST_METRIC + METRICS };

static const char *const nodes[NODES] = {"B\u00fcro-S\u00fcd", "K\u00f6ln"};
static const char *const metrics[METRICS] = {"cpu [%]", "mem_mib", "requests"};

typedef struct {
    GRand *random;
    char separator;
    const char *thousands, *missing, *newline, *time_format, *clock_format;
    int epoch_zeros;
    bool decimal_comma, has_units, quotes_all, pads, is_long, newest_first, has_empty_rows;
    int order[COLUMNS];
    GString *text;
} Style;

#define PICK(style, ...)                                                                           \
    ((const char *[]){__VA_ARGS__}[g_rand_int_range(                                               \
        (style)->random, 0, sizeof((const char *[]){__VA_ARGS__}) / sizeof(char *))])

static bool maybe(const Style *style)
{
    return g_rand_int_range(style->random, 0, 3) == 0;
}

static Style choose_style(GRand *random)
{
    Style style = {.random = random, .text = g_string_new(NULL)};
    style.separator = *PICK(&style, ",", ";", "\t");
    style.decimal_comma = maybe(&style);
    style.thousands = PICK(&style, "", "", style.decimal_comma ? "." : ",", " ", "'");
    style.missing = PICK(&style, "", "NA", "null", "-", "N/A", "NaN");
    style.newline = PICK(&style, "\n", "\r\n");
    style.epoch_zeros = maybe(&style) ? 3 * g_rand_int_range(random, 0, 4) : -1;
    if (style.epoch_zeros < 0 && maybe(&style)) {
        style.time_format = PICK(&style, "%F", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y");
        style.clock_format = PICK(&style, "%T", "%H:%M", "%-l:%M %p");
    } else {
        style.time_format = PICK(&style, "%FT%T%:z", "%F %T", "%F %T %Z", "%d.%m.%Y %H:%M",
                                 "%d/%m/%Y %T", "%-m/%-d/%y %-l:%M %p", "%d-%b-%Y %T",
                                 "%a, %d %b %Y %T %z", "%Y/%m/%d %T.000", "%b %d, %Y @ %T");
    }
    style.has_units = maybe(&style);
    style.quotes_all = maybe(&style);
    style.pads = maybe(&style);
    style.is_long = maybe(&style);
    style.newest_first = maybe(&style);
    style.has_empty_rows = maybe(&style);
    /* The metrics keep their order, which is that of the result. */
    bool is_shuffled = maybe(&style);
    for (int column = 0; column < COLUMNS; column++) {
        int other =
            is_shuffled && column < FIRST_METRIC ? g_rand_int_range(random, 0, column + 1) : column;
        style.order[column] = style.order[other];
        style.order[other] = column;
    }
    return style;
}

static void write_row(Style *style, char *const cells[COLUMNS], bool has_empty_column)
{
    const char *before = "";
    for (const int *column = style->order; column < style->order + COLUMNS; column++) {
        if ((*column == CLOCK && !style->clock_format) || (*column == EMPTY && !has_empty_column) ||
            ((*column == METRIC || *column == VALUE) && !style->is_long) ||
            (*column >= FIRST_METRIC && style->is_long))
            continue;
        const char *cell = cells[*column] ? cells[*column] : "";
        const char *quote = style->quotes_all || strchr(cell, style->separator) ? "\"" : "";
        const char *pad = style->pads ? PICK(style, "", " ", "  ") : "";
        g_string_append_printf(style->text, "%s%s%s%s%s%s", before, quote, pad, cell, pad, quote);
        before = style->separator == ',' ? "," : style->separator == ';' ? ";" : "\t";
    }
    g_string_append(style->text, style->newline);
}

static void free_cells(char *cells[COLUMNS])
{
    for (int column = 0; column < COLUMNS; column++)
        g_clear_pointer(&cells[column], g_free);
}

static char *in_any_case(const Style *style, const char *name)
{
    return maybe(style)   ? g_ascii_strup(name, -1)
           : maybe(style) ? g_ascii_strdown(name, -1)
                          : g_strdup(name);
}

static char *spell_value(const Style *style, int metric, double value)
{
    if (isnan(value))
        return g_strdup(style->missing);
    const char *unit = !style->has_units || metric == 2 ? ""
                       : metric == 0                    ? PICK(style, "%", " %")
                                                        : " MiB";
    if (*unit && metric == 1 && maybe(style)) {
        unit = " KiB";
        value *= 1024;
    }
    GString *text = g_string_new(NULL);
    g_string_printf(text, metric == 0 ? "%.2f" : "%.0f", value);
    gssize point = (gssize)strcspn(text->str, ".");
    g_strdelimit(text->str, ".", style->decimal_comma ? ',' : '.');
    while ((point -= 3) > 0)
        g_string_insert(text, point, style->thousands);
    return g_string_free(g_string_append(text, unit), false);
}

static void write_samples(Style *style, GDateTime *moment, int node, const double *values,
                          bool has_empty_column)
{
    char *cells[COLUMNS] = {0};
    for (int metric = 0; metric < METRICS; metric++) {
        cells[style->is_long ? VALUE : FIRST_METRIC + metric] =
            spell_value(style, metric, values[metric]);
        if (!style->is_long && metric < METRICS - 1)
            continue;
        cells[TIME] = style->epoch_zeros < 0
                          ? g_date_time_format(moment, style->time_format)
                          : g_strdup_printf("%" G_GINT64_FORMAT "%.*s", g_date_time_to_unix(moment),
                                            style->epoch_zeros, "000000000");
        cells[CLOCK] = style->clock_format ? g_date_time_format(moment, style->clock_format) : NULL;
        cells[NODE] = g_strdup(nodes[node]);
        cells[METRIC] = g_strdup(metrics[metric]);
        write_row(style, cells, has_empty_column);
        free_cells(cells);
    }
    if (style->has_empty_rows && maybe(style))
        write_row(style, cells, has_empty_column);
    if (style->has_empty_rows && maybe(style))
        g_string_append(style->text, style->newline);
}

static void write_table(Style *style, GDateTime *const *moments,
                        double values[MOMENTS][NODES][METRICS])
{
    bool has_empty_column = maybe(style);
    if (maybe(style))
        g_string_append_printf(style->text, "sep=%c%s", style->separator, style->newline);
    char *cells[COLUMNS] = {0};
    for (int titles = g_rand_int_range(style->random, -2, 3); titles > 0; titles--) {
        cells[NODE] = g_strdup(PICK(style, "Capacity report", "Exported 2024-11-02 08:00",
                                    "Time range", "Q4, 2024", ""));
        write_row(style, cells, has_empty_column);
        free_cells(cells);
    }
    cells[TIME] = in_any_case(
        style, style->clock_format ? "Date" : PICK(style, "Timestamp", "Time", "Date Time"));
    cells[CLOCK] = in_any_case(style, "Time");
    cells[NODE] = in_any_case(style, PICK(style, "Node", "Host Name", "server\u00a0"));
    cells[METRIC] = in_any_case(style, "Metric");
    cells[VALUE] = in_any_case(style, "Value");
    for (int metric = 0; metric < METRICS; metric++)
        cells[FIRST_METRIC + metric] = g_strdup(metrics[metric]);
    write_row(style, cells, has_empty_column);
    free_cells(cells);
    for (int i = 0; i < MOMENTS * NODES; i++) {
        int moment = style->newest_first ? MOMENTS - 1 - i / NODES : i / NODES;
        write_samples(style, moments[moment], i % NODES, values[moment][i % NODES],
                      has_empty_column);
    }
    for (int totals = g_rand_int_range(style->random, -2, 3); totals > 0; totals--) {
        cells[TIME] = g_strdup(PICK(style, "Total", "Average", "Summe", "Ortalama"));
        cells[VALUE] = g_strdup("123456");
        cells[FIRST_METRIC] = g_strdup("789");
        write_row(style, cells, has_empty_column);
        free_cells(cells);
    }
}

static void save(const Style *style)
{
    const char *encoding = PICK(style, "UTF-8", "UTF-8", "UTF-16LE", "UTF-16BE", "WINDOWS-1252");
    if (encoding[4] == '1' || (encoding[4] == '8' && maybe(style)))
        g_string_prepend(style->text, "\ufeff");
    gsize size;
    g_autofree char *bytes = g_convert(style->text->str, -1, encoding, "UTF-8", NULL, &size, NULL);
    put_bytes("t.csv", bytes, (gssize)size);
}

/* The times run through the hour that Berlin's clocks repeat. */
static void test_same_result_as_the_clean_file(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier(BERLIN);
    GDateTime *moments[MOMENTS];
    for (int i = 0; i < MOMENTS; i++) {
        g_autoptr(GDateTime) utc = g_date_time_new_from_unix_utc(1729976400 + i * 1800);
        moments[i] = g_date_time_to_timezone(utc, zone);
    }
    for (int round = 0; round < (g_test_thorough() ? 50000 : 300); round++) {
        double values[MOMENTS][NODES][METRICS];
        g_autoptr(GString) clean = g_string_new("timestamp,node,cpu [%],mem_mib,requests");
        for (int i = 0; i < MOMENTS * NODES * METRICS; i++) {
            int moment = i / METRICS / NODES, node = i / METRICS % NODES, metric = i % METRICS;
            double value = metric == 0 ? g_rand_int_range(random, 0, 10000) / 100.
                                       : g_rand_int_range(random, 0, metric == 1 ? 3000 : 3000000);
            values[moment][node][metric] = value =
                moment % 13 && g_rand_int_range(random, 0, 12) == 0 ? NAN : value;
            if (metric == 0)
                g_string_append_printf(clean, "\n%" G_GINT64_FORMAT ",%s",
                                       g_date_time_to_unix(moments[moment]), nodes[node]);
            g_string_append_printf(clean, isnan(value) ? "," : ",%.2f", value);
        }
        put("t.csv", clean->str);
        g_autofree char *expected = read_with(LIST("t.csv"), (FsInputOptions){0});
        g_assert_true(g_str_has_prefix(expected, nodes[0]));

        Style style = choose_style(random);
        write_table(&style, moments, values);
        save(&style);
        g_autofree char *result = read_with(LIST("t.csv"), (FsInputOptions){.zone = zone});
        /* What follows the series counts the titles and totals. */
        if (!g_str_has_prefix(result, expected) || strstr(result, " repeats\n"))
            g_error("round %d:\n%s\ngave\n%s\nand not\n%s", round, style.text->str, result,
                    expected);
        g_string_free(style.text, true);
    }
    for (int i = 0; i < MOMENTS; i++)
        g_date_time_unref(moments[i]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(same_result_as_the_clean_file);
    return g_test_run();
}
