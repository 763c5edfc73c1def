#include "leaky_service.h"

enum { CALM = 200 };

static const FsOutlook *advance(FsPredictor *predictor, Service *service)
{
    FsObservation observation = service_step(service);
    fs_predictor_observe(predictor, &observation);
    g_assert_false(fs_predictor_outlook(predictor, WEB)->is_open);
    return fs_predictor_outlook(predictor, DB);
}

static void recover(FsPredictor *predictor, Service *service)
{
    service->leaked = 0;
    for (int step = 0; step < CALM; step++)
        g_assert_false(advance(predictor, service)->is_new);
    g_assert_false(fs_predictor_outlook(predictor, DB)->is_open);
    service->limit = FIRST_LIMIT;
}

/* Returns how many steps were left. */
static int leak_until_alert(FsPredictor *predictor, Service *service, int steps)
{
    const FsOutlook *outlook;
    do {
        service->leaked += leak_rate(steps);
        outlook = advance(predictor, service);
        g_assert_cmpint(fs_predictor_violated_steps(predictor), ==, 0);
    } while (!outlook->is_new);
    g_assert_cmpuint(outlook->causes[0], ==, MEMORY);
    g_assert_false(outlook->is_workload);
    return steps - (int)(service->leaked / leak_rate(steps));
}

static void leak_into_violation(FsPredictor *predictor, Service *service, int steps)
{
    while (fs_predictor_violated_steps(predictor) < 20) {
        service->leaked = MIN(service->leaked + leak_rate(steps), FIRST_LIMIT - RESIDENT);
        g_assert_false(advance(predictor, service)->is_new);
    }
    g_assert_true(fs_predictor_outlook(predictor, DB)->is_blamed);
}

static void prevent_many_times(FsPredictorOptions options, int steps, int least_lead,
                               bool has_bitten)
{
    g_autoptr(FsPredictor) predictor = predictor_for(options, "db");
    Service service = service_new(1);
    recover(predictor, &service);
    if (has_bitten) {
        leak_until_alert(predictor, &service, steps);
        leak_into_violation(predictor, &service, steps);
        recover(predictor, &service);
    }
    for (int round = 0; round < 30; round++) {
        g_assert_cmpint(leak_until_alert(predictor, &service, steps), >=, least_lead);
        fs_predictor_note_action(predictor, DB);
        service.limit = 2 * FIRST_LIMIT;
        for (int step = 0; step < 30; step++)
            advance(predictor, &service);
        recover(predictor, &service);
    }
}

static void test_prevented_fault_is_not_unlearnt(void)
{
    prevent_many_times(usual_options, 150, 12, true);
}

static void test_fault_that_never_bit_is_still_foreseen(void)
{
    prevent_many_times(usual_options, 150, 12, false);
}

static void test_quick_fault_at_short_steps(void)
{
    prevent_many_times((FsPredictorOptions){0.5, FS_DEFAULT_LOOKAHEAD, 3}, 40, 2, true);
}

static void test_brief_jump_hides_no_leak(void)
{
    for (int at = 0; at <= 100; at += 100) {
        g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
        Service service = service_new(2);
        for (int step = 0; step < 2 * CALM; step++) {
            FsObservation observation = service_step(&service);
            if (step >= at && step < at + (at ? 11 : 6))
                service.values[DB * MEASURES + MEMORY] = FIRST_LIMIT;
            fs_predictor_observe(predictor, &observation);
        }
        g_assert_cmpint(leak_until_alert(predictor, &service, 300), >=, 24);
    }
}

static void test_missing_values_raise_no_alert(void)
{
    g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
    Service service = service_new(3);
    recover(predictor, &service);
    leak_until_alert(predictor, &service, 100);
    for (int step = 0; step < CALM; step++) {
        FsObservation observation = service_step(&service);
        for (size_t i = 0; i < G_N_ELEMENTS(service.values); i++)
            service.values[i] = NAN;
        fs_predictor_observe(predictor, &observation);
        g_assert_false(fs_predictor_outlook(predictor, DB)->is_pressing);
    }
    g_assert_false(fs_predictor_outlook(predictor, DB)->is_open);
}

