#pragma once

#include <stddef.h>
#include <stdint.h>

/* Replaces each of the 64-bit `values` (of any type) by a number from 0 up, the same for equal
 * ones, in order of appearance. Returns how many differ. */
size_t fs_number_distinct(const void *values, size_t count, uint32_t *numbers);

/* The same for the pairs (a[i], b[i]). `numbers` may be either of them. */
size_t fs_number_pairs(const uint32_t *a, const uint32_t *b, size_t count, uint32_t *numbers);
