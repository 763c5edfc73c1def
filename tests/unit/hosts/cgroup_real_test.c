/* The cgroup back end on the kernel's own groups, made beneath the one that this runs in. */
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "cgroup_checks.h"
#include "hosts/cgroup_files.h"
#include "hosts/cgroup_tree.h"

enum { TOUCHED_BYTES = 32 << 20, MANY = 1000 };

static const FsHierarchy joined[] = {FS_IN_CPU, FS_IN_MEMORY, FS_IN_CPUACCT, FS_IN_BLKIO,
                                     FS_IN_UNIFIED};
static FsCgroupTree tree;
static FsHosts *hosts;
static char top[48], target[64];

static bool make_group(const char *name)
{
    g_auto(FsCgroup) group = {0};
    bool is_made = fs_cgroup_locate(&group, &tree, name, NULL);
    for (size_t i = 0; is_made && i < G_N_ELEMENTS(joined); i++) {
        const char *folder = group.folders[joined[i]];
        is_made = !folder || !mkdir(folder, 0755) || errno == EEXIST;
    }
    return is_made;
}

static void remove_tree(const char *folder)
{
    g_autoptr(GPtrArray) children = g_ptr_array_new_with_free_func(g_free);
    fs_cgroup_children(folder, children);
    for (guint i = 0; i < children->len; i++)
        remove_tree(children->pdata[i]);
    rmdir(folder);
}

static void remove_group(const char *name)
{
    g_auto(FsCgroup) group = {0};
    g_assert_true(fs_cgroup_locate(&group, &tree, name, NULL));
    for (size_t i = 0; i < G_N_ELEMENTS(joined); i++)
        if (group.folders[joined[i]])
            remove_tree(group.folders[joined[i]]);
}

static bool write_to(const char *name, FsHierarchy in, const char *file, const char *text)
{
    g_auto(FsCgroup) group = {0};
    return fs_cgroup_locate(&group, &tree, name, NULL) && group.folders[in] &&
           fs_cgroup_write(group.folders[in], file, text, NULL);
}

/* A process in the target that has touched its memory and spins. 0 if it could not be set up. */
static pid_t start_worker(int namespaces)
{
    int ready[2];
    g_assert_no_errno(pipe(ready));
    pid_t worker = fork();
    g_assert_cmpint(worker, >=, 0);
    if (!worker) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        for (size_t i = 0; i < G_N_ELEMENTS(joined); i++)
            write_to(target, joined[i], "cgroup.procs", "0");
        int flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE;
        if (mmap(NULL, TOUCHED_BYTES, PROT_READ | PROT_WRITE, flags, -1, 0) == MAP_FAILED ||
            unshare(namespaces) || write(ready[1], "", 1) != 1)
            _exit(1);
        for (;;)
            getppid();
    }
    close(ready[1]);
    char byte;
    bool is_ready = read(ready[0], &byte, 1) == 1;
    close(ready[0]);
    if (!is_ready)
        waitpid(worker, NULL, 0);
    return is_ready ? worker : 0;
}

static void end_worker(pid_t worker)
{
    g_assert_true(worker > 0 && !kill(worker, SIGKILL) && waitpid(worker, NULL, 0) == worker);
}

static void test_quota_binds(void)
{
    set(hosts, target, FS_CPU, 0.05);
    set(hosts, target, FS_MEMORY, 64 * MIB);
    pid_t worker = start_worker(0);
    FsReading before = measured(hosts, target);
    gint64 started = g_get_monotonic_time();
    g_usleep(G_USEC_PER_SEC);
    FsReading now = measured(hosts, target);
    double rates[FS_MEASURES];
    fs_reading_rates(&before, &now, (g_get_monotonic_time() - started) / 1e6, rates);

    g_assert_cmpfloat_with_epsilon(rates[FS_CPU_USED], 0.05, 0.04);
    g_assert_cmpfloat(rates[FS_CPU_THROTTLED], >, 0);
    g_assert_cmpfloat_with_epsilon(rates[FS_MEMORY_USED], TOUCHED_BYTES, 8 * MIB);
    g_assert_true(isnan(rates[FS_NETWORK_IN]));
    assert_listed(hosts, top, target);
    assert_refused(hosts, target, FS_MEMORY, 16 * MIB);
    end_worker(worker);
    assert_listed(hosts, top, "");
}

static void test_ancestors_and_no_limit(void)
{
    set(hosts, top, FS_CPU, 0.2);
    set(hosts, top, FS_MEMORY, 100 * MIB);
    FsReading first = measured(hosts, target);
    g_assert_cmpfloat(first.limit[FS_CPU], ==, 0.2);
    g_assert_cmpfloat(first.most[FS_MEMORY], ==, 100 * MIB);
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        set(hosts, target, resource, first.most[resource] / 2);
        set(hosts, target, resource, first.most[resource]);
        set(hosts, top, resource, 2 * first.most[resource]);
        g_assert_cmpfloat(measured(hosts, target).limit[resource], ==, 2 * first.most[resource]);
    }
}

