#include "fixture.h"
#include "input/time_text.h"

/* As a rule, so that the test needs no zone files. */
#define BERLIN "CET-1CEST,M3.5.0,M10.5.0/3"

static void test_spellings(void)
{
    static const char *const spellings[] = {"2024-03-14T15:30:00Z",
                                            "2024-03-14 15:30",
                                            " 2024/3/14 15:30:00.000 UTC ",
                                            "2024-03-14t17:00:00+01:30",
                                            "2024-03-14 10:30:00 -0500 EST",
                                            "20240314T153000Z",
                                            "20240314153000",
                                            "2024-03-14 16:30:00 CET",
                                            "Thu Mar 14 08:30:00 PDT 2024",
                                            "14.03.2024 15:30",
                                            "14.3.2024 15.30.00",
                                            "2024-03-14 3:30 p.m.",
                                            "14/03/2024 15:30",
                                            "3/14/24 3:30 PM",
                                            "14-Mar-2024 15:30:00",
                                            "March 14th, 2024 at 3:30pm",
                                            "Thu, 14 Mar 2024 15:30:00 GMT",
                                            "Thu Mar 14 15:30:00 UTC 2024",
                                            "14/Mar/2024:16:30:00 +0100",
                                            "1710430200",
                                            "1710430200.0",
                                            "1710430200000",
                                            "1710430200000000",
                                            "1710430200000000000",
                                            "1.710430200000000000e+09"};
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    for (size_t i = 0; i < G_N_ELEMENTS(spellings); i++) {
        g_autoptr(GError) error = NULL;
        FsTime time = 0;
        fs_time_parse(spellings[i], utc, &time, &error);
        g_assert_no_error(error);
        g_assert_cmpint(time, ==, 1710430200 * FS_NANOSECONDS);
        g_autofree char *table =
            g_strdup_printf("time;v\n%s;1\n%s;2\n", spellings[i], spellings[i]);
        expect_table(table, "t v 1710430200=2\n1 repeats\n");
    }
}

static void test_single_times(void)
{
    static const char *const refused[] = {"",
                                          "now",
                                          "10:30",
                                          "2024-02-30",
                                          "2024-03-14 25:00",
                                          "03/04/2024",
                                          "2024-03-14 10:00 CST",
                                          "1.71043E+09",
                                          "9999-01-01",
                                          "99999999999",
                                          "2024-03-31 02:30",
                                          "2024-10-27 02:30"};
    g_autoptr(GTimeZone) berlin = g_time_zone_new_identifier(BERLIN);
    FsTime time = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++)
        g_assert_false(fs_time_parse(refused[i], berlin, &time, NULL));
    g_assert_true(fs_time_parse("2024-07-01", berlin, &time, NULL));
    g_assert_cmpint(time, ==, 1719784800 * FS_NANOSECONDS);
    g_assert_true(fs_time_parse("1710430200.123456789", berlin, &time, NULL));
    g_assert_cmpint(time, ==, 1710430200123456789);
}

static void test_dates_agree_with_glib(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(GString) table = g_string_new("time,v\n"), expected = g_string_new("t v");
    gint64 seconds = -100000000;
    for (int row = 0; row < 5000; row++) {
        seconds += g_rand_int_range(random, 1, row % 10 ? 9000 : 9000000);
        g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds);
        g_autofree char *text = g_date_time_format_iso8601(date);
        g_string_append_printf(table, "%s,1\n", text);
        g_string_append_printf(expected, " %" G_GINT64_FORMAT "=1", seconds);
    }
    expect_table(table->str, g_string_append_c(expected, '\n')->str);
}

static void test_fractions_of_a_second(void)
{
    expect_table(
        "t,v\n1970-01-01T00:00:01.250Z,1\n1970-01-01T00:00:02.075Z,2\n1970-01-01T00:00:03.5Z,3\n"
        "1970-01-01T00:00:04.7Z,4\n1970-01-01T00:00:05Z,5\n1970-01-01T00:00:06.12345678901Z,"
        "6\n1970-01-01T00:00:07.98765432101Z,7\n",
        "t v 1.25=1 2.075=2 3.5=3 4.7=4 5=5 6.123456789=6 7.987654321=7\n");
    expect_table("t,v\n1970-01-01T00:00:01.250Z,1\n1970-01-01T00:00:02.2x0Z,2\n",
                 "error: t.csv:3: the time");
}

