/* A series' period and its split. */
#include <float.h>
#include <glib.h>

#include "base/random.h"
#include "project/project.h"

enum { DAY = 48, LENGTH = 28 * DAY };

static double values[LENGTH], trend[LENGTH], season[LENGTH], residual[LENGTH];

static double wave(size_t at, double period)
{
    return sin(2 * G_PI * (double)at / period);
}

static double line(size_t at)
{
    return 1e9 + (double)at / LENGTH;
}

/* A wave of height 1, or none for period 0, with noise, on a line too high for floats. */
static void fill(double period)
{
    FsRandom random = fs_random_new(1);
    for (size_t i = 0; i < LENGTH; i++)
        values[i] = line(i) + (period > 0 ? wave(i, period) : 0) + 0.05 * fs_random_normal(&random);
}

static void add_gaps(void)
{
    for (size_t i = 0; i < LENGTH; i++)
        if (i < 70 || i % 11 == 0 || (i > 600 && i < 700) || i > LENGTH - 5)
            values[i] = NAN;
}

static void checked_split(size_t length, size_t period)
{
    fs_series_split(values, length, period, trend, season, residual);
    for (size_t i = 0; i < length; i++) {
        if (isnan(values[i]))
            g_assert_true(isnan(trend[i]) && isnan(season[i]) && isnan(residual[i]));
        else
            g_assert_cmpfloat_with_epsilon(trend[i] + season[i] + residual[i], values[i], 1e-6);
    }
}

static void test_period(void)
{
    const size_t periods[] = {0, 9, 31, DAY, 7 * DAY};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        fill((double)periods[i]);
        g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, periods[i]);
        g_assert_cmpfloat_with_epsilon((double)fs_series_period(values, LENGTH, 0.5),
                                       (double)periods[i], 0.5 + (double)periods[i] / 100);
    }
}

static void test_day_is_preferred(void)
{
    fill(DAY / 2.0);
    g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, DAY);
    g_assert_cmpuint(fs_series_period(values, 2 * DAY - 1, DAY), ==, DAY / 2);
    fill(DAY + 1);
    g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, DAY);
}

static void test_slow_wave_is_not_daily(void)
{
    fill(240);
    g_assert_cmpuint(fs_series_period(values, LENGTH, 8), ==, 240);
}

static void test_period_despite_gaps_and_a_spike(void)
{
    fill(31);
    add_gaps();
    values[300] += 1e4;
    g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, 31);
}

static void test_period_of_narrow_pulses(void)
{
    for (size_t i = 0; i < LENGTH; i++)
        values[i] = i % 100 == 9;
    g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, 100);
}

static void test_split_recovers_the_parts(void)
{
    for (size_t period = 0; period <= DAY; period += DAY) {
        fill((double)period);
        add_gaps();
        values[300] += 500;
        checked_split(LENGTH, period);
        for (size_t i = 0; i < LENGTH; i++) {
            if (isnan(values[i]))
                continue;
            g_assert_cmpfloat_with_epsilon(trend[i], line(i), 0.15);
            g_assert_cmpfloat_with_epsilon(season[i], period ? wave(i, DAY) : 0, 0.15);
        }
        g_assert_cmpfloat_with_epsilon(residual[300], 500, 0.3);
    }
}

static void test_short_series(void)
{
    fill(4);
    for (size_t length = 0; length < 14; length++) {
        g_assert_cmpuint(fs_series_period(values, length, DAY), ==, 0);
        for (size_t period = 0; period <= length + 1; period++) {
            checked_split(length, period);
            for (size_t i = 0; i < length && (period < 2 || 2 * period > length); i++)
                g_assert_cmpfloat(season[i], ==, 0);
        }
    }
}

static void test_flat_and_empty_series(void)
{
    const double levels[] = {NAN, 0, 3.7, DBL_MAX};
    for (size_t turn = 0; turn < G_N_ELEMENTS(levels); turn++) {
        for (size_t i = 0; i < LENGTH; i++)
            values[i] = levels[turn];
        g_assert_cmpuint(fs_series_period(values, LENGTH, DAY), ==, 0);
        checked_split(LENGTH, DAY);
        g_assert_true(isnan(levels[turn]) || trend[9] == levels[turn]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/period/found", test_period);
    g_test_add_func("/period/day-is-preferred", test_day_is_preferred);
    g_test_add_func("/period/slow-wave-is-not-daily", test_slow_wave_is_not_daily);
    g_test_add_func("/period/despite-gaps-and-a-spike", test_period_despite_gaps_and_a_spike);
    g_test_add_func("/period/narrow-pulses", test_period_of_narrow_pulses);
    g_test_add_func("/split/recovers-the-parts", test_split_recovers_the_parts);
    g_test_add_func("/split/short-series", test_short_series);
    g_test_add_func("/split/flat-and-empty-series", test_flat_and_empty_series);
    return g_test_run();
}
