#include "base/random.h"
#include "store/columns.h"

/* Both short columns, which are packed as bits, and long ones. */
enum { MOST_ROWS = 1500, ROUNDS = 400 };

static double any_finite(FsRandom *random)
{
    double value = NAN;
    while (!isfinite(value))
        memcpy(&value, &(uint64_t){fs_random_next(random)}, sizeof value);
    return value;
}

/* Short decimals of any size, with gaps, and in some columns a value that is none. */
static void draw_values(FsRandom *random, double *values, size_t count)
{
    static const double odd[] = {-0.0, 0x1p-1074, 0x1p52, -0x1p63, 0.1 + 0.2, 1e-9, 1e-10};
    double scale = pow(10, (double)fs_random_below(random, 11));
    double size = pow(10, (double)fs_random_below(random, 17));
    bool has_gaps = fs_random_below(random, 2);
    for (size_t i = 0; i < count; i++)
        values[i] = has_gaps && fs_random_below(random, 2)
                        ? NAN
                        : (double)llround(fs_random_between(random, -size, size)) / scale;
    uint64_t pick = fs_random_below(random, 2 * G_N_ELEMENTS(odd));
    if (pick <= G_N_ELEMENTS(odd))
        values[fs_random_below(random, count)] =
            pick < G_N_ELEMENTS(odd) ? odd[pick] : any_finite(random);
}

static void test_values(void)
{
    FsRandom random = fs_random_new(1);
    for (int round = 0; round < ROUNDS; round++) {
        double values[MOST_ROWS], back[MOST_ROWS];
        size_t count = 1 + fs_random_below(&random, round % 4 ? MOST_ROWS : 3);
        draw_values(&random, values, count);
        FsWire out = fs_wire_writing(g_byte_array_new());
        fs_values_write(&out, values, count);
        fs_values_write(&out, values, count);
        g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(out.out);
        FsWire in = fs_wire_reading(bytes);
        fs_values_skip(&in);
        fs_values_read(&in, back, count);
        g_assert_true(!in.broken && in.at == in.end);
        g_assert_cmpmem(back, count * sizeof *back, values, count * sizeof *values);
    }
}

static size_t assert_times_come_back(const FsTime *times, size_t count)
{
    FsWire out = fs_wire_writing(g_byte_array_new());
    fs_times_write(&out, times, count);
    g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(out.out);
    FsWire in = fs_wire_reading(bytes);
    FsTime back[MOST_ROWS];
    fs_times_read(&in, back, count);
    g_assert_true(!in.broken && in.at == in.end);
    g_assert_cmpmem(back, count * sizeof *back, times, count * sizeof *times);
    return g_bytes_get_size(bytes);
}

static void test_times(void)
{
    static const FsTime units[] = {1, 1000, 1000000, FS_NANOSECONDS};
    FsRandom random = fs_random_new(2);
    FsTime times[MOST_ROWS];
    for (int round = 0; round < ROUNDS; round++) {
        FsTime unit = units[round % 4];
        size_t count = 1 + fs_random_below(&random, MOST_ROWS);
        times[0] = (FsTime)fs_random_next(&random) / 2 / unit * unit;
        for (size_t i = 1; i < count; i++)
            times[i] = times[i - 1] + unit * (1 + (FsTime)fs_random_below(&random, 100000));
        assert_times_come_back(times, count);
    }
    assert_times_come_back((FsTime[]){INT64_MIN, -1, 0, INT64_MAX}, 4);

    for (size_t i = 0; i < MOST_ROWS; i++)
        times[i] = fs_time_of(1767571200 + 300 * (int64_t)i);
    g_assert_cmpuint(assert_times_come_back(times, MOST_ROWS), <, 64);
}

static bool reads_whole(const uint8_t *data, size_t size, size_t count)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    FsWire in = fs_wire_reading(bytes);
    double values[MOST_ROWS];
    fs_values_read(&in, values, count);
    g_assert_true(in.at <= in.end);
    return !in.broken;
}

/* Checksums catch changed bytes. Here they must only never lead a reader astray. */
static void test_damaged_values(void)
{
    FsRandom random = fs_random_new(3);
    for (int round = 0; round < ROUNDS; round++) {
        double values[MOST_ROWS];
        size_t count = round / 8 % 2 ? MOST_ROWS : 300;
        draw_values(&random, values, count);
        g_autoptr(GByteArray) bytes = g_byte_array_new();
        fs_values_write(&(FsWire){.out = bytes}, values, count);
        g_assert_true(reads_whole(bytes->data, bytes->len, count));
        g_assert_false(reads_whole(bytes->data, fs_random_below(&random, bytes->len), count));
        bytes->data[fs_random_below(&random, MIN(bytes->len, 24))] ^= 1 << round % 8;
        reads_whole(bytes->data, bytes->len, count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/columns/values", test_values);
    g_test_add_func("/columns/times", test_times);
    g_test_add_func("/columns/damaged-values", test_damaged_values);
    return g_test_run();
}
