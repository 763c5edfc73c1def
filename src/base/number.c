#include "base/number.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_DECIMALS = 18 };

static const double powers[MOST_DECIMALS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,
                                                 1e7,  1e8,  1e9,  1e10, 1e11, 1e12, 1e13,
                                                 1e14, 1e15, 1e16, 1e17, 1e18};

static char *write_scientific(char *out, double value, int digits)
{
    return out + g_snprintf(out, FS_NUMBER_TEXT_SIZE, "%.*g", digits, value);
}

char *fs_number_write_fixed(char *out, double value, int decimals)
{
    double scaled = fabs(value) * powers[decimals];
    if (!(scaled < 1e18))
        return write_scientific(out, value, 15);
    uint64_t rest = (uint64_t)llrint(scaled);
    if (value < 0 && rest)
        *out++ = '-';
    for (; decimals > 0 && rest % 10 == 0; decimals--)
        rest /= 10;

    char text[FS_NUMBER_TEXT_SIZE], *end = text + sizeof text, *at = end;
    for (int place = 0; rest || place <= decimals; place++, rest /= 10) {
        if (place == decimals && place > 0)
            *--at = '.';
        *--at = (char)('0' + rest % 10);
    }
    return mempcpy(out, at, (size_t)(end - at));
}

char *fs_number_write(char *out, double value, int digits)
{
    double size = fabs(value);
    if (size < 1e-4 && size > 0)
        return write_scientific(out, value, digits);
    int decimals = digits - 1;
    for (int whole = 1; decimals > 0 && size >= powers[whole]; whole++)
        decimals--;
    for (int zeros = 0; zeros < 4 && size * powers[zeros] < 1; zeros++)
        decimals++;
    return fs_number_write_fixed(out, value, decimals);
}

char *fs_number_write_within(char *out, double value, double resolution)
{
    resolution = fmax(resolution, fabs(value) * 1e-14);
    int decimals = 0;
    while (decimals < 15 && resolution * powers[decimals] < 1)
        decimals++;
    return decimals < 15 ? fs_number_write_fixed(out, value, decimals)
                         : fs_number_write(out, value, 7);
}

char *fs_number_write_exact(char *out, double value)
{
    double size = fabs(value);
    /* A whole number and a power of ten that are both exact divide to the nearest double. */
    for (int decimals = 0; decimals <= 15 && size * powers[decimals] < 0x1p52; decimals++)
        if ((double)llrint(size * powers[decimals]) / powers[decimals] == size &&
            (size > 0 || !signbit(value)))
            return fs_number_write_fixed(out, value, decimals);
    char *end = out;
    for (int digits = size > 1e-3 && size < 1e15 ? 16 : 15; digits <= 17; digits++)
        if (end = write_scientific(out, value, digits), digits == 17 || strtod(out, NULL) == value)
            break;
    return end;
}
