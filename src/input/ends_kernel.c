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
        write_offsets(out, (uint32_t)at, found);
    }
    *newlines = lines;
    return count;
}

const FsEndsKernel FS_KERNEL(fs_ends_kernel) = {find_ends};
