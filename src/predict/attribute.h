/* One measured attribute of a component, and what is known of the levels that it can bear.
 *
 * An attribute with a limit is judged by its share of that limit, so what was learnt still holds
 * after scaling. */
#pragma once

#include "predict/trend.h"

typedef struct {
    int lag;       /* of the smoother */
    int lookahead; /* steps, like the rest */
    int settle;    /* the quiet that ends a violation */
} FsPace;

typedef struct {
    char *name;
    bool is_resource; /* it is the use of something that can run out */

    FsSmoother smoother;
    FsTrend trend;
    float level;      /* smoothed; NaN if there is none */
    float limit;      /* the last one known, or NaN. One of 0 is a floor */
    float alarm;      /* the detector's, fading */
    bool is_strained; /* at this step, by the caller's word */
    double origin;

    /* These are shares of the limit if there is one, and all are times `sign`. */
    float sign;     /* the way to trouble: 1, -1, or 0 if none is known */
    float brink;    /* at which the SLO was violated, or NaN */
    float harmless; /* the furthest that it has gone and come back from with no violation */
    float crest;    /* the furthest since */
    int32_t calm;   /* steps since it was last on a course to trouble */
    int32_t away;   /* steps that it has been past the harmless level */
    float excess;   /* and the sum of how far */
    int32_t beyond; /* steps that it has been past the brink with no violation */
} FsAttribute;

void fs_attribute_init(FsAttribute *attribute, const char *name, bool is_resource);
void fs_attribute_add(FsAttribute *attribute, FsPace pace, float value, float limit,
                      bool in_trouble);
void fs_attribute_skip(FsAttribute *attribute, FsPace pace, int64_t steps);

static inline bool fs_attribute_has_ceiling(const FsAttribute *attribute)
{
    return attribute->limit > 0;
}

static inline float fs_attribute_unit(const FsAttribute *attribute)
{
    return fs_attribute_has_ceiling(attribute) ? attribute->limit : 1;
}

bool fs_attribute_is_unusually_full(const FsAttribute *attribute);

/* The level to warn of, in the terms of `brink`; NaN if none is known. */
float fs_attribute_danger(const FsAttribute *attribute);

typedef struct {
    float steps; /* until the brink or the limit; INFINITY unless that is near enough to warn of */
    float horizon;
    FsCourse course;
} FsExhaustion;

/* Call it once a step. `in_trouble` keeps the present level from counting as harmless. Once
 * `is_warned`, it takes less to go on warning. */
FsExhaustion fs_attribute_exhaustion(FsAttribute *attribute, FsPace pace, bool in_trouble,
                                     bool is_warned);

/* It went steadily from `usual` to `reached`, in its unit, and then the SLO was violated. */
void fs_attribute_learn_brink(FsAttribute *attribute, float usual, float reached);
