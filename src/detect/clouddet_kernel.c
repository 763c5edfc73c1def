#include "detect/clouddet_kernel.h"

#include "base/simd.h"

typedef struct {
    FsVec low, range;
} Scale;

/* Maps each window onto 0 to 1, so that no square overflows or vanishes. */
static Scale normalise(FsVec *value, int count)
{
    FsVec low = value[0], high = value[0];
    for (int i = 1; i < count; i++) {
        low = v_min(low, value[i]);
        high = v_max(high, value[i]);
    }
    FsVec range = high - low;
    for (int i = 0; i < count; i++)
        value[i] = (value[i] - low) / range;
    return (Scale){low, range};
}

static FsVec regression_rise(const FsVec *trend, int count)
{
    float n = (float)count;
    FsVec sum = {0};
    for (int i = 0; i < count; i++)
        sum += ((float)i - (n - 1) / 2) * (trend[i] - trend[0]);
    return sum * (12 / (n * n - 1));
}

static void fit(FsStl *stl, FsStlSpans spans, FsClouddetFit *fits)
{
    FsVec *value = (FsVec *)stl->value, *weight = (FsVec *)stl->weight;
    const FsVec *present = (FsVec *)stl->present;
    const FsVec *trend = (FsVec *)stl->trend, *season = (FsVec *)stl->season;
    int newest = stl->count - 1;

    Scale scale = normalise(value, stl->count);
    /* The newest point has to earn its weight. Let in at once, a spike drags the fit so far that
     * its neighbours are thrown out with it, and it ends up as part of the season. */
    memcpy(weight, present, newest * sizeof *weight);
    weight[newest] = v_all(0);
    fs_stl_fit(stl, spans);

    FsVec points = {0}, sum = {0}, squares = {0};
    for (int i = 0; i < newest; i++) {
        FsVec residual = present[i] * (value[i] - trend[i] - season[i]);
        points += present[i];
        sum += residual;
        squares += residual * residual;
    }
    FsVec mean = sum / points, expected = trend[newest] + season[newest];
    FsVec sigma = v_sqrt(v_max((squares - sum * mean) / (points - 1), v_all(0)));
    FsVec surprise = value[newest] - expected - mean, rise = regression_rise(trend, stl->count);

    for (int lane = 0; lane < FS_LANES; lane++) {
        float range = scale.range[lane];
        fits[lane] =
            (FsClouddetFit){scale.low[lane] + range * expected[lane], range * surprise[lane],
                            range * sigma[lane], range * rise[lane], range};
    }
}

const FsClouddetKernel FS_KERNEL(fs_clouddet_kernel) = {fit};
