/* Lanczos's method, with full reorthogonalisation. It reduces the matrix to a small tridiagonal
 * one, whose high powers hold nothing but its leading eigenvector. */
#include "project/eigen.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "base/random.h"

enum { SQUARINGS = 32 };

/* Of a product: when less than this is new, the basis already holds the eigenvector. */
static const double LEAST_NEW_SHARE = 1e-10;

static double dot(const double *a, const double *b, size_t size)
{
    double sum = 0;
    for (size_t i = 0; i < size; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *sum, double factor, const double *vector, size_t size)
{
    for (size_t i = 0; i < size; i++)
        sum[i] += factor * vector[i];
}

/* Returns the length that it had. */
static double normalise(double *vector, size_t size)
{
    double norm = sqrt(dot(vector, vector, size));
    for (size_t i = 0; i < size && norm > 0; i++)
        vector[i] /= norm;
    return norm;
}

static size_t largest_item(const double *vector, size_t size)
{
    size_t largest = 0;
    for (size_t i = 1; i < size; i++)
        largest = fabs(vector[i]) > fabs(vector[largest]) ? i : largest;
    return largest;
}

static void solve_tridiagonal(const double *diagonal, const double *beside, size_t size,
                              double *vector)
{
    g_autofree double *power = g_new0(double, (size * size));
    g_autofree double *square = g_new(double, (size * size));
    for (size_t i = 0; i < size; i++) {
        power[i * size + i] = diagonal[i];
        if (i + 1 < size)
            power[i * size + i + 1] = power[(i + 1) * size + i] = beside[i];
    }
    for (int turn = 0; turn < SQUARINGS; turn++) {
        normalise(power, size * size);
        for (size_t i = 0; i < size; i++)
            for (size_t j = 0; j <= i; j++)
                square[i * size + j] = square[j * size + i] =
                    dot(power + i * size, power + j * size, size);
        memcpy(power, square, size * size * sizeof(double));
    }
    memcpy(vector, power + largest_item(power, size * size) / size * size, size * sizeof(double));
    if (normalise(vector, size) == 0)
        vector[0] = 1;
}

double fs_leading_eigenvector(FsCovariance matrix, size_t steps, double *vector)
{
    size_t size = matrix.size, taken = 0;
    steps = MIN(steps, size);
    g_autofree double *basis = g_new0(double, (steps + 1) * size);
    g_autofree double *diagonal = g_new0(double, steps);
    g_autofree double *beside = g_new0(double, steps);
    g_autofree double *mix = g_new0(double, steps);

    FsRandom random = fs_random_new(1);
    for (size_t i = 0; i < size; i++)
        basis[i] = fs_random_normal(&random);
    normalise(basis, size);
    do {
        double *last = basis + taken * size, *next = last + size;
        matrix.multiply(matrix.data, last, next);
        diagonal[taken] = dot(last, next, size);
        /* Twice, since the first round leaves its own rounding error behind. */
        for (int round = 0; round < 2; round++)
            for (const double *old = basis; old < next; old += size)
                add_multiple(next, -dot(old, next, size), old, size);
        beside[taken++] = normalise(next, size);
    } while (taken < steps && beside[taken - 1] > LEAST_NEW_SHARE * diagonal[0]);

    solve_tridiagonal(diagonal, beside, taken, mix);
    double eigenvalue = 0;
    memset(vector, 0, size * sizeof(double));
    for (size_t i = 0; i < taken; i++) {
        add_multiple(vector, mix[i], basis + i * size, size);
        eigenvalue += mix[i] * (diagonal[i] * mix[i] + (i ? 2 * beside[i - 1] * mix[i - 1] : 0));
    }
    if (vector[largest_item(vector, size)] < 0)
        add_multiple(vector, -2, vector, size);
    return eigenvalue;
}
