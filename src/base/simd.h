/* Vectors for *_kernel.c files, which the build compiles once for each FS_LANES. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "base/cpu.h"

#define FS_KERNEL_JOIN(name, lanes) name##_x##lanes
#define FS_KERNEL_EXPAND(name, lanes) FS_KERNEL_JOIN(name, lanes)
#define FS_KERNEL(name) FS_KERNEL_EXPAND(name, FS_LANES)

#define FS_INLINE static inline __attribute__((always_inline))

#if FS_LANES == 16
#define FS_X86(operation) _mm512_##operation
#elif FS_LANES == 8
#define FS_X86(operation) _mm256_##operation
#elif defined(__x86_64__)
#define FS_X86(operation) _mm_##operation
#endif

typedef float FsVec __attribute__((vector_size(FS_LANES * sizeof(float))));

/* Integers. A comparison gives one that is -1 where it holds and 0 elsewhere. */
typedef int32_t FsMask __attribute__((vector_size(FS_LANES * sizeof(float))));

FS_INLINE FsVec v_all(float value)
{
    return value - (FsVec){0};
}

FS_INLINE FsVec v_load(const float *from)
{
    FsVec vector;
    memcpy(&vector, from, sizeof vector);
    return vector;
}

FS_INLINE void v_store(float *to, FsVec vector)
{
    memcpy(to, &vector, sizeof vector);
}

FS_INLINE FsVec v_select(FsMask where, FsVec yes, FsVec no)
{
    return (FsVec)((where & (FsMask)yes) | (~where & (FsMask)no));
}

/* `a` where the comparison holds, and 0 elsewhere, even for NaN. */
FS_INLINE FsVec v_only(FsMask where, FsVec a)
{
    return (FsVec)(where & (FsMask)a);
}

FS_INLINE FsMask v_known(FsVec a)
{
    return a == a; // NOLINT(misc-redundant-expression): false for NaN
}

FS_INLINE FsVec v_abs(FsVec a)
{
    return (FsVec)((FsMask)a & INT32_MAX);
}

/* v_min and v_max give `b` where either is NaN. */
FS_INLINE FsVec v_min(FsVec a, FsVec b)
{
#ifdef FS_X86
    return FS_X86(min_ps)(a, b);
#else
    return v_select(a < b, a, b);
#endif
}

FS_INLINE FsVec v_max(FsVec a, FsVec b)
{
#ifdef FS_X86
    return FS_X86(max_ps)(a, b);
#else
    return v_select(a > b, a, b);
#endif
}

FS_INLINE FsVec v_sqrt(FsVec a)
{
#ifdef FS_X86
    return FS_X86(sqrt_ps)(a);
#else
    for (int lane = 0; lane < FS_LANES; lane++)
        a[lane] = __builtin_sqrtf(a[lane]);
    return a;
#endif
}

/* a * b + c. The only operation here whose last bit depends on the width. */
FS_INLINE FsVec v_fma(FsVec a, FsVec b, FsVec c)
{
#ifdef __FMA__
    return FS_X86(fmadd_ps)(a, b, c);
#else
    return a * b + c;
#endif
}

/* A bit for each lane where the comparison holds. */
FS_INLINE unsigned v_bits(FsMask where)
{
#if FS_LANES == 16
    return _mm512_movepi32_mask((__m512i)where);
#elif defined(FS_X86)
    return (unsigned)FS_X86(movemask_ps)((FsVec)where);
#else
    unsigned bits = 0;
    for (int lane = 0; lane < FS_LANES; lane++)
        bits |= (where[lane] & 1U) << lane;
    return bits;
#endif
}

/* A fading mean of zeros sinks through the subnormal floats, which some processors take a hundred
 * times longer over. This reads them as 0 until the mode that it returns is restored. */
FS_INLINE unsigned v_flush_subnormals(void)
{
#ifdef FS_X86
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
    return mode;
#else
    return 0;
#endif
}

FS_INLINE void v_restore_mode(unsigned mode)
{
#ifdef FS_X86
    _mm_setcsr(mode);
#else
    (void)mode;
#endif
}

/* 0, 1, 2 and so on. */
FS_INLINE FsVec v_lane_numbers(void)
{
    static const float numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    return v_load(numbers);
}
