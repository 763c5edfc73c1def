#include "base/simd.h"
#include "input/cells.h"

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

/* Writing spare offsets costs less than a mispredicted exit. */
FS_INLINE void write_offsets(uint32_t *out, uint32_t block, uint64_t found)
{
#if FS_LANES == 16
    FsMask offsets = (FsMask){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int)block;
#pragma GCC unroll 4
    for (int at = 0; at < BLOCK; at += FS_LANES) {
        uint16_t bits = (uint16_t)(found >> at);
        _mm512_storeu_si512(out, _mm512_maskz_compress_epi32(bits, (__m512i)(offsets + at)));
        out += __builtin_popcount(bits);
    }
#else
    do {
#pragma GCC unroll 12
        for (int i = 0; i < 12; i++) {
            *out++ = block + (uint32_t)__builtin_ctzll(found | UINT64_C(1) << 63);
            found &= found - 1;
        }
    } while (found);
#endif
}

/* The bits from each odd set bit up to, and without, the next. */
FS_INLINE uint64_t spans(uint64_t bits)
{
#pragma GCC unroll 6
    for (int shift = 1; shift < BLOCK; shift *= 2)
        bits ^= bits << shift;
    return bits;
}

static FsEnds find_ends(const char *text, size_t length, char separator, uint32_t *ends)
{
    FsEnds result = {0};
    /* Of the previous block's last byte. `quoted` has all its bits alike. */
    uint64_t quoted = 0, ended = 1, closed = 0;
    for (size_t at = 0; at < length; at += BLOCK) {
        uint64_t inside = length - at >= BLOCK ? UINT64_MAX : (UINT64_C(1) << (length - at)) - 1;
        uint64_t quotes = find_byte(text + at, '"') & inside;
        uint64_t breaks = find_byte(text + at, '\n') & inside;
        uint64_t found = (find_byte(text + at, separator) & inside) | breaks;
        if (quotes | quoted | closed) {
            uint64_t within = spans(quotes) ^ quoted, closing = quotes & ~within;
            found &= ~within;
            uint64_t may_follow = found | find_byte(text + at, '\r');
            if ((breaks & within) | (quotes & within & ~(found << 1 | ended)) |
                ((closing << 1 | closed) & ~may_follow))
                return (FsEnds){0};
            quoted = 0 - (within >> 63);
            closed = closing >> 63;
            result.has_quotes = true;
        }
        ended = found >> 63;
        uint32_t *out = ends + result.cells;
        result.lines += (size_t)__builtin_popcountll(breaks);
        result.cells += (size_t)__builtin_popcountll(found);
        write_offsets(out, (uint32_t)at, found);
    }
    return result;
}

static void blank_quotes(char *text, size_t length)
{
    size_t at = 0;
    for (Bytes bytes; at + sizeof bytes <= length; at += sizeof bytes) {
        memcpy(&bytes, text + at, sizeof bytes);
        bytes ^= (Bytes)(bytes == '"') & ('"' ^ ' ');
        memcpy(text + at, &bytes, sizeof bytes);
    }
    for (; at < length; at++)
        if (text[at] == '"')
            text[at] = ' ';
}

const FsEndsKernel FS_KERNEL(fs_ends_kernel) = {find_ends, blank_quotes};
