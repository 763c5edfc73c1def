/* The contract of store/shelf.h, for a file and for a real NATS server. */
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "base/error.h"
#include "base/parallel.h"
#include "base/random.h"
#include "store/ledger.h"
#include "store/ledger_sweep.h"
#include "store/shelf_jetstream.h"

enum { KEYS = 12, TRANSACTIONS = 60, READERS = 3, GONE = -1 };

static char *folder, *url;
static GPid server;

static void end_with_parent(void *unused G_GNUC_UNUSED)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static void start_server(void)
{
    folder = g_dir_make_tmp("shelf-XXXXXX", NULL);
    char *command[] = {
        "/usr/sbin/nats-server", "-js",  "-a", "127.0.0.1", "-p", "-1", "-sd", folder,
        "--ports_file_dir",      folder, NULL};
    g_assert_true(g_spawn_async(NULL, command, NULL,
                                G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDERR_TO_DEV_NULL,
                                end_with_parent, NULL, &server, NULL));
    g_autofree char *path = g_strdup_printf("%s/nats-server_%d.ports", folder, server);
    for (int waits = 0; !url; g_usleep(20000)) {
        g_autofree char *text = NULL;
        const char *start =
            g_file_get_contents(path, &text, NULL, NULL) ? strstr(text, "nats://") : NULL;
        url = start ? g_strndup(start, strcspn(start, "\"")) : NULL;
        g_assert_cmpint(waits++, <, 3000);
    }
}

static void stop_server(void)
{
    nats_CloseAndWait(0);
    kill(server, SIGKILL);
    waitpid(server, NULL, 0);
    g_assert_true(g_spawn_sync(NULL, (char *[]){"rm", "-r", folder, NULL}, NULL,
                               G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, NULL, NULL));
}

static char *new_place(bool is_shared)
{
    static int number;
    return g_strdup_printf("%s/store-%d%s", is_shared ? url : folder, ++number,
                           is_shared ? "?grace=1s" : "");
}

static FsShelf *open_shelf(const char *place)
{
    g_autoptr(GError) error = NULL;
    FsShelf *shelf = fs_shelf_open(place, FS_SHELF_CREATE, &error);
    g_assert_no_error(error);
    return shelf;
}

/* Value 0 is empty, and every seventh is as large as can be. */
static void set(FsShelf *shelf, size_t key, int value)
{
    g_autofree char *name = g_strdup_printf("a key.with/> * %zu", key);
    g_autofree int *data = g_malloc0(FS_SHELF_MOST_BYTES);
    *data = value;
    size_t size = !value ? 0 : value % 7 ? sizeof value : FS_SHELF_MOST_BYTES;
    g_assert_true(value == GONE ? shelf->to->remove(shelf, name, NULL)
                                : shelf->to->put(shelf, name, data, size, NULL));
}

static int value_of(FsShelf *shelf, size_t key)
{
    g_autofree char *name = g_strdup_printf("a key.with/> * %zu", key);
    g_autoptr(GBytes) bytes = NULL;
    g_autoptr(GError) error = NULL;
    shelf->to->get(shelf, name, &bytes, &error);
    g_assert_no_error(error);
    int value = bytes ? 0 : GONE;
    if (bytes && g_bytes_get_size(bytes))
        memcpy(&value, g_bytes_get_data(bytes, NULL), sizeof value);
    return value;
}

typedef struct {
    int values[KEYS];
} Model;

static void assert_holds(FsShelf *shelf, Model model)
{
    for (size_t key = 0; key < KEYS; key++)
        g_assert_cmpint(value_of(shelf, key), ==, model.values[key]);
}

static uint64_t count_messages(const FsShelf *shelf)
{
    const FsNats *link = fs_shelf_link(shelf);
    g_autoptr(jsStreamInfo) info = NULL;
    g_assert_true(fs_stream_find(link, link->address.name, &info, NULL));
    return info->State.Msgs;
}

/* All but the values and the last head goes, and one more commit forgets the void stretches. */
static void assert_sweeps_clean(FsShelf *shelf, Model model)
{
    g_assert_true(shelf->to->begin(shelf, true, NULL) && shelf->to->commit(shelf, NULL));
    /* The second takes what the first has replaced with copies. */
    for (int sweeps = 0; sweeps < 2; sweeps++) {
        g_usleep(G_USEC_PER_SEC);
        g_assert_true(fs_ledger_sweep(fs_shelf_link(shelf), INT64_MAX, NULL));
        g_assert_true(shelf->to->begin(shelf, false, NULL));
        assert_holds(shelf, model);
    }
    uint64_t values = 0;
    for (size_t key = 0; key < KEYS; key++)
        values += model.values[key] != GONE;
    g_assert_cmpuint(count_messages(shelf), ==, values + 1);
    g_assert_true(shelf->to->begin(shelf, true, NULL) && shelf->to->commit(shelf, NULL));
    g_auto(FsLedgerHead) head = {0};
    g_assert_true(fs_ledger_head_read(fs_shelf_link(shelf), &head, NULL));
    g_assert_cmpuint(head.voids->len, ==, 0);
}

