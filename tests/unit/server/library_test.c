#include <pthread.h>
#include <stdatomic.h>

#include "../pipeline/small_fleet.h"
#include "pipeline/trace.h"
#include "server/library.h"

enum { ROWS = 400, MORE_ROWS = 20, IMPORTS = 4, MARKS = 9, READERS = 3 };

typedef struct {
    FsLibrary *library;
    atomic_bool is_over;
} Shared;

static void import(FsLibrary *library, int64_t first, int64_t end)
{
    g_autofree char *path = write_fleet(first, end);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_assert_true(fs_library_import(library, path, &(FsImported){0}, notes, NULL));
    g_unlink(path);
}

/* The samples on the shelf are those that the snapshot counts. Returns its generation. */
static int64_t read_one_moment(FsLibrary *library)
{
    g_auto(FsReader) reader = {0};
    g_assert_true(fs_reader_open(&reader, library, NULL));
    const FsSnapshot *snapshot = reader.snapshot;
    FsFrame frame = {.from = START, .to = START + (int64_t)2 * ROWS * STEP, .points = 4000};
    g_autoptr(FsNodeRecord) trace =
        fs_trace(reader.shelf, fs_reader_node(&reader, "n0", NULL), (uint32_t[]){1}, 1, frame,
                 &snapshot->catalogue->options.scoring, NULL);
    g_assert_nonnull(trace);
    g_assert_cmpuint(trace->series[0].cells * NODES * 2, ==, snapshot->catalogue->samples);
    g_assert_nonnull(fs_node_order_at(snapshot->catalogue->order, reader.shelf, NODES - 1, NULL));
    return snapshot->generation;
}

static void *keep_reading(void *data)
{
    Shared *shared = data;
    for (int64_t last = 0, now; !shared->is_over; last = now) {
        now = read_one_moment(shared->library);
        g_assert_cmpint(now, >=, last);
    }
    return NULL;
}

static void *keep_marking(void *library)
{
    for (int i = 0; i < MARKS; i++)
        g_assert_true(
            fs_library_mark(library, (FsMark){1, i % 2 ? FS_UNMARKED : FS_MARKED_EXPECTED}, NULL));
    return NULL;
}

static void test_readers_marks_and_imports_at_once(void)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    FsScanOptions options = fleet_options(zone, 2);
    g_autofree char *place = write_fleet(0, 0);
    g_unlink(place);
    Shared shared = {fs_library_new(fs_shelf_open(place, FS_SHELF_CREATE, NULL), &options, true),
                     false};
    import(shared.library, 0, ROWS);

    pthread_t readers[READERS], marker;
    for (size_t i = 0; i < READERS; i++)
        g_assert_cmpint(pthread_create(&readers[i], NULL, keep_reading, &shared), ==, 0);
    g_assert_cmpint(pthread_create(&marker, NULL, keep_marking, shared.library), ==, 0);
    for (int64_t i = 0; i < IMPORTS; i++)
        import(shared.library, ROWS + i * MORE_ROWS, ROWS + (i + 1) * MORE_ROWS);
    pthread_join(marker, NULL);
    shared.is_over = true;
    for (size_t i = 0; i < READERS; i++)
        pthread_join(readers[i], NULL);

    g_assert_cmpint(read_one_moment(shared.library), ==, 1 + IMPORTS + MARKS);
    FsReader reader = {0};
    g_assert_true(fs_reader_open(&reader, shared.library, NULL));
    g_assert_cmpint(reader.snapshot->markings[0].muted_by, ==, 1);

    /* A mark leaves the catalogue as it is. */
    FsReader later = {0};
    g_assert_true(fs_library_mark(shared.library, (FsMark){1, FS_UNMARKED}, NULL));
    g_assert_true(fs_reader_open(&later, shared.library, NULL));
    g_assert_true(later.snapshot->catalogue == reader.snapshot->catalogue);
    g_assert_cmpint(later.snapshot->markings[0].muted_by, ==, 0);
    fs_reader_close(&later);
    fs_reader_close(&reader);
    fs_library_free(shared.library);
    g_assert_cmpint(g_unlink(place), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/library/at-once", test_readers_marks_and_imports_at_once);
    return g_test_run();
}
