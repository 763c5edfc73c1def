#include "base/time.h"

#include "base/random.h"

enum { DRAWS = 10000 };

static int64_t draw_seconds(FsRandom *random)
{
    return (int64_t)fs_random_next(random) / FS_NANOSECONDS;
}

static void test_floor_division(void)
{
    FsRandom random = fs_random_new(1);
    for (int draw = 0; draw < DRAWS; draw++) {
        int64_t value = draw_seconds(&random);
        int64_t divisor = 1 + (int64_t)fs_random_below(&random, draw % 2 ? 4 : FS_WEEK);
        int64_t rest = fs_floor_mod(value, divisor);
        g_assert_true(rest >= 0 && rest < divisor);
        g_assert_cmpint(fs_floor_div(value, divisor) * divisor + rest, ==, value);
    }
    g_assert_cmpint(fs_time_seconds(-1), ==, -1);
}

static void test_format_matches_glib(void)
{
    FsRandom random = fs_random_new(2);
    for (int draw = 0; draw < DRAWS; draw++) {
        int64_t seconds = draw_seconds(&random);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(seconds);
        g_autofree char *expected = g_date_time_format_iso8601(time);
        char text[FS_TIME_TEXT_SIZE];
        g_assert_cmpstr(fs_time_format(seconds, text), ==, expected);
    }
}

static void test_local_time_follows_daylight_saving(void)
{
    g_autoptr(GTimeZone) berlin = g_time_zone_new_identifier("Europe/Berlin");
    int64_t change = 1774746000; /* 2026-03-29T01:00:00Z */
    g_assert_cmpint(fs_time_local(berlin, change - 1), ==, change - 1 + FS_HOUR);
    g_assert_cmpint(fs_time_local(berlin, change), ==, change + 2 * FS_HOUR);
}

static void test_duration_round_trip(void)
{
    FsRandom random = fs_random_new(3);
    for (int draw = 0; draw < DRAWS; draw++) {
        int total = 1 + (int)fs_random_below(&random, 100 * FS_WEEK);
        g_autofree char *bare = g_strdup_printf("%d", total);
        g_autofree char *parts = g_strdup_printf("%dw%dd%dh%dm%ds", total / FS_WEEK,
                                                 total % FS_WEEK / FS_DAY, total % FS_DAY / FS_HOUR,
                                                 total % FS_HOUR / FS_MINUTE, total % FS_MINUTE);
        int64_t from_bare = 0, from_parts = 0;
        g_assert_true(fs_duration_parse(bare, &from_bare) && fs_duration_parse(parts, &from_parts));
        g_assert_cmpint(from_bare, ==, total);
        g_assert_cmpint(from_parts, ==, total);
    }
}

static void test_bad_durations(void)
{
    const char *texts[] = {"",    "0",  "0m",   "-5m", "+5m",    " 5m",
                           "5m ", "5x", "1.5h", "m",   "1h30",   "5mm",
                           "5 m", "5M", "1e3",  "0x5", "99999w", "99999999999999999999s"};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++) {
        int64_t seconds = 7;
        g_assert_false(fs_duration_parse(texts[index], &seconds));
        g_assert_cmpint(seconds, ==, 7);
    }
}

static void test_duration_in_words(void)
{
    const struct {
        int64_t seconds;
        const char *words;
    } cases[] = {{0, "0 s"},      {59, "59 s"},    {90, "1.5 min"},   {2100, "35 min"},
                 {9000, "2.5 h"}, {86400, "24 h"}, {259200, "3 days"}};
    for (size_t index = 0; index < G_N_ELEMENTS(cases); index++) {
        char text[FS_DURATION_TEXT_SIZE];
        g_assert_cmpstr(fs_duration_describe(cases[index].seconds, text), ==, cases[index].words);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/time/floor-division", test_floor_division);
    g_test_add_func("/time/format", test_format_matches_glib);
    g_test_add_func("/time/local", test_local_time_follows_daylight_saving);
    g_test_add_func("/duration/round-trip", test_duration_round_trip);
    g_test_add_func("/duration/bad", test_bad_durations);
    g_test_add_func("/duration/in-words", test_duration_in_words);
    return g_test_run();
}
