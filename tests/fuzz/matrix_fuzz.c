/* An answer of Prometheus' query API, and the naming of its series. */
#include <math.h>

#include "fuzz.h"
#include "prometheus/matrix.h"

static bool check_series(FsLabel *labels, size_t label_count, FsTime *times, double *values,
                         size_t count, void *namer, GError **error G_GNUC_UNUSED)
{
    g_assert_true(*fs_namer_name(namer, NULL, labels, label_count).node);
    for (size_t i = 0; i < count; i++)
        g_assert_true(isfinite(values[i]));
    g_free(times);
    g_free(values);
    return true;
}

static void check_remark(const char *text, void *namer G_GNUC_UNUSED)
{
    g_assert_nonnull(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const FsLabelRules usual;
    g_autoptr(FsNamer) namer = fs_namer_new(&usual, NULL, NULL);
    g_autoptr(GError) error = NULL;
    size_t items;
    bool is_read =
        fs_matrix_read((const char *)data, size,
                       (FsMatrixReader){check_series, check_remark, namer}, &items, &error);
    g_assert_true(is_read == !error);
    return 0;
}
