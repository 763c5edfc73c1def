/* PREPARE's model of one component (its section II-B): bins, a chain for each attribute, and a
 * classifier of what the chains foresee. */
#pragma once

#include <glib.h>

#include "base/wire.h"
#include "predict/tan.h"

typedef struct {
    const float *values; /* NaN where one is missing */
    bool abnormal;
    bool follows; /* it came one step after the example before it */
} FsExample;

typedef struct FsModel FsModel;

/* Models the `count` values at the places `attributes`. NULL unless there are examples of both
 * classes. `order` is that of the chains, 1 or 2. */
FsModel *fs_model_train(const FsExample *examples, size_t rows, const uint32_t *attributes,
                        size_t count, int order);
void fs_model_free(FsModel *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsModel, fs_model_free)

/* From the last two rows, the log odds of an abnormal state now and 1 to `steps` steps on. They
 * last until the next call. A value outside the range that was learnt falls in the nearest bin. */
const float *fs_model_foresee(FsModel *model, const float *before, const float *now, size_t steps);

/* The places of up to `most` attributes that speak for an abnormal state at that step of the last
 * forecast, the strongest first. Returns how many there are. */
size_t fs_model_explain(const FsModel *model, size_t step, uint32_t *attributes, size_t most);

/* Writes or reads a model of rows that wide, or NULL for none. Reading starts from NULL. */
void fs_model_pass(FsWire *wire, FsModel **passed, size_t width);
