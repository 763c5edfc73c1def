#include "report/units.h"

typedef struct {
    const char *metric, *unit;
    double amount;
    const char *reading;
} Case;

static void check(const Case *cases, size_t count, bool is_counter)
{
    for (const Case *at = cases; at < cases + count; at++) {
        g_auto(FsLadder) ladder = fs_ladder_of(at->metric, at->unit, is_counter);
        FsUnit unit = fs_ladder_rung(&ladder, at->amount);
        g_autofree char *reading = g_strdup_printf("%g%s%s", at->amount / unit.factor, unit.label,
                                                   ladder.suffix ? ladder.suffix : "");
        g_assert_cmpstr(reading, ==, at->reading);
    }
}

static void test_stated_units(void)
{
    static const Case cases[] = {
        {"Memory", "KB", 8388608, "8 GiB"},
        {"Disk", "KB/s", 12500, "12.5 MB/s"},
        {"CPU", "MHZ", 5850, "5.85 GHz"},
        {"CPU", "MHZ", 0, "0 MHz"},
        {"CPU", "%", 1200, "1200%"},
        {"uplink", "Mb/s", 2500, "2.5 Gbit/s"},
        {"uplink", "Mbps", 2500, "2.5 Gbit/s"},
        {"uplink", "MBps", 2500, "2.5 GB/s"},
        {"queued", "Mb", 0.5, "500 kbit"},
        {"copy", "MiB/s", 2048, "2 GiB/s"},
        {"uptime", "s", 5400, "1.5 h"},
        {"fan_ms", "rpm", 900, "900 rpm"},
        {"odd", "kb kib", 2, "2 kb kib"},
        {"sent", "bytes_per_sec", 2000, "2 KB/s"},
    };
    check(cases, G_N_ELEMENTS(cases), false);
}

static void test_name_endings(void)
{
    static const Case cases[] = {
        {"heap_bytes{area=\"old_ms\"}", "", 0x3p30, "3 GiB"},
        {"free_bytes", "", -2048, "-2 KiB"},
        {"cpu_percent", "", 42, "42%"},
        {"latency_ms", "", 1500, "1.5 s"},
        {"wait_seconds", "", 0.012, "12 ms"},
        {"disk_write_mb_per_s", "", 0.25, "250 KB/s"},
        {"requests_per_s", "", 1200, "1.2k/s"},
        {"temperature_celsius", "", 61, "61 °C"},
        {"disk_b", "", 2000, "2k"},
        {"ops_sec", "", 90, "90"},
        {"trailing_", "", 7, "7"},
        {"", "", 7, "7"},
    };
    check(cases, G_N_ELEMENTS(cases), false);
}

static void test_counters(void)
{
    static const Case cases[] = {
        {"sent_bytes_total", "", 2e6, "2 MB/s"},
        {"errors_total", "", 3, "3/s"},
        {"cpu_seconds_total", "", 0.5, "0.5 seconds/s"},
        {"sent", "packets", 3000, "3k packets/s"},
    };
    check(cases, G_N_ELEMENTS(cases), true);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/units/stated", test_stated_units);
    g_test_add_func("/units/name-endings", test_name_endings);
    g_test_add_func("/units/counters", test_counters);
    return g_test_run();
}
