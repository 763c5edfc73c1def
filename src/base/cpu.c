#include "base/cpu.h"

#include <glib.h>

int fs_cpu_lanes(void)
{
    int lanes = 4;
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2"))
        lanes = 8;
    if (lanes == 8 && __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512dq"))
        lanes = 16;
#endif
    const char *limit = g_getenv("FORESTALL_LANES");
    while (limit && *limit && lanes > 4 && lanes > g_ascii_strtoll(limit, NULL, 10))
        lanes /= 2;
    return lanes;
}
