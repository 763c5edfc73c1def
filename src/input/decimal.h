/* Decimal to binary, rounded exactly as strtod does.
 *
 * The method is Eisel and Lemire's: multiply the digits by a 128-bit power of ten. Here the
 * exponent is held to +-27, where 5^27 fits a word. The product is then either exact or further
 * from a tie than the power's error, so no case is left undecided, and the processor's own
 * conversion does the rounding without a branch. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum { FS_DECIMAL_REACH = 27, FS_DECIMAL_DIGITS = 19 };

typedef struct {
    uint64_t high, low; /* the top bit is set; rounded up */
} FsPowerOfTen;

extern const FsPowerOfTen fs_powers_of_ten[2 * FS_DECIMAL_REACH + 1];

/* digits * 10^exponent, for an exponent within FS_DECIMAL_REACH. */
static inline double fs_decimal_value(uint64_t digits, int exponent, bool negative)
{
    FsPowerOfTen power = fs_powers_of_ten[FS_DECIMAL_REACH + exponent];
    int shift = __builtin_clzll(digits | 1);
    digits <<= shift;
    unsigned __int128 product = (unsigned __int128)digits * power.high +
                                (uint64_t)((unsigned __int128)digits * power.low >> 64);
    uint64_t high = (uint64_t)(product >> 64);
    int64_t sticky = (int64_t)(high >> 1 | (high & 1) | ((uint64_t)product != 0));

    int binary_exponent = (217706 * exponent >> 16) + 2 - shift; /* 217706 is log2(10) << 16 */
    uint64_t bits = (uint64_t)negative << 63 | (uint64_t)(1023 + binary_exponent) << 52;
    double scale;
    memcpy(&scale, &bits, sizeof scale);
    return (double)sticky * scale;
}

/* The number at the start of some text. */
typedef struct {
    const char *end; /* NULL if there is none */
    uint64_t digits;
    int exponent;
    char mark; /* the decimal point or comma, if it has one */
    bool negative;
    bool is_exact; /* fs_decimal_value can take it */
} FsDecimal;

/* Reads [sign] digits [mark digits] [e exponent]. The mark may be a point or a comma. */
FsDecimal fs_decimal_scan(const char *at, const char *end);
