/* Chooses among the builds of a kernel. base/simd.h is for the kernel's own source. */
#pragma once

enum { FS_MOST_LANES = 16 };

/* Floats in this processor's widest vector: 16, 8 or 4. FORESTALL_LANES can lower it. */
int fs_cpu_lanes(void);

/* FS_KERNEL_DECLARE(type, name) declares the object FS_KERNEL(name) of every width, usually a table
 * of functions. FS_KERNEL_PICK(name, lanes) is the address of one. */
#if defined(__x86_64__)
#define FS_KERNEL_DECLARE(type, name) extern const type name##_x4, name##_x8, name##_x16
#define FS_KERNEL_PICK(name, lanes)                                                                \
    ((lanes) == 16 ? &name##_x16 : (lanes) == 8 ? &name##_x8 : &name##_x4)
#else
#define FS_KERNEL_DECLARE(type, name) extern const type name##_x4
#define FS_KERNEL_PICK(name, lanes) ((void)(lanes), &name##_x4)
#endif
