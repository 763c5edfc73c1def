/* On the hosts of tools/two-hosts.sh, whose folder FORESTALL_TWO_HOSTS names. The tests run in
 * order, and leave the guest on host a. tests/hosts/test_libvirt.py starts them. */
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "libvirt_checks.h"

static const char GUEST[] = "vm1";
static char *uri_a, *uri_b;

static char *read_line(const char *file)
{
    g_autofree char *path = g_build_filename(g_getenv("FORESTALL_TWO_HOSTS"), file, NULL);
    char *text;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    return g_strchomp(text);
}

static pid_t process_in(const char *file)
{
    g_autofree char *text = read_line(file);
    pid_t process = strtol(text, NULL, 10);
    g_assert_cmpint(process, >, 1);
    return process;
}

static bool virsh(const char *uri, const char *command)
{
    g_autofree char *line = g_strdup_printf("virsh -q -c %s %s", uri, command);
    g_autofree char *output = NULL, *complaint = NULL;
    int status;
    return g_spawn_command_line_sync(line, &output, &complaint, &status, NULL) && status == 0;
}

static FsMoveState end_of_move(FsHosts *hosts, const char *host, GError **error)
{
    FsMoveState state;
    assert_soon((state = hosts->to->move_state(hosts, GUEST, host, error)) != FS_MOVE_RUNNING);
    return state;
}

static void test_cpu(void)
{
    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    set_and_see(hosts, GUEST, FS_CPU, 0.35);
    g_assert_cmpfloat(room_of(hosts, 0).taken[FS_CPU], ==, 0.35);
    set_and_see(hosts, GUEST, FS_CPU, 1.5);
    set_and_see(hosts, GUEST, FS_CPU, 2);
    g_assert_true(virsh(uri_a, "schedinfo vm1 --live vcpu_quota=25000"));
    g_assert_cmpfloat(reading_of(hosts, GUEST).limit[FS_CPU], ==, 0.5);
    set_and_see(hosts, GUEST, FS_CPU, 0.8);
    g_assert_true(virsh(uri_a, "schedinfo vm1 --live global_quota=60000"));
    set_and_see(hosts, GUEST, FS_CPU, 1.4);
    set_and_see(hosts, GUEST, FS_CPU, 0.3);
    set_and_see(hosts, GUEST, FS_CPU, 2);
    set_and_see(hosts, GUEST, FS_CPU, 1);

    FsReading reading = reading_of(hosts, GUEST);
    g_assert_cmpfloat(reading.values[FS_CPU_USED], >, reading.values[FS_CPU_SYSTEM]);
    g_assert_false(isnan(reading.values[FS_DISK_READ]));
}

static void test_memory(void)
{
    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    g_autoptr(GError) error = NULL;
    g_assert_true(virsh(uri_a, "dommemstat vm1 --period 0 --live"));
    g_assert_true(isnan(reading_of(hosts, GUEST).values[FS_MEMORY_USED]));
    g_assert_true(hosts->to->claim(hosts, GUEST, "one", NULL));
    assert_soon(fs_libvirt_hosts_check_memory(hosts, GUEST, NULL));

    FsReading before = reading_of(hosts, GUEST);
    double used = before.values[FS_MEMORY_USED];
    assert_fails(hosts->to->set_limit(hosts, GUEST, FS_MEMORY, used, &error), error, "too little");
    set_and_see(hosts, GUEST, FS_MEMORY, 512 * MIB);
    g_assert_cmpfloat(room_of(hosts, 0).taken[FS_MEMORY], ==, 512 * MIB);
    for (int i = 0; i < 12; i++, g_usleep(200000))
        g_assert_cmpfloat(reading_of(hosts, GUEST).values[FS_MEMORY_USED], <, used + 32 * MIB);
    set_and_see(hosts, GUEST, FS_MEMORY, before.limit[FS_MEMORY]);
}

static void test_a_reader_may_not_act(void)
{
    g_autofree char *read_only = g_strconcat(uri_a, "-ro", NULL);
    g_autoptr(FsHosts) reader = open_pool(read_only, NULL), writer = open_pool(uri_a, NULL);
    g_autoptr(GError) error = NULL;
    g_assert_cmpstr(reading_of(reader, GUEST).host, ==, "a");
    assert_fails(reader->to->may_act(reader, GUEST, &error), error, "read only");
    g_assert_true(writer->to->may_act(writer, GUEST, NULL));
}

