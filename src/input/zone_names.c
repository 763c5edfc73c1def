#include "input/zone_names.h"

#include "input/column_names.h"
#include "input/time_text.h"

static const char *const ambiguous[] = {"CST", "IST", "AST", "GST", NULL};

static bool is_in_zone(GTimeZone *zone, FsCell name, int year, int *offset)
{
    enum { YEAR = 31556952 };
    for (int quarter = 0; quarter <= 4; quarter++) {
        int interval = g_time_zone_find_interval(
            zone, G_TIME_TYPE_UNIVERSAL, (int64_t)(year - 1970) * YEAR + quarter * (YEAR / 4));
        if (fs_cell_is_one_of(
                name, (const char *[]){g_time_zone_get_abbreviation(zone, interval), NULL})) {
            *offset = g_time_zone_get_offset(zone, interval);
            return true;
        }
    }
    return false;
}

static bool is_usual(FsCell name, int *offset)
{
    static const struct {
        const char *name;
        int minutes;
    } usual[] = {
        {"UTC", 0},    {"GMT", 0},     {"WET", 0},     {"WEST", 60},  {"BST", 60},   {"CET", 60},
        {"CEST", 120}, {"MEZ", 60},    {"MESZ", 120},  {"EET", 120},  {"EEST", 180}, {"MSK", 180},
        {"SAST", 120}, {"WAT", 60},    {"CAT", 120},   {"EAT", 180},  {"PKT", 300},  {"WIB", 420},
        {"HKT", 480},  {"SGT", 480},   {"AWST", 480},  {"JST", 540},  {"KST", 540},  {"ACST", 570},
        {"ACDT", 630}, {"AEST", 600},  {"AEDT", 660},  {"NZST", 720}, {"NZDT", 780}, {"BRT", -180},
        {"EST", -300}, {"EDT", -240},  {"CDT", -300},  {"MST", -420}, {"MDT", -360}, {"PST", -480},
        {"PDT", -420}, {"AKST", -540}, {"AKDT", -480}, {"HST", -600},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(usual); i++)
        if (fs_cell_is_one_of(name, (const char *[]){usual[i].name, NULL})) {
            *offset = usual[i].minutes * FS_MINUTE;
            return true;
        }
    return false;
}

bool fs_zone_abbreviation(GTimeZone *zone, FsCell name, int year, int *offset)
{
    return is_in_zone(zone, name, year, offset) || is_usual(name, offset);
}

/* (PDH-CSV 4.0) (Pacific Standard Time)(480) ends with the minutes that lead to UTC. */
static GTimeZone *zone_of_bias(FsCell bias)
{
    g_autofree char *text = g_strndup(bias.text, bias.length);
    gint64 minutes;
    return g_ascii_string_to_signed(text, 10, -14 * 60, 14 * 60, &minutes, NULL)
               ? g_time_zone_new_offset((int)-minutes * FS_MINUTE)
               : NULL;
}

static GTimeZone *zone_of_offset(const char *stated)
{
    g_autofree char *midnight = g_strconcat("0:00 ", stated, NULL);
    FsStamp stamp;
    return fs_stamp_read(midnight, strlen(midnight), &stamp) && stamp.has_zone
               ? g_time_zone_new_offset(stamp.offset)
               : NULL;
}

GTimeZone *fs_zone_of_column(const char *name, GTimeZone *usual)
{
    g_autofree char *lower = g_ascii_strdown(name, -1);
    FsCell unit = fs_name_bracket((FsCell){name, strlen(name)});
    g_autofree char *stated = g_strndup(unit.text, unit.length);
    if (g_str_has_suffix(lower, "utc") || g_str_has_prefix(lower, "utc") ||
        g_ascii_strcasecmp(stated, "utc") == 0)
        return g_time_zone_new_utc();
    if (fs_cell_is_one_of(unit, ambiguous))
        return g_str_equal(g_time_zone_get_identifier(usual), "UTC") ? NULL
                                                                     : g_time_zone_ref(usual);
    bool has_offset =
        g_ascii_strncasecmp(stated, "UTC", 3) == 0 || g_ascii_strncasecmp(stated, "GMT", 3) == 0;
    GTimeZone *zone = NULL;
    int offset;
    if (g_str_has_prefix(lower, "(pdh-"))
        zone = zone_of_bias(unit);
    else if (has_offset)
        zone = zone_of_offset(stated);
    else if (g_ascii_isupper(*stated) && !strpbrk(stated, ".0123456789"))
        zone = g_time_zone_new_identifier(stated); /* with a digit, GLib takes it for a rule */
    if (!zone && is_usual(unit, &offset))
        zone = g_time_zone_new_offset(offset);
    return zone ? zone : g_time_zone_ref(usual);
}