static void test_strain_warns_far_from_the_limit(void)
{
    g_autoptr(FsPredictor) predictor =
        predictor_for((FsPredictorOptions){5, FS_DEFAULT_LOOKAHEAD, FS_DEFAULT_BURST}, "db");
    Service service = service_new(1);
    recover(predictor, &service);
    for (int step = 1; step <= 3; step++) {
        fs_predictor_note_strain(predictor, DB, MEMORY);
        g_assert_cmpint(advance(predictor, &service)->is_new, ==, step == 3);
    }
    g_assert_cmpuint(fs_predictor_outlook(predictor, DB)->causes[0], ==, MEMORY);
    recover(predictor, &service);
}

static const FsOutlook *advance_at(FsPredictor *predictor, Service *service, double cpu,
                                   FsSloState slo)
{
    FsObservation observation = service_step(service);
    observation.slo = slo;
    service->values[DB * MEASURES + CPU] *= (float)(cpu / 40);
    fs_predictor_observe(predictor, &observation);
    return fs_predictor_outlook(predictor, DB);
}

static void test_steep_climb_is_foreseen_before_the_median_shows_it(void)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
        Service service = service_new(seed);
        recover(predictor, &service);
        g_assert_cmpint(leak_until_alert(predictor, &service, 22), >=, 2);
    }
}

static void test_quick_sawtooth_raises_no_alert(void)
{
    for (int period = 10; period <= 90; period += 10) {
        g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
        Service service = service_new(period);
        for (int step = 0; step < 20 * period; step++) {
            service.leaked = 400.0 * (step % period) / period;
            bool is_new = advance(predictor, &service)->is_new;
            g_assert_false(is_new && step > 2 * period);
        }
    }
}

static void test_first_climb_that_levels_off_raises_no_alert(void)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
        Service service = service_new(seed);
        for (int step = 0; step < CALM; step++)
            g_assert_false(
                advance_at(predictor, &service, MIN(20 + 1.5 * step, 62), FS_SLO_MET)->is_open);
    }
}

static void test_hog_that_was_fed_neither_alerts_nor_hides_a_climb(void)
{
    g_autoptr(FsPredictor) predictor = predictor_for(usual_options, "db");
    Service service = service_new(4);
    recover(predictor, &service);
    for (int step = 0; step < 3; step++)
        advance_at(predictor, &service, 100, FS_SLO_VIOLATED);
    g_assert_true(fs_predictor_outlook(predictor, DB)->is_blamed);
    fs_predictor_note_action(predictor, DB);
    for (int step = 0; step < 2 * CALM; step++)
        g_assert_false(
            advance_at(predictor, &service, step < 80 ? 100 : 40, FS_SLO_MET)->is_pressing);
    g_assert_cmpfloat_with_epsilon(fs_predictor_danger(predictor, DB, CPU), 0.9, 0.01);
    for (double cpu = 40; !advance_at(predictor, &service, cpu, FS_SLO_MET)->is_open; cpu += 0.3)
        g_assert_cmpfloat(cpu, <, 90);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/predictor/prevented-fault-is-not-unlearnt",
                    test_prevented_fault_is_not_unlearnt);
    g_test_add_func("/predictor/fault-that-never-bit-is-still-foreseen",
                    test_fault_that_never_bit_is_still_foreseen);
    g_test_add_func("/predictor/quick-fault-at-short-steps", test_quick_fault_at_short_steps);
    g_test_add_func("/predictor/brief-jump-hides-no-leak", test_brief_jump_hides_no_leak);
    g_test_add_func("/predictor/missing-values-raise-no-alert", test_missing_values_raise_no_alert);
    g_test_add_func("/predictor/strain-warns-far-from-the-limit",
                    test_strain_warns_far_from_the_limit);
    g_test_add_func("/predictor/steep-climb-is-foreseen-before-the-median-shows-it",
                    test_steep_climb_is_foreseen_before_the_median_shows_it);
    g_test_add_func("/predictor/quick-sawtooth-raises-no-alert",
                    test_quick_sawtooth_raises_no_alert);
    g_test_add_func("/predictor/first-climb-that-levels-off-raises-no-alert",
                    test_first_climb_that_levels_off_raises_no_alert);
    g_test_add_func("/predictor/hog-that-was-fed-neither-alerts-nor-hides-a-climb",
                    test_hog_that_was_fed_neither_alerts_nor_hides_a_climb);
    return g_test_run();
}
