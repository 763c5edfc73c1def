/* Small vector operations of the online detector. */
#pragma once

#include "base/simd.h"

/* Below any difference that a centred float can hold usefully, and far above the subnormals. */
#define TINY 1e-30F

/* Roughly a^exponent, for a positive `a`: its bits are nearly its logarithm. Exact at 1. */
FS_INLINE FsVec v_power(FsVec a, float exponent)
{
    FsMask one = (FsMask)v_all(1);
    FsVec logarithm = __builtin_convertvector((FsMask)a - one, FsVec);
    return (FsVec)(__builtin_convertvector(logarithm * exponent, FsMask) + one);
}

FS_INLINE FsVec v_clamp(FsVec a, FsVec low, FsVec high)
{
    return v_min(v_max(a, low), high);
}

FS_INLINE FsVec v_within(FsVec a, FsVec bound)
{
    return v_clamp(a, -bound, bound);
}

/* The one nearer to 0, or 0 if their signs differ. */
FS_INLINE FsVec v_lesser(FsVec a, FsVec b)
{
    return v_max(v_min(a, b), v_min(v_max(a, b), v_all(0)));
}

FS_INLINE FsVec v_between(FsVec a, float low, float high)
{
    return v_clamp(a, v_all(low), v_all(high));
}

/* Two sizes in the room of one, with 8 bits of precision each. */
typedef struct {
    FsVec up, down;
} Sides;

typedef uint32_t PackedSides __attribute__((vector_size(sizeof(FsVec))));

FS_INLINE PackedSides sides_pack(Sides sides)
{
    return ((PackedSides)sides.up & 0xffff0000U) | (PackedSides)sides.down >> 16;
}

FS_INLINE Sides sides_unpack(PackedSides packed)
{
    return (Sides){(FsVec)(packed & 0xffff0000U), (FsVec)(packed << 16)};
}

FS_INLINE Sides sides_max(Sides a, Sides b)
{
    return (Sides){v_max(a.up, b.up), v_max(a.down, b.down)};
}

FS_INLINE Sides sides_select(FsMask where, Sides yes, Sides no)
{
    return (Sides){v_select(where, yes.up, no.up), v_select(where, yes.down, no.down)};
}

/* Widens the sides to take in a signed value. */
FS_INLINE void sides_extend(Sides *sides, FsVec value)
{
    *sides = sides_max((Sides){value, -value}, *sides);
}

FS_INLINE FsVec sides_toward(Sides sides, FsMask up)
{
    return v_select(up, sides.up, sides.down);
}

/* The cell being scored, for a series per lane. */
typedef struct {
    FsMask present;
    FsVec value;  /* 0 at a gap */
    FsVec one;    /* 0 at a gap */
    FsVec sample; /* its weight in the mean of all cells so far; 0 at a gap */
} Cell;

/* The cell's weight in a fading mean, which starts as a plain mean. A gap weighs nothing, so that
 * it changes no state. */
FS_INLINE FsVec cell_weight(const Cell *cell, float steady)
{
    return v_max(cell->one * steady, cell->sample);
}

/* Both move the memory on by a cell, and give its new value, or 0 at a gap. */
FS_INLINE FsVec fading_mean(FsVec *mean, FsVec value, const Cell *cell, float weight)
{
    *mean += cell_weight(cell, weight) * (value - *mean);
    return *mean * cell->one;
}

FS_INLINE FsVec fading_peak(FsVec *peak, FsVec value, const Cell *cell, float weight)
{
    *peak = v_max(*peak - *peak * (cell->one * weight), value * cell->one);
    return *peak * cell->one;
}
