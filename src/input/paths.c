#include "input/paths.h"

#include <stdbool.h>
#include <string.h>

#include "input/time_text.h"

/* Lists of words in lower case, each between spaces. */
static const char packings[] = " gz bz2 xz zst zstd lz4 ";
static const char tables[] = " csv tsv psv tab ";
static const char texts[] = " txt dat log json jsonl ndjson ";
static const char workbooks[] = " xls xlsx xlsm xlsb ods numbers ";
static const char archives[] = " tar tgz tbz2 txz zip 7z ";
static const char other_extensions[] =
    " md rst html htm pdf doc docx ppt pptx odt png jpg jpeg gif svg webp ico "
    "yaml yml toml xml ini conf py sh ipynb js parquet db sqlite md5 sha256 bak tmp swp ";
static const char other_names[] = " readme license licence copying notice changelog makefile ";

static bool is_listed(const char *list, const char *word, size_t length)
{
    g_autofree char *lower = g_ascii_strdown(word, (gssize)length);
    g_autofree char *spaced = g_strconcat(" ", lower, " ", NULL);
    return !strchr(lower, ' ') && strstr(list, spaced);
}

/* Cuts the name's extension off if it is in the list. */
static bool cut_extension(char *name, const char *list)
{
    char *dot = strrchr(name, '.');
    if (!dot || dot == name || !is_listed(list, dot + 1, strlen(dot + 1)))
        return false;
    *dot = '\0';
    return true;
}

static char *unpacked_name(const char *path)
{
    char *name = g_path_get_basename(path);
    while (cut_extension(name, packings))
        continue;
    return name;
}

FsPathKind fs_path_kind(const char *path)
{
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    for (char **part = parts; *part; part++)
        if ((**part == '.' && !g_str_equal(*part, ".") && !g_str_equal(*part, "..")) ||
            g_str_equal(*part, "__MACOSX") || g_str_has_suffix(*part, "~"))
            return FS_PATH_NO_TABLE;
    g_autofree char *name = unpacked_name(path);
    if (cut_extension(name, tables) || cut_extension(name, archives))
        return FS_PATH_TABLE;
    return is_listed(other_names, name, strcspn(name, ".")) ||
                   cut_extension(name, other_extensions) || cut_extension(name, workbooks)
               ? FS_PATH_NO_TABLE
               : FS_PATH_UNSURE;
}

bool fs_path_is_workbook(const char *path)
{
    g_autofree char *name = unpacked_name(path);
    return cut_extension(name, workbooks);
}

static char *printable(const char *name)
{
    char *valid = g_utf8_make_valid(name, -1);
    if (!g_str_equal(valid, name)) {
        /* Replacement characters would make different names the same. */
        g_free(valid);
        return g_uri_escape_string(name, "/ ", true);
    }
    for (char *at = valid; *at; at++)
        if (g_ascii_iscntrl(*at))
            *at = ' ';
    return valid;
}

char *fs_path_node(const char *path)
{
    g_autofree char *name = unpacked_name(path);
    while (cut_extension(name, tables) || cut_extension(name, texts))
        continue;
    g_autofree char *trimmed = g_strstrip(printable(name));
    return *trimmed ? g_steal_pointer(&trimmed) : g_uri_escape_string(name, NULL, true);
}

/* 2024, 202403, 20240304 and so on. */
static bool starts_date(const char *at, size_t digits)
{
    return digits >= 4 && digits % 2 == 0 &&
           (g_str_has_prefix(at, "19") || g_str_has_prefix(at, "20")) &&
           (digits == 4 || strncmp(at + 4, "12", 2) <= 0);
}

/* A date's folder has a year or a month's name, and besides only short numbers and words such as
 * "month=". Short numbers alone, as in 2024/01/02, are one only below another. */
static bool names_date(const char *folder, bool below_date)
{
    bool is_anchored = below_date;
    for (const char *at = folder; *at;) {
        size_t digits = strspn(at, "0123456789"), letters = 0;
        while (g_ascii_isalpha(at[letters]))
            letters++;
        if (starts_date(at, digits) || fs_month_number(at, letters))
            is_anchored = true;
        else if (digits > (is_anchored ? 6 : 2) ||
                 (letters > 0 &&
                  !is_listed(" year month day hour date dt week w q t z ", at, letters)) ||
                 (digits + letters == 0 && !strchr("-_.=: ", *at)))
            return false;
        at += MAX(digits + letters, 1);
    }
    return is_anchored;
}

char *fs_path_place(const char *folders)
{
    g_auto(GStrv) parts = g_strsplit(folders, "/", -1);
    g_autoptr(GString) place = g_string_new(NULL);
    bool below_date = false;
    for (char **part = parts; *part; part++) {
        if (!**part || g_str_equal(*part, ".") || g_str_equal(*part, ".."))
            continue;
        below_date = names_date(*part, below_date);
        if (!below_date)
            g_string_append_printf(place, "%s%s", place->len > 0 ? "/" : "", *part);
    }
    return printable(place->str);
}
