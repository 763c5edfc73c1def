#include "report/units.h"

#include <math.h>

enum { MOST_RUNGS = 5 };

typedef struct {
    double ratio;
    const char *labels[MOST_RUNGS];
    const char *spellings[MOST_RUNGS]; /* in lower case, each between spaces */
} Ladder;

static const Ladder ladders[] = {
    {1000,
     {" B/s", " KB/s", " MB/s", " GB/s", " TB/s"},
     {" b/s bytes/s ", " kb/s ", " mb/s ", " gb/s ", " tb/s "}},
    {1024,
     {" B", " KiB", " MiB", " GiB", " TiB"},
     {" b bytes ", " kb kib ", " mb mib ", " gb gib ", " tb tib "}},
    {1000, {" Hz", " kHz", " MHz", " GHz"}, {" hz hertz ", " khz ", " mhz ", " ghz "}},
    {1000,
     {" ns", " µs", " ms", " s"},
     {" ns nanoseconds ", " us µs microseconds ", " ms milliseconds ", " seconds "}},
    {1, {"%"}, {" % percent pct "}},
};

static char *unit_text(const FsSeriesRecord *series)
{
    if (*series->unit) {
        /* "Mb" is bits. */
        bool is_bits = g_ascii_isupper(series->unit[0]) && series->unit[1] == 'b';
        return g_strconcat(is_bits ? "" : series->unit, series->is_counter ? "/s" : "", NULL);
    }
    static const char *const rates[] = {"_per_second", "_per_sec", "_per_s"};
    g_autofree char *name = g_strndup(series->metric, strcspn(series->metric, "{"));
    if (g_str_has_suffix(name, "_total") || g_str_has_suffix(name, "_sum"))
        *strrchr(name, '_') = '\0';
    bool is_rate = series->is_counter;
    for (size_t i = 0; i < G_N_ELEMENTS(rates); i++) {
        if (g_str_has_suffix(name, rates[i])) {
            name[strlen(name) - strlen(rates[i])] = '\0';
            is_rate = true;
        }
    }
    /* One letter says too little: disk_b is a disk. */
    const char *ending = strrchr(name, '_');
    return g_strconcat(ending && strlen(ending) > 2 ? ending + 1 : "", is_rate ? "/s" : "", NULL);
}

FsUnit fs_unit_for(const FsSeriesRecord *series, double amount)
{
    g_autofree char *text = unit_text(series), *lower = g_ascii_strdown(text, -1);
    g_autofree char *word = g_strconcat(" ", lower, " ", NULL);
    for (const Ladder *ladder = ladders; ladder < ladders + G_N_ELEMENTS(ladders); ladder++) {
        for (int own = 0; own < MOST_RUNGS && ladder->labels[own]; own++) {
            if (!strstr(ladder->spellings[own], word))
                continue;
            int rung = amount == 0 ? own : 0;
            while (rung + 1 < MOST_RUNGS && ladder->labels[rung + 1] &&
                   fabs(amount) >= pow(ladder->ratio, rung + 1 - own))
                rung++;
            return (FsUnit){ladder->labels[rung], pow(ladder->ratio, rung - own)};
        }
    }
    return (FsUnit){NULL, 1};
}
