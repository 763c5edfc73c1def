#include "predict/smoother.h"

#include <glib.h>
#include <math.h>

enum { JITTER_VALUES = 64, WILDNESS_VALUES = 512, LEAST_FOR_JUMPS = 8 };

#define LARGEST_JUMP 3.0F
/* For normal noise: the deviation of a median over that of a mean, over the mean distance. */
#define ERROR_PER_JITTER (1.253F / 1.128F)

float fs_smoother_raw(const FsSmoother *smoother, int lag, int age)
{
    int place = smoother->next - 1 - age;
    return smoother->latest[place < 0 ? place + 2 * lag + 1 : place];
}

static void replace_oldest(FsSmoother *smoother, int length, float value)
{
    float *sorted = smoother->sorted, oldest = smoother->latest[smoother->next];
    int place = smoother->count;
    if (smoother->count < length) {
        smoother->count++;
    } else {
        place = 0;
        for (int i = 0; i < length; i++)
            place += sorted[i] < oldest;
    }
    for (; place + 1 < smoother->count && sorted[place + 1] < value; place++)
        sorted[place] = sorted[place + 1];
    for (; place > 0 && sorted[place - 1] > value; place--)
        sorted[place] = sorted[place - 1];
    sorted[place] = smoother->latest[smoother->next] = value;
    smoother->next = smoother->next + 1 == length ? 0 : smoother->next + 1;
}

static void measure_noise(FsSmoother *smoother, int lag, float value)
{
    smoother->seen = MIN(smoother->seen + 1, WILDNESS_VALUES);
    float distance = fabsf(value - fs_smoother_raw(smoother, lag, 0));
    if (smoother->seen > LEAST_FOR_JUMPS && smoother->jitter > 0)
        distance = MIN(distance, LARGEST_JUMP * smoother->jitter);
    smoother->jitter += (distance - smoother->jitter) / (float)MIN(smoother->seen, JITTER_VALUES);

    double away = value - smoother->sorted[smoother->count / 2];
    double square = (double)smoother->wildness * smoother->wildness;
    smoother->wildness = (float)sqrt(square + (away * away - square) / smoother->seen);
}

float fs_smoother_add(FsSmoother *smoother, int lag, float value, bool is_usual)
{
    if (!isnan(value)) {
        if (smoother->count > 0 && is_usual)
            measure_noise(smoother, lag, value);
        replace_oldest(smoother, 2 * lag + 1, value);
        smoother->missed = 0;
    } else if (smoother->count > 0 && ++smoother->missed > lag + 1) {
        smoother->count = smoother->next = 0;
    }
    return smoother->count > 0 ? smoother->sorted[smoother->count / 2] : NAN;
}

float fs_smoother_error(const FsSmoother *smoother, int lag, float steps)
{
    return ERROR_PER_JITTER * smoother->jitter / sqrtf(MAX(steps, (float)(2 * lag + 1)));
}
