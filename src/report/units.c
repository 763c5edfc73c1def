#include "report/units.h"

#include <math.h>
#include <string.h>

typedef struct {
    const char *label;
    double size;
    const char *spellings; /* in lower case, each between spaces */
} Rung;

typedef Rung Quantity[FS_MOST_RUNGS];

static const Quantity quantities[] = {
    {{" B", 1, " b byte bytes "},
     {" KiB", 0x1p10, " kb kib "},
     {" MiB", 0x1p20, " mb mib "},
     {" GiB", 0x1p30, " gb gib "},
     {" TiB", 0x1p40, " tb tib "},
     {" PiB", 0x1p50, " pib "}},
    {{" B/s", 1, " b/s byte/s bytes/s "},
     {" KB/s", 1e3, " kb/s "},
     {" MB/s", 1e6, " mb/s "},
     {" GB/s", 1e9, " gb/s "},
     {" TB/s", 1e12, " tb/s "}},
    {{" B/s", 1, ""},
     {" KiB/s", 0x1p10, " kib/s "},
     {" MiB/s", 0x1p20, " mib/s "},
     {" GiB/s", 0x1p30, " gib/s "},
     {" TiB/s", 0x1p40, " tib/s "}},
    {{" bit", 1, " bit bits "},
     {" kbit", 1e3, " kbit kbits "},
     {" Mbit", 1e6, " mbit mbits "},
     {" Gbit", 1e9, " gbit gbits "},
     {" Tbit", 1e12, " tbit tbits "}},
    {{" bit/s", 1, " bit/s bits/s bps "},
     {" kbit/s", 1e3, " kbit/s kbits/s kbps "},
     {" Mbit/s", 1e6, " mbit/s mbits/s mbps "},
     {" Gbit/s", 1e9, " gbit/s gbits/s gbps "},
     {" Tbit/s", 1e12, " tbit/s tbits/s tbps "}},
    {{" Hz", 1, " hz hertz "},
     {" kHz", 1e3, " khz "},
     {" MHz", 1e6, " mhz "},
     {" GHz", 1e9, " ghz "}},
    {{" ns", 1, " ns nanoseconds "},
     {" µs", 1e3, " us µs microseconds "},
     {" ms", 1e6, " ms milliseconds "},
     {" s", 1e9, " s sec secs seconds "},
     {" min", 60e9, ""},
     {" h", 3600e9, ""},
     {" d", 86400e9, ""}},
    {{"%", 1, " % percent pct "}},
    {{" °C", 1, " celsius "}},
};

static const Quantity prefixes = {
    {"", 1, ""}, {"k", 1e3, ""}, {"M", 1e6, ""}, {"G", 1e9, ""}, {"T", 1e12, ""}};

static bool is_among(const char *text, const char *spellings)
{
    g_autofree char *lower = g_ascii_strdown(text, -1), *word = g_strconcat(" ", lower, " ", NULL);
    return !strchr(text, ' ') && strstr(spellings, word);
}

static FsLadder ladder_from(const Rung *quantity, const Rung *own)
{
    FsLadder ladder = {0};
    for (const Rung *rung = quantity; rung < quantity + FS_MOST_RUNGS && rung->label; rung++)
        ladder.rungs[ladder.count++] = (FsUnit){rung->label, rung->size / own->size};
    return ladder;
}

/* It has no rungs if the text is no known unit. */
static FsLadder ladder_spelt(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1), *word = g_strconcat(" ", lower, " ", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(quantities) && !strchr(text, ' '); i++)
        for (size_t own = 0; own < FS_MOST_RUNGS && quantities[i][own].label; own++)
            if (strstr(quantities[i][own].spellings, word))
                return ladder_from(quantities[i], &quantities[i][own]);
    return (FsLadder){0};
}

static bool cut_ending(GString *text, const char *ending)
{
    size_t length = strlen(ending);
    bool ends =
        text->len >= length && g_ascii_strcasecmp(text->str + text->len - length, ending) == 0;
    if (ends)
        g_string_truncate(text, text->len - length);
    return ends;
}

static bool cut_rate(GString *text)
{
    return cut_ending(text, "_per_second") || cut_ending(text, "_per_sec") ||
           cut_ending(text, "_per_s");
}

/* Only letter case tells "Mb/s" from "MB/s", and "MBps" from "Mbps". */
static void spell_out_case(GString *unit)
{
    if (g_str_has_suffix(unit->str, "Bps"))
        g_string_overwrite(unit, unit->len - 2, "/s");
    else if (unit->len >= 2 && strchr("KMGT", unit->str[0]) && unit->str[1] == 'b' &&
             (unit->len == 2 || unit->str[2] == '/'))
        g_string_insert(unit, 2, "it");
}

static void keep_unit_of_name(GString *name)
{
    const char *ending = strrchr(name->str, '_');
    /* These say too little: disk_b is a disk, and ops_sec a rate. */
    bool is_unit = ending && !is_among(ending + 1, " b s bit byte sec secs ") &&
                   ladder_spelt(ending + 1).count > 0;
    g_string_erase(name, 0, is_unit ? ending + 1 - name->str : -1);
}

FsLadder fs_ladder_of(const char *metric, const char *unit, bool is_counter)
{
    g_autoptr(GString) text =
        *unit ? g_string_new(unit) : g_string_new_len(metric, (gssize)strcspn(metric, "{"));
    if (!*unit && !cut_ending(text, "_total"))
        cut_ending(text, "_sum");
    bool is_rate = cut_rate(text) || is_counter;
    if (*unit)
        spell_out_case(text);
    else
        keep_unit_of_name(text);
    const char *space = text->len ? " " : "";
    g_string_append(text, is_rate ? "/s" : "");

    FsLadder ladder = ladder_spelt(text->str);
    if (ladder.count == 0) {
        ladder = ladder_from(prefixes, prefixes);
        ladder.suffix = g_strconcat(space, text->str, NULL);
    }
    return ladder;
}

void fs_ladder_clear(FsLadder *ladder)
{
    g_clear_pointer(&ladder->suffix, g_free);
}

FsUnit fs_ladder_rung(const FsLadder *ladder, double amount)
{
    double size = amount == 0 ? 1 : fabs(amount);
    size_t rung = 0;
    while (rung + 1 < ladder->count && size >= ladder->rungs[rung + 1].factor)
        rung++;
    return ladder->rungs[rung];
}
