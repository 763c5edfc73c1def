#include "input/header.h"

#include <string.h>

#include "input/foreign.h"

#define MOST_TITLES 100

enum { LEAST_LINES = 16, MOST_UNNAMED_AT_END = 64 };

/* A tab comes last because it also pads other separators. */
static const char usual_separators[] = ";,|\t";

/* How surely a cell holds a row's time. */
typedef enum { NO_TIME, CLOCK_ONLY, SMALL_NUMBER, DATE_ONLY, FULL_TIME } Timeliness;

/* A line that may be the header, cut at one separator, and the row below it. */
typedef struct {
    const FsOverrides *overrides;
    FsRows names, below;
    FsText rest; /* after the line */
} Candidate;

static Timeliness timeliness(FsCell cell, FsStamp *stamp)
{
    cell = fs_cell_trim_wide(cell);
    if (!fs_stamp_read(cell.text, cell.length, stamp))
        return NO_TIME;
    if (stamp->has_date)
        return stamp->has_clock ? FULL_TIME : DATE_ONLY;
    if (!stamp->has_epoch)
        return CLOCK_ONLY;
    return stamp->epoch >= 100000000 * FS_NANOSECONDS ? FULL_TIME : SMALL_NUMBER;
}

/* Among the columns named like a time, takes the one whose first cell is most like one. */
static Timeliness choose_named_time(const Candidate *candidate, FsHeader *header)
{
    Timeliness best = NO_TIME;
    int best_rank = INT_MAX;
    bool at_midnight = false, has_chosen = false;
    header->time = header->clock = FS_NO_COLUMN;
    for (size_t column = 0; column < candidate->names.width; column++) {
        FsNameMeaning meaning =
            fs_name_meaning(fs_rows_cell(&candidate->names, 0, column), candidate->overrides);
        if (meaning.kind != FS_NAME_TIME)
            continue;
        FsStamp stamp = {0};
        Timeliness found = candidate->below.count > 0 && column < candidate->below.width
                               ? timeliness(fs_rows_cell(&candidate->below, 0, column), &stamp)
                               : NO_TIME;
        if (found == CLOCK_ONLY && header->clock == FS_NO_COLUMN)
            header->clock = column;
        bool is_chosen = meaning.rank == FS_RANK_CHOSEN && found != CLOCK_ONLY;
        if (is_chosen ||
            (!has_chosen && (found > best || (found == best && meaning.rank < best_rank)))) {
            has_chosen = is_chosen;
            best = found;
            best_rank = meaning.rank;
            header->time = column;
            at_midnight = stamp.has_date && stamp.clock == 0;
        }
    }
    if (!at_midnight)
        header->clock = FS_NO_COLUMN;
    return best;
}

typedef struct {
    size_t dates, clocks, epochs, numbers, measures;
    size_t date, clock; /* the last column of each */
} Contents;

static Contents survey(const FsRows *row)
{
    Contents contents = {.clock = FS_NO_COLUMN};
    for (size_t column = 0; row->count > 0 && column < row->width; column++) {
        FsCell cell = fs_rows_cell(row, 0, column);
        FsStamp stamp;
        double value;
        char mark;
        Timeliness found = timeliness(cell, &stamp);
        FsCellKind kind = fs_cell_number(cell, &value, &mark);
        if (kind == FS_CELL_INTEGER || kind == FS_CELL_DECIMAL) {
            contents.numbers++;
            contents.epochs += found == FULL_TIME;
        } else if (found >= DATE_ONLY) {
            contents.dates++;
            contents.date = column;
        } else if (found == CLOCK_ONLY) {
            contents.clocks++;
            contents.clock = column;
        } else {
            contents.measures += kind == FS_CELL_MEASURED;
        }
    }
    return contents;
}

static bool holds_samples(const Contents *row)
{
    return row->numbers >= (row->dates + row->clocks > 0 ? 1 : 2);
}

/* How likely the line is the header. */
typedef enum { NOT_HEADER, TIME_NAMED, DATES_BELOW, TIME_NAMED_AND_BELOW } Likelihood;

static Likelihood judge(const Candidate *candidate, FsHeader *header, bool *has_samples)
{
    Timeliness named = choose_named_time(candidate, header);
    Contents own = survey(&candidate->names);
    *has_samples |= holds_samples(&own);
    if (own.dates + own.clocks + own.epochs > 0)
        return NOT_HEADER;
    Contents below = survey(&candidate->below);
    if (named == DATE_ONLY && header->clock == FS_NO_COLUMN && below.clocks == 1 &&
        below.clock < candidate->names.width)
        header->clock = below.clock;
    if (named != NO_TIME)
        return TIME_NAMED_AND_BELOW;
    if (header->time != FS_NO_COLUMN)
        return TIME_NAMED;
    if (below.dates != 1 || below.numbers + below.measures == 0 ||
        candidate->below.width != candidate->names.width)
        return NOT_HEADER;
    FsStamp stamp;
    bool has_clock =
        timeliness(fs_rows_cell(&candidate->below, 0, below.date), &stamp) == FULL_TIME;
    header->time = below.date;
    header->clock = below.clocks == 1 && !has_clock ? below.clock : FS_NO_COLUMN;
    return DATES_BELOW;
}

