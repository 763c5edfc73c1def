#include "input/decimal.h"

#include <glib.h>

/* Ten's factor of two only moves the binary point, so the table is made of powers of five. */
#define FIVE_TO(n)                                                                                 \
    (((n)&1 ? 5ULL : 1) * ((n)&2 ? 25 : 1) * ((n)&4 ? 625 : 1) * ((n)&8 ? 390625 : 1) *            \
     ((n)&16 ? 152587890625 : 1))
#define TOP(n) (FIVE_TO(n) << __builtin_clzll(FIVE_TO(n)))
#define HALF ((unsigned __int128)1 << 127)
#define POWERS(n)                                                                                  \
    [FS_DECIMAL_REACH + (n)] = {TOP(n), 0}, [FS_DECIMAL_REACH - (n)] = {                           \
                                                (uint64_t)(HALF / TOP(n)),                         \
                                                (uint64_t)((HALF % TOP(n) << 64) / TOP(n)) + 1}

const FsPowerOfTen fs_powers_of_ten[] = {[FS_DECIMAL_REACH] = {TOP(0), 0},
                                         POWERS(1),
                                         POWERS(2),
                                         POWERS(3),
                                         POWERS(4),
                                         POWERS(5),
                                         POWERS(6),
                                         POWERS(7),
                                         POWERS(8),
                                         POWERS(9),
                                         POWERS(10),
                                         POWERS(11),
                                         POWERS(12),
                                         POWERS(13),
                                         POWERS(14),
                                         POWERS(15),
                                         POWERS(16),
                                         POWERS(17),
                                         POWERS(18),
                                         POWERS(19),
                                         POWERS(20),
                                         POWERS(21),
                                         POWERS(22),
                                         POWERS(23),
                                         POWERS(24),
                                         POWERS(25),
                                         POWERS(26),
                                         POWERS(27)};

static bool take_sign(const char **at, const char *end)
{
    bool negative = *at < end && **at == '-';
    *at += negative || (*at < end && **at == '+');
    return negative;
}

static bool is_digit(const char *at, const char *end)
{
    return at < end && (unsigned)(*at - '0') < 10;
}

FsDecimal fs_decimal_scan(const char *at, const char *end)
{
    FsDecimal number = {.negative = take_sign(&at, end)};
    const char *start = at;
    int significant = 0;
    for (;; number.mark = *at++) {
        for (; is_digit(at, end); at++) {
            number.digits = number.digits * 10 + (uint64_t)(*at - '0');
            significant += significant > 0 || *at != '0';
            number.exponent -= number.mark != 0;
        }
        if (number.mark || at == end || (*at != '.' && *at != ','))
            break;
    }
    if (at - start == (number.mark != 0))
        return number;
    number.end = at;
    if (at < end && (*at | ' ') == 'e') {
        at++;
        bool negative = take_sign(&at, end);
        int exponent = 0;
        for (; is_digit(at, end); number.end = ++at)
            exponent = MIN(exponent * 10 + (*at - '0'), INT32_MAX / 16);
        number.exponent += negative ? -exponent : exponent;
    }
    number.is_exact = significant <= FS_DECIMAL_DIGITS && ABS(number.exponent) <= FS_DECIMAL_REACH;
    return number;
}
