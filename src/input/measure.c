#include "input/measure.h"

typedef struct {
    const char *spellings; /* each between spaces */
    const char *base;
    double times, over;
} Unit;

static const Unit whole_units[] = {
    {" % ", "%", 1, 1},
    {" ns ", "s", 1, 1e9},
    {" \u00b5s \u03bcs us ", "s", 1, 1e6},
    {" ms ", "s", 1, 1e3},
    {" s sec secs second seconds ", "s", 1, 1},
    {" min mins minutes ", "s", 60, 1},
    {" h hour hours ", "s", 3600, 1},
    {" day days ", "s", 86400, 1},
    {" week weeks ", "s", 604800, 1},
    {" year years ", "s", 31556900, 1}, /* as Grafana has it */
    {" \u00b0C ", "\u00b0C", 1, 1},
    {" \u00b0F ", "\u00b0F", 1, 1},
    {" $ ", "$", 1, 1},
    {" \u20ac ", "\u20ac", 1, 1},
    {" \u00a3 ", "\u00a3", 1, 1},
    {0},
};

static const Unit prefixed_units[] = {
    {" B byte bytes Bytes ", "B", 1, 1},
    {" B/s Bps Bs B/sec ", "B/s", 1, 1},
    {" b bit bits ", "bit", 1, 1},
    {" b/s bps bit/s bits/s ", "bit/s", 1, 1},
    {" p/s pps ", "p/s", 1, 1},
    {" Hz ", "Hz", 1, 1},
    {" W ", "W", 1, 1},
    {" Wh ", "Wh", 1, 1},
    {" V ", "V", 1, 1},
    {" A ", "A", 1, 1},
    {" J ", "J", 1, 1},
    {0},
};

static const Unit prefixes[] = {
    {" k K ", "", 1e3, 1},
    {" M Mil ", "", 1e6, 1},
    {" G Bil ", "", 1e9, 1},
    {" T Tri ", "", 1e12, 1},
    {" P Quadr ", "", 1e15, 1},
    {" Ki ki ", "", 0x1p10, 1},
    {" Mi ", "", 0x1p20, 1},
    {" Gi ", "", 0x1p30, 1},
    {" Ti ", "", 0x1p40, 1},
    {" Pi ", "", 0x1p50, 1},
    {0},
};

static const Unit fractions[] = {{" m ", "", 1, 1e3}, {" \u00b5 \u03bc ", "", 1, 1e6}, {0}};

static const Unit *find(const Unit *units, const char *text, size_t length)
{
    char word[sizeof(FsMeasure) + 3] = " ";
    if (length == 0 || length > sizeof(FsMeasure) || memchr(text, ' ', length) ||
        memchr(text, '\0', length))
        return NULL;
    *(char *)mempcpy(word + 1, text, length) = ' ';
    for (; units->spellings; units++)
        if (strstr(units->spellings, word))
            return units;
    return NULL;
}

static bool set(FsMeasure *measure, const Unit *prefix, const Unit *unit)
{
    *measure = (FsMeasure){.times = unit->times * (prefix ? prefix->times : 1),
                           .over = unit->over * (prefix ? prefix->over : 1)};
    g_strlcpy(measure->base, unit->base, sizeof measure->base);
    return true;
}

static bool read_known(FsCell word, FsMeasure *measure)
{
    const Unit *unit = find(whole_units, word.text, word.length);
    if (unit || (unit = find(prefixed_units, word.text, word.length)) ||
        (unit = find(prefixes, word.text, word.length)))
        return set(measure, NULL, unit);
    for (size_t cut = 1; cut <= 2 && cut < word.length; cut++) {
        unit = find(prefixed_units, word.text + cut, word.length - cut);
        const Unit *prefix = unit ? find(prefixes, word.text, cut) : NULL;
        /* Nobody counts millibytes: "mb" is a careless MB, or Mb. */
        if (unit && !prefix && g_ascii_tolower(*unit->base) != 'b')
            prefix = find(fractions, word.text, cut);
        if (prefix)
            return set(measure, prefix, unit);
    }
    return false;
}