/* "# hostname" starts a header that other programs are to take for a comment. */
static FsCell name_in(const FsRows *row, size_t column)
{
    FsCell cell = fs_cell_trim_wide(fs_rows_cell(row, 0, column));
    if (column > 0 || cell.length == 0 || *cell.text != '#')
        return cell;
    FsCell rest = fs_cell_trim((FsCell){cell.text + 1, cell.length - 1});
    FsNameKind kind = fs_name_meaning(rest, &(FsOverrides){0}).kind;
    return kind == FS_NAME_TIME || kind == FS_NAME_NODE ? rest : cell;
}

static bool is_comment(const FsRows *row)
{
    FsCell cell = fs_cell_trim_wide(fs_rows_cell(row, 0, 0));
    return cell.length > 0 && *cell.text == '#';
}

/* Puts the name on one line. */
static char *copy_name(FsCell cell)
{
    char *name = g_malloc(cell.length + 1), *out = name;
    for (size_t at = 0; at < cell.length; at++) {
        if (!g_ascii_iscntrl(cell.text[at]))
            *out++ = cell.text[at];
        else if (out > name && out[-1] != ' ')
            *out++ = ' ';
    }
    *out = '\0';
    return name;
}

static FsCell first_line(const FsText *text)
{
    return (FsCell){text->lines, (size_t)((char *)rawmemchr(text->lines, '\n') - text->lines)};
}

typedef struct {
    const FsOverrides *overrides;
    Likelihood likelihood;
    FsHeader header;
    FsText rest;
    bool has_samples, gave_up;
} Search;

static void try_line(Search *search, const FsText *text, char separator, const FsSighting *titles)
{
    g_autoptr(FsSplitter) upper = fs_splitter_new(separator);
    g_autoptr(FsSplitter) lower = fs_splitter_new(separator);
    Candidate candidate = {search->overrides, .rest = *text};
    if (!fs_splitter_cut(upper, &candidate.rest, 0, 0, 1, &candidate.names, NULL) ||
        candidate.names.count == 0 || candidate.names.width < 2)
        return;
    FsText after = candidate.rest;
    if (!fs_splitter_cut(lower, &after, 0, 0, 1, &candidate.below, NULL))
        candidate.below.count = 0;
    /* One column past the limit is enough to refuse them by. */
    candidate.names.width = MIN(candidate.names.width, FS_MOST_COLUMNS + 1);
    candidate.below.width = MIN(candidate.below.width, FS_MOST_COLUMNS + 1);

    FsHeader header = {.separator = separator,
                       .is_comment = is_comment(&candidate.names),
                       .line = text->line,
                       .titles = *titles};
    Likelihood likelihood = judge(&candidate, &header, &search->has_samples);
    /* A row of units below the header must not be taken for the header. */
    if (likelihood <= search->likelihood ||
        (likelihood == DATES_BELOW && search->likelihood == TIME_NAMED &&
         search->header.names->len == candidate.names.width))
        return;
    header.names = g_ptr_array_new_with_free_func(g_free);
    /* Each row is filled up to the header's width. */
    size_t named = candidate.names.width;
    while (named > 0 && named - 1 != header.time && named - 1 != header.clock &&
           name_in(&candidate.names, named - 1).length == 0)
        named--;
    for (size_t column = 0; column < MIN(candidate.names.width, named + MOST_UNNAMED_AT_END);
         column++)
        g_ptr_array_add(header.names, copy_name(name_in(&candidate.names, column)));
    g_clear_pointer(&search->header.names, g_ptr_array_unref);
    search->likelihood = likelihood;
    search->header = header;
    search->rest = candidate.rest;
}

static bool starts_with(FsCell line, const char *prefix)
{
    size_t length = strlen(prefix);
    return line.length >= length && g_ascii_strncasecmp(line.text, prefix, length) == 0;
}

static bool is_empty_row(FsCell line)
{
    for (size_t at = 0; at < line.length; at++)
        if (!strchr(";,|\t\r \"", line.text[at]))
            return false;
    return true;
}

static void read_annotation(FsText text, FsCell line)
{
    g_autoptr(FsSplitter) splitter = fs_splitter_new(line.text[strcspn(line.text, ",;\t\n")]);
    FsRows row;
    if (fs_splitter_cut(splitter, &text, 0, 0, 1, &row, NULL) && row.count > 0)
        fs_annotation_read(&row, text.defaults);
}

