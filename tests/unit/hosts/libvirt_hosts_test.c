/* On libvirt's test driver. It has no quotas and cannot migrate: see libvirt_qemu_test.c. */
#include <glib/gstdio.h>
#include <math.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include "hosts/libvirt_error.h"
#include "hosts/libvirt_lease.h"
#include "libvirt_checks.h"

/* The one test host that all connections of a process share. It runs a domain named test. */
static const char SHARED[] = "test:///default";

static char *folder;

static char *uri_of(const char *file)
{
    return g_strdup_printf("test://%s/%s", folder, file);
}

/* A host with 8 cores and 4 GiB. Each domain has 1 of 4 vCPUs, and 256 of 512 MiB. */
static char *write_host(const char *file, const char *first, const char *second)
{
    g_autoptr(GString) xml = g_string_new(
        "<node><cpu><nodes>1</nodes><sockets>1</sockets><cores>8</cores><threads>1</threads>"
        "<active>8</active></cpu><memory>4194304</memory>");
    for (const char *const *name = (const char *[]){first, second, NULL}; *name; name++)
        g_string_append_printf(xml,
                               "<domain type='test'><name>%s</name><memory unit='MiB'>512</memory>"
                               "<currentMemory unit='MiB'>256</currentMemory>"
                               "<vcpu current='1'>4</vcpu><os><type>hvm</type></os></domain>",
                               *name);
    g_string_append(xml, "</node>");
    g_autofree char *path = g_build_filename(folder, file, NULL);
    g_assert_true(g_file_set_contents(path, xml->str, -1, NULL));
    return uri_of(file);
}

static FsHosts *open_two_hosts(void)
{
    g_autofree char *a = write_host("a", "web", "twin"), *b = write_host("b", "db", "twin");
    return open_pool(a, b);
}

static void test_finds_targets_on_any_host(void)
{
    g_autoptr(FsHosts) hosts = open_two_hosts();
    g_autoptr(GError) error = NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
    g_assert_true(hosts->to->list(hosts, names, NULL));
    g_assert_cmpstrv(names->pdata, ((const char *[]){"db", "twin", "web", NULL}));

    g_assert_cmpstr(reading_of(hosts, "web").host, ==, "a");
    FsReading reading = reading_of(hosts, "db");
    g_assert_cmpstr(reading.host, ==, "b");
    g_assert_cmpfloat(reading.limit[FS_CPU], ==, 1);
    g_assert_cmpfloat(reading.most[FS_CPU], ==, 4);
    g_assert_cmpfloat(reading.limit[FS_MEMORY], ==, 256 * MIB);
    g_assert_cmpfloat(reading.most[FS_MEMORY], ==, 512 * MIB);
    g_assert_true(isnan(reading.values[FS_DISK_READ]));
    assert_fails(hosts->to->measure(hosts, "twin", &reading, &error), error, "on both a and b");
    assert_fails(hosts->to->measure(hosts, "none", &reading, &error), error, "no host runs");
}

/* For each card, the driver counts a byte in for every 10 µs since 1970, and half as many out. */
static void test_traffic_is_that_of_all_cards(void)
{
    g_autofree char *path = g_build_filename(folder, "cards", NULL), *uri = uri_of("cards");
    g_assert_true(g_file_set_contents(
        path,
        "<node><domain type='test'><name>web</name><memory>1024</memory><os><type>hvm</type></os>"
        "<devices><interface type='ethernet'><target dev='one'/></interface>"
        "<interface type='ethernet'><target dev='two'/></interface></devices></domain></node>",
        -1, NULL));
    g_autoptr(FsHosts) hosts = open_pool(uri, NULL);
    FsReading reading = reading_of(hosts, "web");
    double each = (double)g_get_real_time() / 10;
    g_assert_cmpfloat_with_epsilon(reading.values[FS_NETWORK_IN] / each, 2, 1e-3);
    g_assert_cmpfloat_with_epsilon(reading.values[FS_NETWORK_OUT] / each, 1, 1e-3);
}

static void test_limits_show_in_the_room(void)
{
    g_autoptr(FsHosts) hosts = open_two_hosts();
    set_and_see(hosts, "web", FS_CPU, 3);
    set_and_see(hosts, "web", FS_MEMORY, 384 * MIB);
    FsHostRoom room = room_of(hosts, 0);
    g_assert_true(room.is_reachable);
    g_assert_cmpfloat(room.capacity[FS_CPU], ==, 8);
    g_assert_cmpfloat(room.capacity[FS_MEMORY], ==, 4096 * MIB);
    g_assert_cmpfloat(room.taken[FS_CPU], ==, 4);
    g_assert_cmpfloat(room.taken[FS_MEMORY], ==, 640 * MIB);
    g_assert_cmpfloat(room_of(hosts, 1).taken[FS_CPU], ==, 2);
}