static void test_second_memory_limit(void)
{
    set(hosts, target, FS_MEMORY, 64 * MIB);
    const char *second = tree.is_v2 ? "memory.high" : "memory.memsw.limit_in_bytes";
    if (!write_to(target, FS_IN_MEMORY, second, "64M")) {
        g_test_skip("this kernel does not account for swap");
        return;
    }
    set(hosts, target, FS_MEMORY, 128 * MIB);
    set(hosts, target, FS_MEMORY, 32 * MIB);
    g_autofree char *folder = g_build_filename(tree.own[FS_IN_MEMORY], target, NULL);
    assert_file(folder, second, "33554432");
}

static void test_made_again(void)
{
    g_autoptr(FsHosts) other = open_hosts(FS_CGROUP_ROOT);
    set(hosts, target, FS_CPU, 0.1);
    g_assert_true(hosts->to->claim(hosts, target, "me", NULL));
    remove_group(target);
    assert_unmeasurable(hosts, target);
    g_assert_true(make_group(target));
    set(other, target, FS_CPU, 0.2);
    g_assert_cmpfloat(measured(hosts, target).limit[FS_CPU], ==, 0.2);
    g_assert_true(hosts->to->claim(hosts, target, "me", NULL));
    g_assert_false(other->to->claim(other, target, "you", NULL));
}

static void test_own_network(void)
{
    set(hosts, target, FS_CPU, 0.2);
    for (int restart = 0; restart < 2; restart++) {
        pid_t worker = start_worker(CLONE_NEWNET);
        if (!worker) {
            g_test_skip("making a network namespace needs CAP_SYS_ADMIN");
            return;
        }
        g_assert_cmpfloat(measured(hosts, target).values[FS_NETWORK_OUT], ==, 0);
        g_assert_cmpfloat(measured(hosts, top).values[FS_NETWORK_IN], ==, 0);
        end_worker(worker);
        g_assert_true(isnan(measured(hosts, target).values[FS_NETWORK_IN]));
    }
}

/* Milliseconds of processor time for each. */
static double measure_many(int count, bool claims)
{
    clock_t started = clock();
    for (int i = 0; i < count; i++) {
        g_autofree char *name = g_strdup_printf("%s/%d", top, i);
        g_assert_true(!claims || hosts->to->claim(hosts, name, "me", NULL));
        g_assert_false(isnan(measured(hosts, name).values[FS_MEMORY_USED]));
    }
    return 1e3 * (clock() - started) / CLOCKS_PER_SEC / count;
}

/* Lowers the hard limit on descriptors for good, and so comes last. */
static void test_many(void)
{
    for (int i = 0; i < MANY; i++) {
        g_autofree char *name = g_strdup_printf("%s/%d", top, i);
        g_assert_true(make_group(name));
    }
    for (int count = MANY / 10; count <= MANY; count *= 10) {
        measure_many(count, true);
        g_test_message("%.3f ms for each of %d", measure_many(count, false), count);
    }

    fs_hosts_close(hosts);
    g_assert_no_errno(setrlimit(RLIMIT_NOFILE, &(struct rlimit){1024, 1024}));
    hosts = open_hosts(FS_CGROUP_ROOT);
    measure_many(MANY, true);
    g_test_message("%.3f ms for each with 1,024 descriptors", measure_many(MANY, false));
}

typedef struct {
    const char *name;
    void (*test)(void);
} Case;

static bool make_groups(void)
{
    return tree.mounts[FS_IN_CPU] && tree.mounts[FS_IN_MEMORY] && make_group(top) &&
           (!tree.is_v2 || write_to(top, FS_IN_CPU, "cgroup.subtree_control", "+cpu +memory")) &&
           make_group(target);
}

static void run_case(const void *data)
{
    if (make_groups()) {
        hosts = open_hosts(FS_CGROUP_ROOT);
        ((const Case *)data)->test();
        fs_hosts_close(hosts);
    } else {
        g_test_skip("needs root, and a cgroup whose children get the cpu and memory controllers");
    }
    remove_group(top);
}

int main(int argc, char **argv)
{
    static const Case cases[] = {
        {"/cgroup/real/quota-binds", test_quota_binds},
        {"/cgroup/real/ancestors-and-no-limit", test_ancestors_and_no_limit},
        {"/cgroup/real/second-memory-limit", test_second_memory_limit},
        {"/cgroup/real/made-again", test_made_again},
        {"/cgroup/real/own-network", test_own_network},
        {"/cgroup/real/many", test_many},
    };
    g_test_init(&argc, &argv, NULL);
    g_test_set_nonfatal_assertions(); /* so that a failed test still removes its groups */
    g_snprintf(top, sizeof top, "./forestall-test-%d", getpid());
    g_snprintf(target, sizeof target, "%s/target", top);
    fs_cgroup_tree_find(&tree, FS_CGROUP_ROOT, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_test_add_data_func(cases[i].name, &cases[i], run_case);
    int status = g_test_run();
    fs_cgroup_tree_clear(&tree);
    return status;
}
