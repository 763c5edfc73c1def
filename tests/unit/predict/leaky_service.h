/* Two components, of which the second leaks when a test says so. */
#pragma once

#include "base/random.h"
#include "predict/predictor.h"

enum { CPU, MEMORY, FAULTS, MEASURES };
enum { WEB, DB, COMPONENTS };

#define FIRST_LIMIT 1000.0
#define RESIDENT 400.0
#define VIOLATING_SHARE 0.93

static const FsPredictorOptions usual_options = {5, FS_DEFAULT_LOOKAHEAD, FS_DEFAULT_BURST};

typedef struct {
    FsRandom random;
    int64_t number;
    double leaked, limit;
    float values[COMPONENTS * MEASURES], limits[COMPONENTS * MEASURES];
} Service;

static inline FsPredictor *predictor_for(FsPredictorOptions options, const char *second_name)
{
    const FsAttributeName names[] = {{"cpu", true}, {"memory", true}, {"faults", false}};
    const FsComponentName components[] = {{"web", MEASURES, names}, {second_name, MEASURES, names}};
    return fs_predictor_new(&options, components, COMPONENTS);
}

static inline Service service_new(uint64_t seed)
{
    return (Service){.random = fs_random_new(seed), .limit = FIRST_LIMIT};
}

/* It lasts until the next one. */
static inline FsObservation service_step(Service *service)
{
    double used = RESIDENT + service->leaked, share = used / service->limit;
    const double values[] = {30, RESIDENT, 10, 40, used, 10 + 5000 * MAX(share - 0.8, 0)};
    const double limits[] = {100, FIRST_LIMIT, NAN, 100, service->limit, NAN};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        service->values[i] = (float)(values[i] * (1 + 0.05 * fs_random_normal(&service->random)));
        service->limits[i] = (float)limits[i];
    }
    return (FsObservation){service->number++, service->values, service->limits,
                           share > VIOLATING_SHARE ? FS_SLO_VIOLATED : FS_SLO_MET};
}

/* What a leak adds at each step, to violate the SLO after that many at the first limit. */
static inline double leak_rate(int steps)
{
    return (VIOLATING_SHARE * FIRST_LIMIT - RESIDENT) / steps;
}
