/* The first principal component of a node's series. A gap counts as its series' mean. */
#include <glib.h>
#include <math.h>

#include "project/eigen.h"
#include "project/project.h"

enum { STEPS = 32 };

typedef struct {
    size_t count, length;
    const double *centred;
    double *component;
} Table;

static void project(const Table *table, const double *loadings)
{
    for (size_t at = 0; at < table->length; at++)
        table->component[at] = 0;
    for (size_t i = 0; i < table->count; i++)
        for (size_t at = 0; at < table->length; at++)
            table->component[at] += loadings[i] * table->centred[i * table->length + at];
}

static void multiply(const void *data, const double *vector, double *product)
{
    const Table *table = data;
    project(table, vector);
    for (size_t i = 0; i < table->count; i++) {
        double sum = 0;
        for (size_t at = 0; at < table->length; at++)
            sum += table->component[at] * table->centred[i * table->length + at];
        product[i] += sum;
    }
}

/* To mean 0 and variance 1, so that no unit counts for more. Returns the sum of squares. */
static double standardise(const double *values, size_t length, double *centred)
{
    double sum = 0, known = 0, squares = 0;
    for (size_t at = 0; at < length; at++) {
        if (isfinite(values[at])) {
            sum += values[at];
            known++;
        }
    }
    for (size_t at = 0; at < length; at++) {
        centred[at] = isfinite(values[at]) ? values[at] - sum / known : 0;
        squares += centred[at] * centred[at];
    }
    double scale = squares > 0 ? sqrt(known / squares) : 0;
    for (size_t at = 0; at < length; at++)
        centred[at] *= scale;
    return squares > 0 ? known : 0;
}

double fs_first_component(const double *series, size_t count, size_t length, double *component,
                          double *loadings)
{
    g_autofree double *centred = g_new(double, (count * length));
    double total = 0, explained = 0;
    for (size_t i = 0; i < count; i++) {
        loadings[i] = 1 / sqrt((double)count);
        if (length > 0)
            total += standardise(series + i * length, length, centred + i * length);
    }

    Table table = {count, length, centred, component};
    if (total > 0)
        explained =
            fs_leading_eigenvector((FsCovariance){count, multiply, &table}, STEPS, loadings);
    project(&table, loadings);
    for (size_t at = 0; at < length; at++) {
        size_t gaps = 0;
        while (gaps < count && !isfinite(series[gaps * length + at]))
            gaps++;
        if (gaps == count)
            component[at] = NAN;
    }
    return total > 0 ? MIN(explained / total, 1) : 0;
}