static void test_readers_see_one_moment(const void *is_shared)
{
    g_autofree char *place = new_place(is_shared);
    FsShelf *writer = open_shelf(place), *readers[READERS];
    Model committed, seen[READERS];
    memset(&committed, GONE, sizeof committed);
    for (size_t i = 0; i < READERS; i++)
        readers[i] = open_shelf(place);
    FsRandom random = fs_random_new(1);
    for (int turn = 0; turn < TRANSACTIONS; turn++) {
        Model own = committed;
        g_assert_true(turn % 2 ? writer->to->begin_beside(writer, NULL)
                               : writer->to->begin(writer, true, NULL));
        for (uint64_t left = fs_random_below(&random, 9); left > 0; left--) {
            size_t key = fs_random_below(&random, KEYS);
            int draw = (int)fs_random_below(&random, 40) - 14;
            set(writer, key, own.values[key] = MAX(draw, GONE));
            g_assert_true(fs_random_below(&random, 8) || writer->to->catch_up(writer, NULL));
        }
        assert_holds(writer, own);
        FsShelf *reader = readers[turn % READERS];
        if (turn >= READERS)
            assert_holds(reader, seen[turn % READERS]);
        reader->to->abandon(reader);
        g_assert_true(reader->to->begin(reader, false, NULL));
        assert_holds(reader, seen[turn % READERS] = committed);
        if (fs_random_below(&random, 3)) {
            g_assert_true(writer->to->commit(writer, NULL));
            committed = own;
        }
        writer->to->abandon(writer);
    }
    for (size_t i = 0; i < READERS; i++)
        fs_shelf_close(readers[i]);
    if (is_shared)
        assert_sweeps_clean(writer, committed);
    fs_shelf_close(writer);
}

enum { COUNTERS = 4, COUNTS = 10 };

static bool count_up(size_t index, void *place, GError **unused G_GNUC_UNUSED)
{
    g_autoptr(FsShelf) shelf = open_shelf(place);
    for (int counts = 0; counts < COUNTS;) {
        g_autoptr(GError) error = NULL;
        g_assert_true(index % 2 ? shelf->to->begin_beside(shelf, NULL)
                                : shelf->to->begin(shelf, true, NULL));
        set(shelf, 0, value_of(shelf, 0) + 1);
        counts += shelf->to->commit(shelf, &error);
        g_assert_true(!error || g_error_matches(error, FS_ERROR, FS_ERROR_BUSY));
        shelf->to->abandon(shelf);
    }
    return true;
}

static void test_no_change_is_lost_between_writers(const void *is_shared)
{
    g_autofree char *place = new_place(is_shared);
    g_autoptr(FsShelf) shelf = open_shelf(place);
    fs_parallel_for(COUNTERS, COUNTERS, count_up, place, NULL);
    g_assert_true(shelf->to->begin(shelf, false, NULL));
    g_assert_cmpint(value_of(shelf, 0), ==, GONE + COUNTERS * COUNTS);
}

static void test_writers_of_other_keys_go_side_by_side(void)
{
    g_autofree char *place = new_place(true);
    g_autoptr(FsShelf) first = open_shelf(place), second = open_shelf(place);
    g_assert_true(first->to->begin_beside(first, NULL) && second->to->begin_beside(second, NULL));
    set(first, 0, 1);
    set(second, 1, 2);
    g_assert_true(first->to->commit(first, NULL));
    g_assert_cmpint(value_of(second, 0), ==, GONE);
    g_assert_true(second->to->catch_up(second, NULL));
    g_assert_cmpint(value_of(second, 0), ==, 1);
    g_assert_true(second->to->commit(second, NULL) && first->to->begin(first, false, NULL));
    g_assert_cmpint(value_of(first, 1), ==, 2);
}

static void test_a_reader_past_the_grace_is_told_so(void)
{
    g_autofree char *place = new_place(true);
    g_autoptr(FsShelf) writer = open_shelf(place), reader = open_shelf(place);
    for (int value = 1; value <= 2; value++) {
        g_assert_true(reader->to->begin(reader, false, NULL) &&
                      writer->to->begin(writer, true, NULL));
        set(writer, 0, value);
        g_assert_true(writer->to->commit(writer, NULL));
    }
    g_usleep(G_USEC_PER_SEC);
    g_assert_true(fs_ledger_sweep(fs_shelf_link(writer), INT64_MAX, NULL));
    g_autoptr(GBytes) value = NULL;
    g_autoptr(GError) error = NULL;
    g_assert_false(reader->to->get(reader, "a key.with/> * 0", &value, &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_BUSY);
}

/* The intruder's messages put the stream where a later one of the writer's expects it. */
static void test_a_displaced_writer_cannot_commit(void)
{
    g_autofree char *place = new_place(true);
    g_autoptr(FsShelf) shelf = open_shelf(place);
    const FsNats *link = fs_shelf_link(shelf);
    g_assert_true(shelf->to->begin(shelf, true, NULL));
    for (size_t key = 0; key < KEYS; key++)
        set(shelf, key, 1);
    g_autofree char *subject = fs_ledger_subject(link, "lock");
    g_assert_cmpint(js_Publish(NULL, link->js, subject, "", 0, NULL, NULL), ==, NATS_OK);
    g_autoptr(GError) error = NULL;
    g_assert_false(shelf->to->commit(shelf, &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_BUSY);
    g_assert_true(shelf->to->begin(shelf, false, NULL));
    g_assert_cmpint(value_of(shelf, KEYS - 1), ==, GONE);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/shelf/file/moments", NULL, test_readers_see_one_moment);
    g_test_add_data_func("/shelf/nats/moments", "", test_readers_see_one_moment);
    g_test_add_data_func("/shelf/file/writers", NULL, test_no_change_is_lost_between_writers);
    g_test_add_data_func("/shelf/nats/writers", "", test_no_change_is_lost_between_writers);
    g_test_add_func("/shelf/nats/beside", test_writers_of_other_keys_go_side_by_side);
    g_test_add_func("/shelf/nats/grace", test_a_reader_past_the_grace_is_told_so);
    g_test_add_func("/shelf/nats/displaced", test_a_displaced_writer_cannot_commit);
    start_server();
    int status = g_test_run();
    stop_server();
    return status;
}
