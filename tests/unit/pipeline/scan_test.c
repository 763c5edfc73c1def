#include <stdlib.h>

#include "small_fleet.h"

enum { ROWS = 400 };

static void write_scores(GString *text, const FsNode *node,
                         const FsGridCursor *cursors G_GNUC_UNUSED, const FsNodeBlock *block,
                         int64_t from G_GNUC_UNUSED)
{
    for (size_t row = 0; row < block->rows; row++)
        g_string_append_printf(text, "%s %a\n", node->name, block->score[row]);
}

/* The cells' scores if they are wanted, and then the ranking. */
static char *scan(const char *path, int threads, bool with_cells)
{
    char *text = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&text, &length);
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    FsScanOptions options = fleet_options(zone, threads);
    options.cells.file = with_cells ? out : NULL;
    options.cells.name = "cells";
    options.cells.write = write_scores;
    g_autoptr(FsInput) input = open_fleet(path, threads);
    g_auto(FsRanking) ranking = {0};
    g_assert_true(fs_scan(input, &options, &ranking, NULL));

    g_assert_cmpuint(ranking.nodes->len, ==, NODES);
    g_assert_cmpuint(ranking.incidents->len, >, 0);
    const FsIncident *worst = &g_array_index(ranking.incidents, FsIncident, 0);
    g_assert_cmpstr(worst->node->name, ==, "n7");
    g_assert_cmpint(worst->start, ==, START + (int64_t)ONSET * STEP);
    g_assert_cmpuint(fs_incident_lead(worst)->peers, ==, NODES / CLUSTERS - 1);
    for (guint i = 0; i < NODES; i++) {
        const FsNodeRecord *node = ranking.nodes->pdata[i];
        fprintf(out, "%s %a\n", node->name, node->score);
    }
    fclose(out);
    return text;
}

static void test_threads_change_nothing(void)
{
    g_autofree char *path = write_fleet(0, ROWS);
    g_autofree char *ranks = scan(path, 1, false), *all = scan(path, 1, true);
    g_assert_true(g_str_has_suffix(all, ranks));
    for (int threads = 2; threads <= 8; threads += 3) {
        g_autofree char *own_ranks = scan(path, threads, false), *own = scan(path, threads, true);
        g_assert_cmpstr(own_ranks, ==, ranks);
        g_assert_cmpstr(own, ==, all);
    }
    g_unlink(path);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/scan/threads", test_threads_change_nothing);
    return g_test_run();
}