/* An order that was given up must not be obeyed when the daemon wakes. */
static void test_a_frozen_host(void)
{
    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    double limit = reading_of(hosts, GUEST).limit[FS_CPU];
    pid_t daemon = process_in("a/run/libvirtd.pid");
    kill(daemon, SIGSTOP);
    g_test_timer_start();
    bool has_obeyed = hosts->to->set_limit(hosts, GUEST, FS_CPU, limit / 2, NULL);
    double first = g_test_timer_elapsed();
    FsReading reading;
    for (int i = 0; i < 10; i++)
        has_obeyed |= hosts->to->measure(hosts, GUEST, &reading, NULL);
    FsHostRoom a = room_of(hosts, 0), b = room_of(hosts, 1);
    double rest = g_test_timer_elapsed() - first;
    kill(daemon, SIGCONT);

    g_assert_false(has_obeyed || a.is_reachable);
    g_assert_true(b.is_reachable);
    g_assert_cmpfloat(first, <, 2.5);
    g_assert_cmpfloat(rest, <, 1);
    assert_soon(hosts->to->measure(hosts, GUEST, &reading, NULL));
    g_assert_cmpfloat(reading.limit[FS_CPU], ==, limit);
}

static void test_a_frozen_guest(void)
{
    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    pid_t qemu = process_in("a/run/libvirt/qemu/vm1.pid");
    FsReading reading;
    kill(qemu, SIGSTOP);
    bool was_measured = hosts->to->measure(hosts, GUEST, &reading, NULL);
    g_test_timer_start();
    was_measured |= hosts->to->measure(hosts, GUEST, &reading, NULL);
    bool is_reachable = room_of(hosts, 0).is_reachable;
    double seconds = g_test_timer_elapsed();
    kill(qemu, SIGCONT);

    g_assert_false(was_measured);
    g_assert_true(is_reachable);
    g_assert_cmpfloat(seconds, <, 1);
    assert_soon(hosts->to->measure(hosts, GUEST, &reading, NULL));
}

static void test_abort(void)
{
    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    g_assert_true(virsh(uri_a, "migrate-setspeed vm1 8"));
    for (int pause = 0; pause <= 1000000; pause += 1000000) {
        g_autoptr(GError) error = NULL;
        g_assert_true(hosts->to->begin_move(hosts, GUEST, "b", NULL));
        g_usleep(pause);
        hosts->to->abort_move(hosts, GUEST);
        g_assert_cmpint(end_of_move(hosts, "b", &error), ==, FS_MOVE_FAILED);
        g_assert_nonnull(error);
        g_assert_cmpstr(reading_of(hosts, GUEST).host, ==, "a");
        g_assert_false(virsh(uri_b, "domstate vm1"));
    }
}

static void test_a_move_outlives_its_agent(void)
{
    if (g_test_subprocess()) {
        FsHosts *doomed = open_pool(uri_a, uri_b);
        g_assert_true(doomed->to->claim(doomed, GUEST, "one", NULL));
        g_assert_true(doomed->to->begin_move(doomed, GUEST, "b", NULL));
        assert_soon(virsh(uri_b, "domstate vm1"));
        _exit(0);
    }
    g_assert_true(virsh(uri_a, "migrate-setspeed vm1 8"));
    g_test_trap_subprocess(NULL, 0, 0);
    g_test_trap_assert_passed();

    g_autoptr(FsHosts) hosts = open_pool(uri_a, uri_b);
    g_assert_cmpint(hosts->to->move_state(hosts, GUEST, "b", NULL), ==, FS_MOVE_RUNNING);
    g_assert_true(virsh(uri_a, "migrate-setspeed vm1 10000"));
    g_assert_cmpint(end_of_move(hosts, "b", NULL), ==, FS_MOVE_DONE);
    g_assert_cmpstr(reading_of(hosts, GUEST).host, ==, "b");
    assert_soon(!virsh(uri_a, "domstate vm1"));
    g_assert_true(virsh(uri_b, "metadata vm1 urn:forestall:lease --live"));
    g_assert_false(virsh(uri_b, "metadata vm1 urn:forestall:lease --config"));

    g_assert_true(hosts->to->claim(hosts, GUEST, "one", NULL));
    g_assert_true(hosts->to->begin_move(hosts, GUEST, "a", NULL));
    for (; hosts->to->move_state(hosts, GUEST, "a", NULL) == FS_MOVE_RUNNING; g_usleep(5000))
        g_assert_true(hosts->to->claim(hosts, GUEST, "one", NULL));
    g_assert_cmpint(end_of_move(hosts, "a", NULL), ==, FS_MOVE_DONE);
    g_assert_cmpstr(reading_of(hosts, GUEST).host, ==, "a");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    if (!g_getenv("FORESTALL_TWO_HOSTS")) {
        g_print("1..0 # SKIP FORESTALL_TWO_HOSTS is not set\n");
        return 0;
    }
    uri_a = read_line("a/uri");
    uri_b = read_line("b/uri");
    g_test_add_func("/qemu/cpu", test_cpu);
    g_test_add_func("/qemu/memory", test_memory);
    g_test_add_func("/qemu/a-reader-may-not-act", test_a_reader_may_not_act);
    g_test_add_func("/qemu/a-frozen-host", test_a_frozen_host);
    g_test_add_func("/qemu/a-frozen-guest", test_a_frozen_guest);
    g_test_add_func("/qemu/abort", test_abort);
    g_test_add_func("/qemu/a-move-outlives-its-agent", test_a_move_outlives_its_agent);
    return g_test_run();
}
