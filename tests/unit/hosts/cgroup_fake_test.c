/* The cgroup back end on trees of plain files, laid out as the kernel does. */
#include <ftw.h>
#include <stdio.h>
#include <unistd.h>

#include "cgroup_checks.h"

#define V1_NONE "9223372036854771712\n"
#define PRESSURE(total)                                                                            \
    "some avg10=0.00 avg60=0.00 avg300=0.00 total=" total "\n"                                     \
    "full avg10=0.00 avg60=0.00 avg300=0.00 total=1\n"

static char *root;
static FsHosts *hosts;

static void put(const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(root, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    g_assert_no_errno(g_mkdir_with_parents(folder, 0700));
    g_assert_true(
        g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL));
}

static void make_v2(void)
{
    put("cgroup.controllers", "cpuset cpu io memory\n");
    put("a/cpu.max", "80000 100000\n");
    put("a/memory.max", "536870912\n");
    put("a/memory.high", "max\n");
    put("a/db/cgroup.procs", "1\n");
    put("a/db/cpu.max", "12500 50000\n");
    put("a/db/memory.max", "134217728\n");
    put("a/db/memory.high", "max\n");
    put("a/db/cpu.stat", "usage_usec 9000000\nuser_usec 7000000\nsystem_usec 2000000\n"
                         "nr_throttled 5\nthrottled_usec 500000\n");
    put("a/db/memory.stat",
        "anon 20971520\nfile 52428800\nkernel_stack 524288\nsec_pagetables 7\npagetables 524288\n"
        "shmem 10485760\ninactive_anon 20971520\nactive_anon 9437184\ninactive_file 31457280\n"
        "active_file 10485760\nunevictable 1048576\nslab_reclaimable 999\n"
        "workingset_refault_file 30\npswpin 1\npswpout 2\npgmajfault 4\n");
    put("a/db/io.stat", "8:0 rbytes=100 wbytes=20 rios=1 wios=1 dbytes=9 dios=1\n"
                        "8:16 rbytes=200 wbytes=40 rios=1 wios=1 dbytes=9 dios=1\n");
    put("a/db/cpu.pressure", PRESSURE("1000000"));
    put("a/db/memory.pressure", PRESSURE("2000000"));
    put("a/db/io.pressure", PRESSURE("3000000"));
    hosts = open_hosts(root);
}

/* The same group, on a hybrid with combined CPU controllers. */
static void make_v1(void)
{
    put("cpu,cpuacct/a/cpu.cfs_quota_us", "80000\n");
    put("cpu,cpuacct/a/cpu.cfs_period_us", "100000\n");
    put("cpu,cpuacct/a/db/cgroup.procs", "1\n");
    put("cpu,cpuacct/a/db/cpu.cfs_quota_us", "12500\n");
    put("cpu,cpuacct/a/db/cpu.cfs_period_us", "50000\n");
    put("cpu,cpuacct/a/db/cpu.stat", "nr_periods 9\nnr_throttled 5\nthrottled_time 500000000\n");
    put("cpu,cpuacct/a/db/cpuacct.usage", "9000000000\n");
    put("cpu,cpuacct/a/db/cpuacct.stat", "user 700\nsystem 200\n");
    put("memory/memory.limit_in_bytes", V1_NONE);
    put("memory/a/memory.limit_in_bytes", "536870912\n");
    put("memory/a/db/cgroup.procs", "1\n");
    put("memory/a/db/memory.limit_in_bytes", "134217728\n");
    put("memory/a/db/memory.memsw.limit_in_bytes", V1_NONE);
    put("memory/a/db/memory.stat",
        "pgmajfault 1\nactive_anon 1\ntotal_workingset_refault 30\ntotal_pswpin 1\n"
        "total_pswpout 2\ntotal_pgmajfault 4\ntotal_inactive_anon 20971520\n"
        "total_active_anon 10485760\ntotal_inactive_file 31457280\ntotal_active_file 10485760\n"
        "total_unevictable 1048576\n");
    put("blkio/a/db/blkio.throttle.io_service_bytes_recursive",
        "8:0 Read 100\n8:0 Write 20\n8:0 Total 120\n8:16 Read 200\n8:16 Write 40\nTotal 360\n");
    put("unified/a/db/cpu.pressure", PRESSURE("1000000"));
    put("unified/a/db/memory.pressure", PRESSURE("2000000"));
    put("unified/a/db/io.pressure", PRESSURE("3000000"));
    hosts = open_hosts(root);
}

