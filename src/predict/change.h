/* The change point of an attribute: when it left its usual level, and how far it has gone. */
#pragma once

#include <math.h>

#include "predict/attribute.h"
#include "predict/experience.h"

typedef struct {
    float size;       /* in deviations of its usual course; 0 if nothing is known */
    float usual, now; /* in the attribute's unit */
    size_t age;       /* steps since it began */
    bool is_gradual;
    bool is_drift; /* it was already going that way for as long as is known */
} FsChange;

/* The attribute's smoothed values are at `place` in the experience's rows. Those that are normal
 * are used, and the last `troubled` whatever their label. */
FsChange fs_change_find(const FsAttribute *attribute, const FsExperience *experience, size_t place,
                        int lag, size_t troubled);

/* Of the larger of its two levels. */
static inline float fs_change_share(FsChange change)
{
    return fabsf(change.now - change.usual) / MAX(fabsf(change.now), fabsf(change.usual));
}