static void test_epochs(void)
{
    expect_table("t,v\n0,1\n0.25,2\n60,3\n", "t v 0=1 0.25=2 60=3\n");
    expect_table("Timestamp [ms],v\n1375308176,1\n", "t v 1375308176=1\n");
    expect_table("time,v\n1700000000000,1\n1700000060,2\n",
                 "error: t.csv:3: the time \"1700000060\" is in another unit");
    expect_table("time,v\n45292,1\n45292.041667,2\n", "error: t.csv:2: the times look like");
    expect_table("date,v\n20240101,1\n20240102,2\n", "t v 1704067200=1 1704153600=2\n");
}

static void test_day_or_month_first(void)
{
    expect_table("date,v\n01/02/2024,1\n13/02/2024,2\n", "t v 1706745600=1 1707782400=2\n");
    expect_table("date,v\n02/01/2024,1\n02/13/2024,2\n03/01/2024,3\n",
                 "t v 1706745600=1 1707782400=2 1709251200=3\n");
    expect_table("time,v\n02/01/2024 23:00:00 +0100,1\n02/01/2024 23:30:00 +0100,2\n"
                 "02/02/2024 00:00:00 +0100,3\n",
                 "t v 1706824800=1 1706826600=2 1706828400=3\n");
    expect_table("date,v\n01/02/2024,1\n01/03/2024,2\n",
                 "error: t.csv:2: \"01/02/2024\" may have the day or the month first");
    expect_table("date,v\n13/02/2024,1\n02/14/2024,2\n",
                 "error: t.csv:3: the time \"02/14/2024\" has day and month in another order");
}

static void test_choice_of_column(void)
{
    expect_table("Time,v,Date\n10:00,1,2024-01-01\n", "t v 1704103200=1\n");
    expect_table("time,timestamp\n0.5,1700000000\n", "t time 1700000000=0.5\n");
    expect_table("Date,Uhrzeit,v\n2024-01-01,10:00,1\n", "t v 1704103200=1\n");
    expect_table("Zeit;v\n2024-01-01 10:00;1\n", "t v 1704103200=1\n");
    expect_table("Time (UTC+02:00),v\n2024-01-01 12:00,1\n", "t v 1704103200=1\n");
    expect_table("time,v\n10:00,1\n", "error: t.csv:2: the time \"10:00\" has no date");
}

static void expect_in_berlin(const char *const *clocks, const char *expected)
{
    g_autoptr(GTimeZone) berlin = g_time_zone_new_identifier(BERLIN);
    g_autoptr(GString) table = g_string_new("time,v\n");
    for (int row = 0; clocks[row]; row++)
        g_string_append_printf(table, "2024-%s,%d\n", clocks[row], row);
    put("t.csv", table->str);
    expect_with(LIST("t.csv"), (FsInputOptions){.zone = berlin}, expected);
}

static void test_daylight_saving(void)
{
    expect_in_berlin(
        LIST("10-27 01:30", "10-27 02:00", "10-27 02:30", "10-27 02:00", "10-27 03:00"),
        "t v 1729985400=0 1729987200=1 1729989000=2 1729990800=3 1729994400=4\n");
    expect_in_berlin(LIST("10-27 03:00", "10-27 02:00", "10-27 02:00", "10-27 01:00"),
                     "t v 1729983600=3 1729987200=2 1729990800=1 1729994400=0\n");
    expect_in_berlin(LIST("10-27 01:30", "10-27 02:00"), "t v 1729985400=0 1729987200=1\n");
    expect_in_berlin(LIST("10-27 01:30", "10-27 02:00", "10-27 02:30", "10-27 03:00"),
                     "error: t.csv:3: clocks in " BERLIN " show 2024-10-27T02:00:00 twice");
    expect_in_berlin(LIST("03-31 01:30", "03-31 02:30"),
                     "error: t.csv:3: clocks in " BERLIN " skip");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(spellings);
    ADD_TEST(single_times);
    ADD_TEST(dates_agree_with_glib);
    ADD_TEST(fractions_of_a_second);
    ADD_TEST(epochs);
    ADD_TEST(day_or_month_first);
    ADD_TEST(choice_of_column);
    ADD_TEST(daylight_saving);
    return g_test_run();
}