/* Stops at the first row of samples that follows a possible header. */
static void search_lines(Search *search, FsText text)
{
    char stated[2] = {search->overrides->separator};
    FsSighting titles = {0};
    while (text.length > 0 && titles.count <= MOST_TITLES && search->likelihood < DATES_BELOW &&
           !(search->likelihood == TIME_NAMED && search->has_samples)) {
        FsCell line = first_line(&text);
        size_t quote = starts_with(line, "\"");
        if (line.length > quote + 4 && starts_with(line, &"\"sep="[!quote])) {
            if (!search->overrides->separator)
                stated[0] = line.text[quote + 4];
        } else if (fs_is_annotation(line)) {
            read_annotation(text, line);
        } else if (!is_empty_row(line)) {
            /* A quoted name may break the line before its first separator. */
            for (const char *separator = *stated ? stated : usual_separators; *separator;
                 separator++)
                if (quote || memchr(line.text, *separator, line.length))
                    try_line(search, &text, *separator, &titles);
            fs_sighting_add(&titles, text.line, fs_cell_trim(line));
        }
        fs_text_drop(&text, line.length + 1, 1);
    }
    search->gave_up = titles.count > MOST_TITLES;
}

static bool fill_some_lines(FsText *text, GError **error)
{
    for (size_t size = text->length;; size *= 4) {
        FsText rest = *text;
        while (rest.length > 0 && rest.line < text->line + LEAST_LINES)
            fs_text_drop(&rest, first_line(&rest).length + 1, 1);
        if (rest.length > 0 || text->is_last || size >= FS_LONGEST_LINE)
            return true;
        if (!fs_text_fill(text, 4 * size, error))
            return false;
    }
}

/* The width of the first row that is no event of sadf's. */
static size_t first_width(FsText text, char separator)
{
    g_autoptr(FsSplitter) splitter = fs_splitter_new(separator);
    FsRows row;
    while (fs_splitter_cut(splitter, &text, 0, 0, 1, &row, NULL) && row.count > 0)
        if (!fs_is_event(&row, 0))
            return row.width;
    return 0;
}

static void refuse_start(const FsText *text, const Search *search, GError **error)
{
    FsCell line = text->length > 0 ? fs_cell_trim(first_line(text)) : (FsCell){"", 0};
    fs_fail_at(error, text->name, text->line,
               "found no header with a time column%s (the file starts %s); name the columns, one "
               "of them \"timestamp\", or give --time-column or --separator",
               search->gave_up ? " in the first " G_STRINGIFY(MOST_TITLES) " lines" : "",
               fs_excerpt(line.text, line.length).text);
}

FsHeaderStatus fs_header_find(FsText *text, const FsOverrides *overrides, FsHeader *header,
                              GError **error)
{
    const FsForeign *format = fs_foreign_format(text);
    if (format) {
        fs_fail_at(error, text->name, 0, "this is %s, which cannot be read; %s", format->name,
                   format->remedy);
        return format->has_samples ? FS_HEADER_FAILED : FS_HEADER_NO_TABLE;
    }
    if (!fill_some_lines(text, error))
        return FS_HEADER_FAILED;
    Search search = {.overrides = overrides};
    search_lines(&search, *text);
    if (search.likelihood == NOT_HEADER) {
        refuse_start(text, &search, error);
        return search.has_samples ? FS_HEADER_FAILED : FS_HEADER_NO_TABLE;
    }
    *header = search.header;
    *text = search.rest;
    const char *fault =
        fs_dialect_find(header->names, first_width(*text, header->separator), &header->dialect);
    if (!fault)
        return FS_HEADER_FOUND;
    g_ptr_array_unref(header->names);
    fs_fail_at(error, text->name, header->line, "%s", fault);
    return FS_HEADER_FAILED;
}

bool fs_header_is_repeated(const FsHeader *header, const FsRows *row)
{
    for (size_t column = 0; row->width == header->names->len && column < row->width; column++)
        if (!fs_name_is(name_in(row, column), header->names->pdata[column]))
            return false;
    return row->width == header->names->len;
}

bool fs_header_is_followed(const FsHeader *header, const FsOverrides *overrides, const FsRows *row)
{
    bool names_a_time = false;
    for (size_t column = 0; row->width > 1 && column < row->width && !names_a_time; column++)
        names_a_time =
            fs_name_meaning(fs_rows_cell(row, 0, column), overrides).kind == FS_NAME_TIME;
    if (!names_a_time || fs_is_annotation(fs_rows_cell(row, 0, 0)) ||
        fs_header_is_repeated(header, row))
        return false;
    Contents own = survey(row);
    return own.dates + own.clocks + own.epochs == 0;
}
