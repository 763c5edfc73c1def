#include "base/quantile.h"

#include <stdbool.h>

#include "base/random.h"

/* Moves the values below the pivot, or up to it, to the front. It has no branch to mispredict. */
static inline size_t partition(float *values, size_t count, float pivot, bool inclusive)
{
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        float value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += inclusive ? value <= pivot : value < pivot;
    }
    return front;
}

float fs_select(float *values, size_t count, size_t rank)
{
    FsRandom random = {count};
    while (count > 1) {
        float pivot = values[fs_random_below(&random, count)];
        size_t front = partition(values, count, pivot, false);
        if (rank < front) {
            count = front;
            continue;
        }
        if (front == 0) {
            front = partition(values, count, pivot, true);
            if (rank < front)
                return pivot;
        }
        values += front;
        count -= front;
        rank -= front;
    }
    return values[0];
}
