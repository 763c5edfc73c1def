#include "detect/period.h"

#include "detect/period_kernel.h"
#include "period_signals.h"

enum { COUNT = 128 };

typedef double Shape(double time, double period);

static double sawtooth(double time, double period)
{
    return 2 * fmod(time, period) / period;
}

static double narrow_pulse(double time, double period)
{
    return fmod(time, period) < 1 ? 5 : 0;
}

static double wide_pulse(double time, double period)
{
    return fmod(time, period) < period / 4 ? 2 : 0;
}

static double strong_harmonic(double time, double period)
{
    return sine(time, period) + 1.5 * sine(2 * time, period);
}

static FsPeriod find(const float *values, size_t count)
{
    FsPeriodFinder *finder = fs_period_finder_new(count);
    FsPeriod period = fs_period_find(finder, values);
    fs_period_finder_free(finder);
    return period;
}

static void test_finds_the_fundamental(void)
{
    static const struct {
        Shape *shape;
        int shortest, longest;
    } cases[] = {{sine, 3, 62},
                 {sawtooth, 3, 62},
                 {narrow_pulse, 3, COUNT / 3},
                 {wide_pulse, 3, 62},
                 {strong_harmonic, 5, 62}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    float values[COUNT];
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        for (int length = cases[c].shortest; length <= cases[c].longest; length++) {
            int phase = g_rand_int_range(random, 0, length);
            for (int i = 0; i < COUNT; i++)
                values[i] = cases[c].shape(i + phase, length) + 0.05 * (i + gaussian(random));
            FsPeriod period = find(values, COUNT);
            g_assert_cmpint(period.lag, ==, length);
            g_assert_cmpfloat(period.strength, >, 0.95);
        }
    }
}

static void test_refines_between_samples(void)
{
    float wave[COUNT], saw[COUNT];
    for (int round = 0; round < 22; round++) {
        double length = 10.5 + 1.37 * round;
        for (int i = 0; i < COUNT; i++) {
            wave[i] = sine(i, length);
            saw[i] = sawtooth(i, length);
        }
        g_assert_cmpfloat_with_epsilon(find(wave, COUNT).exact, length, 0.05);
        g_assert_cmpfloat_with_epsilon(find(saw, COUNT).exact, length, 0.5);
    }
}

static void test_needs_fourteen_points(void)
{
    float values[FS_PERIOD_LEAST_POINTS];
    for (int i = 0; i < FS_PERIOD_LEAST_POINTS; i++)
        values[i] = sine(i, 14.0 / 3);
    g_assert_cmpint(find(values, 14).lag, ==, 5);
    g_assert_cmpint(find(values, 13).lag, ==, 0);
    g_assert_cmpint(find(values, 0).lag, ==, 0);
}

static void test_noise_seldom_has_one(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    float values[COUNT];
    for (int count = FS_PERIOD_LEAST_POINTS; count <= COUNT; count += 19) {
        int found = 0;
        for (int trial = 0; trial < 1000; trial++) {
            for (int i = 0; i < count; i++)
                values[i] = gaussian(random);
            found += find(values, count).lag != 0;
        }
        g_assert_cmpint(found, <=, 15);
    }
}

static void test_lines_steps_and_stray_pulses_have_none(void)
{
    for (int at = 0; at < COUNT; at++) {
        float line[COUNT], step[COUNT], pulses[COUNT];
        for (int i = 0; i < COUNT; i++) {
            line[i] = 1000 + 0.1 * at * i;
            step[i] = i >= at;
            pulses[i] = i == 40 || i == at;
        }
        g_assert_cmpint(find(line, COUNT).lag, ==, 0);
        g_assert_cmpint(find(step, COUNT).lag, ==, 0);
        g_assert_cmpint(find(pulses, COUNT).lag, ==, 0);
    }
}

static void test_any_scale_and_after_nan(void)
{
    enum { UNEVEN = 51 };
    FsPeriodFinder *finder = fs_period_finder_new(UNEVEN);
    float values[UNEVEN];
    for (int exponent = -35; exponent <= 35; exponent += 5) {
        double scale = pow(10, exponent);
        for (int i = 0; i < UNEVEN; i++)
            values[i] = scale * (7 + sine(i, 12));
        g_assert_cmpint(fs_period_find(finder, values).lag, ==, 12);
        values[9] = NAN;
        g_assert_cmpint(fs_period_find(finder, values).lag, ==, 0);
    }
    fs_period_finder_free(finder);
}

static void test_widths_give_the_same_bits(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    float values[400];
    for (int count = 30; count < 400; count += 7) {
        double length = g_rand_double_range(random, 4, count / 3.0);
        for (int i = 0; i < count; i++)
            values[i] = sine(i, length) + 0.4 * gaussian(random);
        FsPeriod widest = find(values, count);
        g_assert_cmpint(widest.lag, >, 0);
        FOR_EACH_WIDTH(lanes)
        {
            FsPeriod period = find(values, count);
            g_assert_cmpmem(&period, sizeof period, &widest, sizeof widest);
        }
    }
}

static void test_periodogram_matches_the_definition(void)
{
    enum { POINTS = 501, BINS = POINTS / 3, SIZE = 2 * POINTS + FS_PERIOD_PADDING };
    float values[SIZE] = {0}, twice_cosine[SIZE] = {0}, power[SIZE];
    FsPeriodWindow window = {.count = POINTS,
                             .last_bin = BINS,
                             .twice_cosine = twice_cosine,
                             .detrended = values,
                             .power = power};
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < POINTS; i++) {
        values[i] = sine(i, 200) + sine(i, 7) + gaussian(random);
        twice_cosine[i] = 2 * cos(2 * G_PI * i / POINTS);
        window.energy += values[i] * values[i];
    }
    FOR_EACH_WIDTH(lanes)
    {
        FS_KERNEL_PICK(fs_period_kernel, lanes)->periodogram(&window);
        for (int bin = 1; bin <= BINS; bin++) {
            double real = 0, imaginary = 0;
            for (int i = 0; i < POINTS; i++) {
                real += values[i] * cos(2 * G_PI * bin * i / POINTS);
                imaginary += values[i] * sine(bin * i, POINTS);
            }
            double share = 2 * (real * real + imaginary * imaginary) / (POINTS * window.energy);
            g_assert_cmpfloat_with_epsilon(power[bin], share, 1e-3);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/period/finds-the-fundamental", test_finds_the_fundamental);
    g_test_add_func("/period/refines-between-samples", test_refines_between_samples);
    g_test_add_func("/period/needs-fourteen-points", test_needs_fourteen_points);
    g_test_add_func("/period/noise-seldom-has-one", test_noise_seldom_has_one);
    g_test_add_func("/period/lines-steps-and-stray-pulses",
                    test_lines_steps_and_stray_pulses_have_none);
    g_test_add_func("/period/any-scale-and-after-nan", test_any_scale_and_after_nan);
    g_test_add_func("/period/widths-give-the-same-bits", test_widths_give_the_same_bits);
    g_test_add_func("/period/periodogram", test_periodogram_matches_the_definition);
    return g_test_run();
}
