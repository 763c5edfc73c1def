#include "input/foreign.h"

#include <string.h>

#define EXPORT_CSV "export it as CSV, with a time column"

static bool starts_with(const char *bytes, size_t size, const char *prefix)
{
    size_t length = strlen(prefix);
    return size >= length && g_ascii_strncasecmp(bytes, prefix, length) == 0;
}

/* Linux 6.1.0 (web-1) <tab> 03/04/24 <tab> _x86_64_ <tab> (4 CPU) */
static bool is_sar_report(const FsText *text)
{
    const char *end = memchr(text->lines, '\n', text->length);
    return end && starts_with(text->lines, text->length, "Linux ") &&
           memmem(text->lines, (size_t)(end - text->lines), " CPU)", 5);
}

const FsForeign *fs_foreign_format(const FsText *text)
{
    static const struct {
        const char *prefix;
        FsForeign format;
    } formats[] = {
        {"\xd0\xcf\x11\xe0", {"a workbook or a document", "save it as CSV", false}},
        {"PAR1\x15", {"Parquet", EXPORT_CSV, false}},
        {"ARROW1", {"an Arrow file", EXPORT_CSV, false}},
        {"\x89HDF", {"HDF5", EXPORT_CSV, false}},
        {"SQLite format 3",
         {"a SQLite database", "if it is a store, give it to serve or export with --db", false}},
        {"\x96\xd5", {"sysstat's binary log", "convert it with: sadf -d FILE -- -A", false}},
        {"Rar!", {"a RAR archive", "unpack it first", false}},
        {"%PDF-", {"a PDF document", "export the data as CSV", false}},
        {"<?xml", {"XML", EXPORT_CSV, false}},
        {"<!doctype html", {"a web page", "download the data itself, as CSV", false}},
        {"<html", {"a web page", "download the data itself, as CSV", false}},
        {"# HELP ", {"one scrape of an exporter", "give the URL of its Prometheus server", false}},
    };
    static const FsForeign
        json = {"JSON, but no reply of Prometheus or CloudWatch", EXPORT_CSV, false},
        sar = {"a report of sar or its like", "export the log with: sadf -d FILE -- -A", true},
        binary = {"not text",
                  "export it as CSV (a Windows .blg with relog -f csv, a PCP archive with pmrep -o "
                  "csv), or for UTF-16 with no byte-order mark give --encoding UTF-16LE",
                  false};
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++)
        if (starts_with(text->signature, sizeof text->signature, formats[i].prefix))
            return &formats[i].format;
    return text->is_json ? &json : text->is_binary ? &binary : is_sar_report(text) ? &sar : NULL;
}
