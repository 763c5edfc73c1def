#include "input/cells.h"

#include "base/simd.h"
#include "input/decimal.h"

enum { BLOCK = 64 };

typedef char Bytes __attribute__((vector_size(sizeof(FsVec))));

/* A bit for each byte of the block that equals `wanted`. */
FS_INLINE uint64_t find_byte(const char *block, char wanted)
{
    uint64_t found = 0;
#pragma GCC unroll 4
    for (size_t at = 0; at < BLOCK; at += sizeof(Bytes)) {
        Bytes bytes;
        memcpy(&bytes, block + at, sizeof bytes);
#if FS_LANES == 16
        found = _mm512_cmpeq_epi8_mask((__m512i)bytes, _mm512_set1_epi8(wanted));
#elif FS_LANES == 8
        found |= (uint64_t)(uint32_t)_mm256_movemask_epi8((__m256i)(bytes == wanted)) << at;
#elif defined(FS_X86)
        found |= (uint64_t)_mm_movemask_epi8((__m128i)(bytes == wanted)) << at;
#else
        typedef uint64_t Words __attribute__((vector_size(sizeof(Bytes))));
        Words ones = (Words)(bytes == wanted) & 0x0101010101010101;
        found |= (ones[0] * 0x0102040810204080 >> 56 | ones[1] * 0x0102040810204080 >> 56 << 8)
                 << at;
#endif
    }
    return found;
}

static size_t find_ends(const char *text, size_t length, char separator, uint32_t *ends,
                        size_t *newlines)
{
    size_t count = 0, lines = 0;
    for (size_t at = 0; at < length; at += BLOCK) {
        uint64_t inside = length - at >= BLOCK ? UINT64_MAX : (UINT64_C(1) << (length - at)) - 1;
        if (find_byte(text + at, '"') & inside)
            return 0;
        uint64_t breaks = find_byte(text + at, '\n') & inside;
        uint64_t found = (find_byte(text + at, separator) & inside) | breaks;
        uint32_t *out = ends + count;
        lines += (size_t)__builtin_popcountll(breaks);
        count += (size_t)__builtin_popcountll(found);
        /* Writing spare offsets costs less than a mispredicted exit. */
        do {
#pragma GCC unroll 12
            for (int i = 0; i < 12; i++) {
                *out++ = (uint32_t)at + (uint32_t)__builtin_ctzll(found | UINT64_C(1) << 63);
                found &= found - 1;
            }
        } while (found);
    }
    *newlines = lines;
    return count;
}

typedef struct {
    uint64_t digits;
    int exponent;
    bool has_point;
} Plain;

#if FS_LANES >= 8
FS_INLINE __m256i load(const void *from)
{
    return _mm256_loadu_si256(from);
}

FS_INLINE __m256i last_bytes(size_t count)
{
    static const int8_t ramp[64] __attribute__((aligned(64))) = {[32 ... 63] = -1};
    return load(ramp + count);
}

/* Reads digits with at most one point, whatever their number, in the same steps. */
FS_INLINE bool scan_plain(const char *start, const char *end, Plain *number)
{
    size_t length = (size_t)(end - start);
    if (length - 1 >= FS_DECIMAL_REACH)
        return false;
    __m256i zero = _mm256_set1_epi8('0'), bytes = load(end - 32);
    __m256i values = _mm256_sub_epi8(bytes, zero);
    uint32_t inside = UINT32_MAX << (32 - length);
    uint32_t others =
        inside & (uint32_t)_mm256_movemask_epi8(_mm256_adds_epu8(values, _mm256_set1_epi8(118)));
    uint32_t points =
        inside & (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8('.')));
    if (others != points || (points & (points - 1)) || points == inside)
        return false;

    /* Close the gap: the digits before the point come from a load one byte earlier. */
    uint32_t decimals = _lzcnt_u32(points);
    values =
        _mm256_blendv_epi8(_mm256_sub_epi8(load(end - 33), zero), values, last_bytes(decimals));
    values = _mm256_and_si256(values, last_bytes(length - (points != 0)));
    __m256i twos = _mm256_maddubs_epi16(values, _mm256_set1_epi16(1 << 8 | 10));
    __m256i fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    __m128i packed =
        _mm_packus_epi32(_mm256_castsi256_si128(fours), _mm256_extracti128_si256(fours, 1));
    __m128i eights = _mm_madd_epi16(packed, _mm_set1_epi32(1 << 16 | 10000));
    __m128i sixteens = _mm_add_epi64(_mm_mul_epu32(eights, _mm_set1_epi64x(100000000)),
                                     _mm_srli_epi64(eights, 32));
    uint64_t high = (uint64_t)_mm_cvtsi128_si64(sixteens);
    *number = (Plain){high * 10000000000000000 + (uint64_t)_mm_extract_epi64(sixteens, 1),
                      -(int)(decimals % 32), points != 0};
    return high < 1000;
}
#else
FS_INLINE bool scan_plain(const char *start, const char *end, Plain *number)
{
    uint64_t digits = 0;
    const char *point = NULL;
    for (const char *at = start; at < end; at++) {
        if ((unsigned)(*at - '0') < 10)
            digits = digits * 10 + (uint64_t)(*at - '0');
        else if (*at == '.' && !point)
            point = at;
        else
            return false;
    }
    *number = (Plain){digits, point ? (int)(point + 1 - end) : 0, point};
    return (size_t)(end - start) - (point != NULL) - 1 < FS_DECIMAL_DIGITS;
}
#endif

/* Allows for one space after the separator and for a carriage return. The ends may then cross. */
FS_INLINE void find_cell(const char *text, const uint32_t *ends, const char **start,
                         const char **end)
{
    *start = text + (uint32_t)(ends[-1] + 1);
    *end = text + ends[0];
    *start += (**start == ' ') | (**start == '\t');
    *end -= (*end)[-1] == '\r';
}

static size_t read_decimals(const FsRows *rows, size_t column, size_t from, double *out,
                            bool *saw_point)
{
    const char *text = rows->text, *start, *end;
    size_t width = rows->width, count = rows->count, row = from;
    bool any_point = false;
    for (const uint32_t *ends = rows->ends + from * width + column; row < count;
         row++, ends += width) {
        find_cell(text, ends, &start, &end);
        bool negative = *start == '-';
        Plain number;
        if (__builtin_expect(!scan_plain(start + negative, end, &number), false))
            break;
        any_point |= number.has_point;
        out[row] = fs_decimal_value(number.digits, number.exponent, negative);
    }
    *saw_point |= any_point;
    return row;
}

static size_t read_integers(const FsRows *rows, size_t column, size_t from, uint64_t *out)
{
    const char *text = rows->text, *start, *end;
    size_t width = rows->width, count = rows->count, row = from;
    for (const uint32_t *ends = rows->ends + from * width + column; row < count;
         row++, ends += width) {
        find_cell(text, ends, &start, &end);
        Plain number;
        if (!scan_plain(start, end, &number) || number.has_point)
            break;
        out[row] = number.digits;
    }
    return row;
}

const FsCellKernel FS_KERNEL(fs_cell_kernel) = {find_ends, read_decimals, read_integers};