static void test_measures(void)
{
    const double expected[FS_NETWORK_IN] = {
        [FS_CPU_USED] = 9,
        [FS_CPU_SYSTEM] = 2,
        [FS_CPU_THROTTLED] = 0.5,
        [FS_CPU_PRESSURE] = 1,
        [FS_MEMORY_USED] = 31 * MIB,
        [FS_MEMORY_CACHE] = 40 * MIB,
        [FS_MEMORY_PRESSURE] = 2,
        [FS_PAGE_FAULTS] = 34,
        [FS_SWAPPED] = 3 * sysconf(_SC_PAGESIZE),
        [FS_DISK_READ] = 300,
        [FS_DISK_WRITTEN] = 60,
        [FS_DISK_PRESSURE] = 3,
    };
    FsReading reading = measured(hosts, "a/db");
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++)
        g_assert_cmpfloat(reading.values[i], ==, expected[i]);
    g_assert_true(isnan(reading.values[FS_NETWORK_IN]));
    g_assert_cmpfloat(reading.limit[FS_CPU], ==, 0.25);
    g_assert_cmpfloat(reading.most[FS_CPU], ==, 0.8);
    g_assert_cmpfloat(reading.limit[FS_MEMORY], ==, 128 * MIB);
    g_assert_cmpfloat(reading.most[FS_MEMORY], ==, 512 * MIB);
    g_assert_cmpstr(reading.host, ==, "local");
}

static void test_names(void)
{
    g_assert_cmpfloat(measured(hosts, "//a/./db/").values[FS_CPU_USED], ==, 9);
    static const char *const wrong[] = {"", "/", ".", "./", "/.", "..", "a/../a/db", "a/nothing"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        assert_unmeasurable(hosts, wrong[i]);
        g_assert_false(hosts->to->may_act(hosts, wrong[i], NULL));
        g_assert_false(hosts->to->claim(hosts, wrong[i], "me", NULL));
        g_assert_false(hosts->to->set_limit(hosts, wrong[i], FS_CPU, 0.5, NULL));
    }
    assert_listed(hosts, "", "a/db");
    assert_listed(hosts, "a/", "a/db");
    assert_listed(hosts, "a/db", "");
    g_assert_false(fs_cgroup_hosts_list(hosts, "nothing", NULL, NULL));
}

static void test_limits(void)
{
    g_assert_true(hosts->to->may_act(hosts, "a/db", NULL));
    set(hosts, "a/db", FS_CPU, 0.5);
    set(hosts, "a/db", FS_MEMORY, 200 * MIB + 1);
    static const double wrong[] = {0.9, 0.01, 0, -1, NAN, INFINITY};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        assert_refused(hosts, "a/db", FS_CPU, wrong[i]);
    assert_refused(hosts, "a/db", FS_MEMORY, 600 * MIB);
    assert_refused(hosts, "a/db", FS_MEMORY, 30 * MIB);
}

static FsHostRoom room(void)
{
    g_autoptr(GArray) rooms = g_array_new(false, false, sizeof(FsHostRoom));
    hosts->to->rooms(hosts, rooms);
    g_assert_cmpuint(rooms->len, ==, 1);
    return g_array_index(rooms, FsHostRoom, 0);
}

static void test_room(void)
{
    set(hosts, "a/db", FS_CPU, 0.5);
    g_assert_cmpfloat(room().taken[FS_CPU], ==, 0.5);
    g_assert_cmpfloat(room().taken[FS_MEMORY], >, 97 * MIB);
    g_assert_cmpfloat(room().capacity[FS_CPU], >=, 1);
    measured(hosts, "a");
    g_assert_cmpfloat(room().taken[FS_CPU], ==, 0.8);
}