static void test_refuses_impossible_limits(void)
{
    g_autoptr(FsHosts) hosts = open_two_hosts();
    g_autoptr(GError) error = NULL;
    const struct {
        FsResource resource;
        double limit;
        const char *reason;
    } cases[] = {
        {FS_CPU, 5, "at most 4 vCPUs"},      {FS_CPU, 1.5, "no CPU quotas"},
        {FS_CPU, NAN, "is no limit"},        {FS_MEMORY, 0, "is no limit"},
        {FS_MEMORY, 1e9, "at most 512 MiB"}, {FS_MEMORY, 200 * MIB, "use of it is unknown"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_fails(hosts->to->set_limit(hosts, "web", cases[i].resource, cases[i].limit, &error),
                     error, cases[i].reason);
    g_assert_cmpfloat(reading_of(hosts, "web").limit[FS_CPU], ==, 1);
    g_assert_cmpfloat(reading_of(hosts, "web").limit[FS_MEMORY], ==, 256 * MIB);
}

static void test_looking_starts_no_statistics(void)
{
    g_autoptr(FsHosts) hosts = open_two_hosts();
    g_autoptr(GError) error = NULL;
    g_assert_true(hosts->to->may_act(hosts, "web", NULL));
    g_assert_true(isnan(reading_of(hosts, "web").values[FS_MEMORY_USED]));
    assert_fails(fs_libvirt_hosts_check_memory(hosts, "web", &error), error, "statistics are off");
}

static void test_one_agent_holds_the_lease(void)
{
    g_autoptr(FsHosts) first = open_pool(SHARED, NULL), second = open_pool(SHARED, NULL);
    g_autoptr(FsHosts) restarted = open_pool(SHARED, NULL);
    g_autoptr(GError) error = NULL;
    const char *owner = "one <'&\"> é";
    g_assert_true(first->to->claim(first, "test", owner, NULL));
    g_assert_true(first->to->claim(first, "test", owner, NULL));
    g_assert_false(second->to->claim(second, "test", "two", &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_BUSY);
    g_assert_nonnull(strstr(error->message, owner));
    g_assert_true(restarted->to->claim(restarted, "test", owner, NULL));

    g_clear_pointer(&restarted, fs_hosts_close);
    g_assert_true(second->to->claim(second, "test", "two", NULL));
    g_assert_false(first->to->claim(first, "test", owner, NULL));
    g_clear_pointer(&first, fs_hosts_close);
    g_assert_false(second->to->claim(second, "test", "three", NULL));
}

static void test_follows_the_operator(void)
{
    g_autoptr(FsHosts) hosts = open_pool(SHARED, NULL);
    g_autoptr(GError) error = NULL;
    virConnectPtr connection = virConnectOpen(SHARED);
    virDomainPtr domain = virDomainLookupByName(connection, "test");
    virDomainSetMetadata(domain, VIR_DOMAIN_METADATA_ELEMENT, "<lease owner='dead' expires='9'/>",
                         "forestall", FS_LEASE_NAMESPACE, VIR_DOMAIN_AFFECT_LIVE);
    g_assert_true(hosts->to->claim(hosts, "test", "heir", NULL));

    FsReading reading;
    virDomainSuspend(domain);
    assert_fails(hosts->to->measure(hosts, "test", &reading, &error), error, "no host runs");
    virDomainResume(domain);
    g_assert_true(hosts->to->measure(hosts, "test", &reading, NULL));
    virDomainFree(domain);
    virConnectClose(connection);
}

static void test_reconnects(void)
{
    g_autofree char *a = write_host("a", "web", NULL), *b = uri_of("late");
    g_autoptr(FsHosts) hosts = open_pool(a, b);
    g_autoptr(GError) error = NULL;
    FsReading reading;
    g_assert_false(room_of(hosts, 1).is_reachable);
    assert_fails(hosts->to->measure(hosts, "db", &reading, &error), error,
                 "host b: cannot connect");
    g_free(write_host("late", "db", NULL));
    assert_soon(hosts->to->measure(hosts, "db", &reading, NULL));
    g_assert_true(room_of(hosts, 1).is_reachable);
}

static void test_a_mute_host_delays_nothing(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    g_snprintf(address.sun_path, sizeof address.sun_path, "%s/mute", folder);
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    g_assert_no_errno(bind(listener, (struct sockaddr *)&address, sizeof address));
    g_assert_no_errno(listen(listener, 1));
    g_autofree char *a = g_strconcat("qemu+unix:///system?socket=", address.sun_path, NULL);
    g_autofree char *b = write_host("b", "db", NULL);
    FsHosts *hosts = open_pool(a, b);
    g_autoptr(GError) error = NULL;

    g_test_timer_start();
    g_assert_cmpstr(reading_of(hosts, "db").host, ==, "b");
    g_assert_false(room_of(hosts, 0).is_reachable);
    assert_fails(fs_libvirt_hosts_check_host(hosts, "a", &error), error, "a does not answer");
    assert_fails(hosts->to->begin_move(hosts, "db", "a", &error), error, "a does not answer");
    g_assert_cmpfloat(g_test_timer_elapsed(), <, 1);

    close(listener);
    assert_soon(!fs_libvirt_hosts_check_host(hosts, "a", (g_clear_error(&error), &error)) &&
                strstr(error->message, "cannot connect"));
    fs_hosts_close(hosts);
}

static void test_reports_a_refused_move(void)
{
    g_autoptr(FsHosts) hosts = open_two_hosts();
    g_autoptr(GError) error = NULL;
    assert_fails(hosts->to->begin_move(hosts, "web", "a", &error), error, "runs on a already");
    assert_fails(hosts->to->begin_move(hosts, "web", "c", &error), error, "no host is named c");
    g_assert_cmpint(hosts->to->move_state(hosts, "db", "b", NULL), ==, FS_MOVE_DONE);
    g_assert_cmpint(hosts->to->move_state(hosts, "web", "b", NULL), ==, FS_MOVE_FAILED);

    g_assert_true(hosts->to->begin_move(hosts, "web", "b", NULL));
    assert_soon(hosts->to->move_state(hosts, "web", "b", &error) == FS_MOVE_FAILED);
    g_assert_true(g_str_has_prefix(error->message, "cannot migrate: "));
}

static void test_hides_credentials(void)
{
    const char *uris[] = {"x+ssh://secret:secret@host/system?keyfile=secret",
                          "x://me:se cret@secret?secret@host", "x:///?user=a@secret&key=secret"};
    for (size_t i = 0; i < G_N_ELEMENTS(uris); i++) {
        g_autoptr(GError) error = NULL;
        fs_fail(&error, FS_ERROR_SYSTEM, "cannot reach %s today", uris[i]);
        fs_libvirt_hide_credentials(&error, uris[i]);
        g_assert_null(strstr(error->message, "cret"));
        g_assert_true(g_pattern_match_simple("cannot reach x* today", error->message));
    }
}

static void test_errors_are_quiet_and_discreet(void)
{
    if (!g_test_subprocess()) {
        g_test_trap_subprocess(NULL, 0, 0);
        g_test_trap_assert_passed();
        g_test_trap_assert_stderr("");
        return;
    }
    g_autoptr(FsHosts) hosts = open_pool("test://me:secret@[/default?key=secret", NULL);
    g_autoptr(GError) error = NULL;
    g_assert_false(fs_libvirt_hosts_check_host(hosts, "a", &error));
    g_assert_nonnull(strstr(error->message, "URI"));
    g_assert_null(strstr(error->message, "secret"));
}

static void test_refuses_a_bad_pool(void)
{
    g_autoptr(GError) error = NULL;
    const FsLibvirtHost pool[] = {{"a", SHARED}, {"a", SHARED}, {"b", ""}};
    assert_fails(fs_libvirt_hosts_open(pool, 0, &error), error, "at least one host");
    assert_fails(fs_libvirt_hosts_open(pool, 2, &error), error, "two hosts are named a");
    assert_fails(fs_libvirt_hosts_open(pool + 1, 2, &error), error, "host b has no URI");
}

static void remove_folder(void)
{
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_remove(path);
    }
    g_rmdir(folder);
    g_free(folder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    folder = g_dir_make_tmp("forestall-XXXXXX", NULL);
    g_test_add_func("/libvirt/finds-targets-on-any-host", test_finds_targets_on_any_host);
    g_test_add_func("/libvirt/traffic-is-that-of-all-cards", test_traffic_is_that_of_all_cards);
    g_test_add_func("/libvirt/limits-show-in-the-room", test_limits_show_in_the_room);
    g_test_add_func("/libvirt/refuses-impossible-limits", test_refuses_impossible_limits);
    g_test_add_func("/libvirt/looking-starts-no-statistics", test_looking_starts_no_statistics);
    g_test_add_func("/libvirt/one-agent-holds-the-lease", test_one_agent_holds_the_lease);
    g_test_add_func("/libvirt/follows-the-operator", test_follows_the_operator);
    g_test_add_func("/libvirt/reconnects", test_reconnects);
    g_test_add_func("/libvirt/a-mute-host-delays-nothing", test_a_mute_host_delays_nothing);
    g_test_add_func("/libvirt/reports-a-refused-move", test_reports_a_refused_move);
    g_test_add_func("/libvirt/hides-credentials", test_hides_credentials);
    g_test_add_func("/libvirt/errors-are-quiet-and-discreet", test_errors_are_quiet_and_discreet);
    g_test_add_func("/libvirt/refuses-a-bad-pool", test_refuses_a_bad_pool);
    int status = g_test_run();
    remove_folder();
    return status;
}
