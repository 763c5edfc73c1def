#include "pipeline/import.h"
#include "small_fleet.h"
#include "store/incidents.h"
#include "store/nodes.h"

/* A checkpoint falls between the cut and the end of the missed rows. */
enum { CUT = 1500, MISSED = 3400, MISSED_END = 3500, ROWS = 3600 };

static void describe(GString *text, const FsIncident *incident)
{
    g_string_append_printf(text, "%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %a\n",
                           incident->node->name, incident->start, incident->end, incident->score);
}

static char *scan(GTimeZone *zone)
{
    g_autofree char *path = write_fleet(0, ROWS);
    g_autoptr(FsInput) input = open_fleet(path, 1);
    FsScanOptions options = fleet_options(zone, 1);
    g_auto(FsRanking) ranking = {0};
    g_assert_true(fs_scan(input, &options, &ranking, NULL));
    g_unlink(path);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < ranking.incidents->len; i++)
        describe(text, &g_array_index(ranking.incidents, FsIncident, i));
    return g_string_free(text, false);
}

/* Returns the number of new samples for each series. */
static uint64_t import(FsShelf *shelf, int64_t first, int64_t end, FsScanOptions options)
{
    g_autofree char *path = write_fleet(first, end);
    g_autoptr(FsInput) input = open_fleet(path, options.threads);
    FsImported imported;
    g_assert_true(fs_import(shelf, input, &options, &imported, NULL));
    g_unlink(path);
    return imported.samples / NODES / 2;
}

static void test_threaded_imports_end_as_a_scan(void)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    g_autofree char *place = write_fleet(0, 0);
    g_unlink(place);
    g_autoptr(FsShelf) shelf = fs_shelf_open(place, FS_SHELF_CREATE, NULL);
    g_assert_cmpuint(import(shelf, 0, CUT, fleet_options(zone, 4)), ==, CUT);
    g_assert_cmpuint(import(shelf, CUT - 9, MISSED, fleet_options(zone, 3)), ==, MISSED - CUT);
    import(shelf, MISSED_END, ROWS, fleet_options(zone, 8));
    import(shelf, MISSED, MISSED_END, fleet_options(zone, 2));
    g_assert_cmpuint(import(shelf, MISSED, ROWS, fleet_options(zone, 4)), ==, 0);

    FsHead head;
    g_assert_true(fs_head_read(shelf, &head, NULL));
    g_assert_cmpint(head.generation, ==, 4);
    g_autoptr(FsIncidentList) stored = fs_incidents_read(shelf, NULL);
    g_autoptr(FsStoredNode) node = fs_stored_node_read(shelf, "n0", NULL);
    g_assert_true(node->has_profile);
    const GArray *chunks = node->chunks;
    g_assert_true(g_array_index(chunks, FsChunk, chunks->len - 1).has_checkpoint);
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; i < stored->incidents->len; i++)
        describe(text, &g_array_index(stored->incidents, FsStoredIncident, i).incident);
    g_autofree char *scanned = scan(zone);
    g_assert_true(g_str_has_prefix(scanned, "n7 "));
    g_assert_cmpstr(text->str, ==, scanned);
    g_assert_cmpint(g_array_index(stored->incidents, FsStoredIncident, 0).id, ==, 1);
    fs_shelf_close(g_steal_pointer(&shelf));
    g_unlink(place);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/import/threads", test_threaded_imports_end_as_a_scan);
    return g_test_run();
}