static void test_claim(void)
{
    g_autoptr(FsHosts) other = open_hosts(root);
    g_autoptr(GError) error = NULL;
    g_assert_true(hosts->to->claim(hosts, "a/db", "me", NULL));
    g_assert_true(hosts->to->claim(hosts, "/a/db", "me", NULL));
    g_assert_false(other->to->claim(other, "a/db", "you", &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_BUSY);
    g_clear_pointer(&hosts, fs_hosts_close);
    g_assert_true(other->to->claim(other, "a/db", "you", NULL));
}

static void test_no_limit_is_restored(void)
{
    set(hosts, "a/db", FS_CPU, 0.8);
    assert_file(root, "a/db/cpu.max", "40000 50000");

    put("a/db/cpu.max", "max 50000\n");
    set(hosts, "a/db", FS_CPU, 0.3);
    set(hosts, "a/db", FS_CPU, 0.4);
    set(hosts, "a/db", FS_CPU, 0.8);
    assert_file(root, "a/db/cpu.max", "max");

    put("a/db/memory.max", "max\n");
    set(hosts, "a/db", FS_MEMORY, 100 * MIB);
    put("a/db/memory.max", "209715200\n"); /* its owner now wants a limit */
    set(hosts, "a/db", FS_MEMORY, 512 * MIB);
    assert_file(root, "a/db/memory.max", "536870912");
}

static void test_memory_high(void)
{
    put("a/db/memory.high", "104857600\n");
    put("a/memory.high", "419430400\n");
    g_assert_cmpfloat(measured(hosts, "a/db").limit[FS_MEMORY], ==, 100 * MIB);
    g_assert_cmpfloat(measured(hosts, "a/db").most[FS_MEMORY], ==, 400 * MIB);
    set(hosts, "a/db", FS_MEMORY, 228 * MIB);
    assert_file(root, "a/db/memory.max", "268435456");
    set(hosts, "a/db", FS_MEMORY, 100 * MIB);
    assert_file(root, "a/db/memory.max", "134217728");

    put("a/db/memory.max", "max\n");
    set(hosts, "a/db", FS_MEMORY, 200 * MIB);
    assert_file(root, "a/db/memory.max", "max");

    put("a/db/memory.max", "134217728\n");
    set(hosts, "a/db", FS_MEMORY, 300 * MIB);
}

static void test_memory_with_swap(void)
{
    static const char both[] = "memory/a/db/memory.memsw.limit_in_bytes";
    set(hosts, "a/db", FS_MEMORY, 64 * MIB);
    assert_file(root, both, "9223372036854771712");
    put(both, "134217728\n");
    set(hosts, "a/db", FS_MEMORY, 192 * MIB);
    assert_file(root, both, "268435456");
}

static void test_cpuset(void)
{
    put("b/cpuset.cpus.effective", "3\n");
    put("b/web/cpu.max", "400000 100000\n");
    g_assert_cmpfloat(measured(hosts, "b/web").limit[FS_CPU], ==, 1);
    put("b/cpuset.cpus.effective", "0-1,5\n");
    g_assert_cmpfloat(measured(hosts, "b/web").most[FS_CPU], ==, MIN(3, room().capacity[FS_CPU]));
}

static void test_missing_controllers(void)
{
    put("a/bare/cpu.stat", "usage_usec 1000000\n");
    FsReading reading = measured(hosts, "a/bare");
    g_assert_cmpfloat(reading.values[FS_CPU_USED], ==, 1);
    for (int i = FS_CPU_USED + 1; i < FS_MEASURES; i++)
        g_assert_true(isnan(reading.values[i]));
    g_assert_cmpmem(reading.limit, sizeof reading.limit, reading.most, sizeof reading.most);
    g_assert_false(hosts->to->may_act(hosts, "a/bare", NULL));
    assert_refused(hosts, "a/bare", FS_MEMORY, 64 * MIB);
}

static void test_only_in_some_hierarchies(void)
{
    put("memory/a/cache/cgroup.procs", "1\n");
    put("unified/a/cache/cpu.stat", "usage_usec 1000000\n");
    g_assert_cmpfloat(measured(hosts, "a/cache").values[FS_CPU_USED], ==, 1);
    assert_listed(hosts, "a", "a/cache a/db");
    assert_refused(hosts, "a/cache", FS_CPU, 0.5);
}

static void test_a_vm_is_listed_whole(void)
{
    put("cpu,cpuacct/a/vm/emulator/cgroup.procs", "2\n");
    put("cpu,cpuacct/a/vm/vcpu0/cgroup.procs", "2\n");
    put("cpu,cpuacct/a/vm/iothread1/cgroup.procs", "2\n");
    put("cpu,cpuacct/a/emulator/cgroup.procs", "3\n");
    assert_listed(hosts, "a", "a/db a/emulator a/vm");
    assert_listed(hosts, "a/vm", "");
}

static void test_no_cgroups(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *elsewhere = g_build_filename(root, "a", NULL);
    g_assert_null(fs_cgroup_hosts_open(elsewhere, &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_SYSTEM);
}

typedef struct {
    const char *name;
    void (*make)(void), (*test)(void);
} Case;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

static void run_case(const void *data)
{
    const Case *chosen = data;
    root = g_dir_make_tmp("forestall-XXXXXX", NULL);
    chosen->make();
    chosen->test();
    g_clear_pointer(&hosts, fs_hosts_close);
    g_assert_no_errno(nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS));
    g_free(root);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"/cgroup/v1/measures", make_v1, test_measures},
        {"/cgroup/v1/names", make_v1, test_names},
        {"/cgroup/v1/limits", make_v1, test_limits},
        {"/cgroup/v1/memory-with-swap", make_v1, test_memory_with_swap},
        {"/cgroup/v1/only-in-some-hierarchies", make_v1, test_only_in_some_hierarchies},
        {"/cgroup/v1/a-vm-is-listed-whole", make_v1, test_a_vm_is_listed_whole},
        {"/cgroup/v2/measures", make_v2, test_measures},
        {"/cgroup/v2/names", make_v2, test_names},
        {"/cgroup/v2/limits", make_v2, test_limits},
        {"/cgroup/v2/room", make_v2, test_room},
        {"/cgroup/v2/claim", make_v2, test_claim},
        {"/cgroup/v2/no-limit-is-restored", make_v2, test_no_limit_is_restored},
        {"/cgroup/v2/memory-high", make_v2, test_memory_high},
        {"/cgroup/v2/cpuset", make_v2, test_cpuset},
        {"/cgroup/v2/missing-controllers", make_v2, test_missing_controllers},
        {"/cgroup/none", make_v2, test_no_cgroups},
    };
    g_test_init(&argc, &argv, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i], run_case);
    return g_test_run();
}