static bool read_other(FsCell word, FsMeasure *measure)
{
    if (word.length == 0 || word.length >= sizeof measure->base ||
        !g_utf8_validate_len(word.text, word.length, NULL))
        return false;
    for (size_t at = 0; at < word.length; at++)
        if (!g_ascii_isalpha(word.text[at]) && word.text[at] != '/' && !(word.text[at] & 0x80))
            return false;
    *measure = (FsMeasure){.times = 1, .over = 1};
    memcpy(measure->base, word.text, word.length);
    return true;
}

FsCell fs_measure_cut(FsCell cell, FsCell *number)
{
    size_t end = cell.length;
    while (end > 0 && !g_ascii_isdigit(cell.text[end - 1]))
        end--;
    *number = (FsCell){cell.text, end};
    if (end < cell.length || end == 0 || g_ascii_isdigit(*cell.text))
        return (FsCell){cell.text + end, end > 0 ? cell.length - end : 0};
    for (const char *const *sign = (const char *[]){"$", "\u20ac", "\u00a3", NULL}; *sign; sign++) {
        size_t length = strlen(*sign);
        if (cell.length > length && memcmp(cell.text, *sign, length) == 0) {
            *number = fs_cell_trim((FsCell){cell.text + length, cell.length - length});
            return (FsCell){cell.text, length};
        }
    }
    return (FsCell){cell.text + end, 0};
}

static bool read_spelling(FsCell unit, FsMeasure *measure)
{
    FsCell word = fs_cell_trim_wide(unit);
    bool is_apart = word.text > unit.text;
    const char *space = memchr(word.text, ' ', word.length);
    if (!space) /* 1b is a rack, and 7A a seat */
        return (is_apart || word.length > 1 || (word.length && !strchr("bhAJPTVW", *word.text))) &&
               (read_known(word, measure) || (is_apart && read_other(word, measure)));
    size_t length = (size_t)(space - word.text);
    const Unit *multiple = length == 1 && *word.text == 'B' ? find(prefixes, "Bil", 3)
                                                            : find(prefixes, word.text, length);
    FsCell rest = {space + 1, word.length - length - 1};
    if (!multiple || !(read_known(rest, measure) || read_other(rest, measure)))
        return false;
    measure->times *= multiple->times;
    return true;
}

/* A table has a few spellings, each a million times. */
bool fs_measure_read(FsCell unit, FsMeasure *measure)
{
    static _Thread_local struct {
        size_t length;
        char text[16];
        FsMeasure measure;
    } recent[16];
    static _Thread_local size_t oldest;
    for (size_t i = 0; i < G_N_ELEMENTS(recent) && recent[i].length > 0; i++)
        if (recent[i].length == unit.length &&
            memcmp(recent[i].text, unit.text, unit.length) == 0) {
            *measure = recent[i].measure;
            return true;
        }
    if (!read_spelling(unit, measure))
        return false;
    if (unit.length <= sizeof recent->text) {
        size_t i = oldest++ % G_N_ELEMENTS(recent);
        recent[i].length = unit.length;
        recent[i].measure = *measure;
        memcpy(recent[i].text, unit.text, unit.length);
    }
    return true;
}

bool fs_measure_of_name(FsCell unit, FsMeasure *measure)
{
    static const char *const usual[] = {"kB",  "MB", "GB", "TB", "KiB", "MiB", "GiB",
                                        "TiB", "ms", "us", "ns", "MHz", "GHz", NULL};
    bool has_one_case = true; /* else the case means something, as in Mb */
    for (size_t at = 1; at < unit.length; at++)
        has_one_case &= g_ascii_isupper(unit.text[at]) == g_ascii_isupper(unit.text[0]);
    for (const char *const *known = usual; has_one_case && *known; known++)
        if (fs_cell_is_one_of(unit, (const char *[]){*known, NULL}))
            unit.text = *known;
    return read_known(unit, measure) && *measure->base;
}
