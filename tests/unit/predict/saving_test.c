#include "leaky_service.h"

enum { PERIOD = 330, RISE = 100, DIGEST_SIZE = 16 };

static FsObservation next_of(Service *service)
{
    int64_t leaking = service->number % PERIOD - 210;
    service->leaked = (double)MAX(leaking, 0) * leak_rate(RISE);
    return service_step(service);
}

static FsPredictor *restored_from(GBytes *saved)
{
    FsPredictor *predictor = predictor_for(usual_options, "db");
    g_assert_true(fs_predictor_restore(predictor, saved));
    return predictor;
}

static GBytes *saved_after_fault(Service *service)
{
    g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
    while (service->number < PERIOD + 50) {
        FsObservation observation = next_of(service);
        fs_predictor_observe(predictor, &observation);
    }
    return fs_predictor_save(predictor);
}

static void assert_same_outlook(const FsOutlook *a, const FsOutlook *b)
{
    g_assert_cmpint(a->is_new, ==, b->is_new);
    g_assert_cmpint(a->is_open, ==, b->is_open);
    g_assert_cmpint(a->is_pressing, ==, b->is_pressing);
    g_assert_cmpint(a->is_blamed, ==, b->is_blamed);
    g_assert_cmpint(a->basis, ==, b->basis);
    g_assert_cmpfloat(a->seconds, ==, b->seconds);
    g_assert_cmpmem(a->causes, a->count * sizeof *a->causes, b->causes,
                    b->count * sizeof *b->causes);
}

static void test_split_run_gives_same_alerts(void)
{
    g_autoptr(FsPredictor) whole = predictor_for(usual_options, "db");
    g_autoptr(FsPredictor) split = predictor_for(usual_options, "db");
    Service service = service_new(1);
    int alerts = 0;
    while (service.number < 5 * PERIOD) {
        FsObservation observation = next_of(&service);
        fs_predictor_observe(whole, &observation);
        fs_predictor_observe(split, &observation);
        for (size_t i = 0; i < COMPONENTS; i++)
            assert_same_outlook(fs_predictor_outlook(whole, i), fs_predictor_outlook(split, i));
        alerts += fs_predictor_outlook(whole, DB)->is_new;
        if (service.number % 17)
            continue;
        g_autoptr(GBytes) saved = fs_predictor_save(split), expected = fs_predictor_save(whole);
        g_assert_true(g_bytes_equal(saved, expected));
        fs_predictor_free(split);
        split = restored_from(saved);
    }
    g_assert_cmpint(alerts, ==, 5);
}

/* With no ceiling, only what it has learnt can foresee the leak. */
static bool foresees_without_limits(FsPredictorOptions options, const char *name)
{
    g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
    Service service = service_new(1);
    while (service.number < PERIOD + 210 + RISE) {
        if (service.number == PERIOD + 50) {
            g_autoptr(GBytes) saved = fs_predictor_save(predictor);
            fs_predictor_free(predictor);
            predictor = predictor_for(options, name);
            g_assert_true(fs_predictor_restore(predictor, saved));
        }
        FsObservation observation = next_of(&service);
        for (size_t i = 0; i < G_N_ELEMENTS(service.limits); i++)
            service.limits[i] = NAN;
        fs_predictor_observe(predictor, &observation);
    }
    return fs_predictor_outlook(predictor, DB)->is_open;
}

static void test_other_component_or_step_starts_anew(void)
{
    g_assert_true(foresees_without_limits(usual_options, "db"));
    g_assert_false(foresees_without_limits(usual_options, "cache"));
    g_assert_false(foresees_without_limits(
        (FsPredictorOptions){10, FS_DEFAULT_LOOKAHEAD, FS_DEFAULT_BURST}, "db"));
}

static void assert_refused(const void *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
    g_assert_false(fs_predictor_restore(predictor, bytes));
}

static void test_damaged_bytes_are_refused(void)
{
    Service service = service_new(1);
    gsize size;
    g_autofree uint8_t *data = g_bytes_unref_to_data(saved_after_fault(&service), &size);
    for (size_t place = 0; place < size; place += place < 64 ? 1 : 211) {
        assert_refused(data, place);
        data[place] ^= 1U << place % 8;
        assert_refused(data, size);
        data[place] ^= 1U << place % 8;
    }
}

static void test_later_release_is_refused(void)
{
    Service service = service_new(1);
    gsize size;
    g_autofree uint8_t *data = g_bytes_unref_to_data(saved_after_fault(&service), &size);
    data[0] += 2; /* the next number, as a zigzag varint */
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, data, (gssize)size - DIGEST_SIZE);
    g_checksum_get_digest(checksum, data + size - DIGEST_SIZE, &(gsize){DIGEST_SIZE});
    assert_refused(data, size);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/saving/split-run-gives-same-alerts", test_split_run_gives_same_alerts);
    g_test_add_func("/saving/other-component-or-step-starts-anew",
                    test_other_component_or_step_starts_anew);
    g_test_add_func("/saving/damaged-bytes-are-refused", test_damaged_bytes_are_refused);
    g_test_add_func("/saving/later-release-is-refused", test_later_release_is_refused);
    return g_test_run();
}
