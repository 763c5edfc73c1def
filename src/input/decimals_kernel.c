/* Reads a column of plain decimals, a cell per vector lane, without a branch on their shapes.
 *
 * One cell takes a long chain of dependent steps, and a processor overlaps few such chains. So the
 * work is done in three short passes over a batch: copy, check and join the digits, scale. */
#include <math.h>

#include "base/simd.h"
#include "input/cells.h"
#include "input/decimal.h"

#if FS_LANES >= 8

enum { LANES = FS_LANES / 2, BATCH = 128, WORDS = 3, LONGEST = 8 * WORDS - 1 };

typedef uint64_t Words __attribute__((vector_size(sizeof(FsVec))));
typedef int8_t Bytes __attribute__((vector_size(sizeof(FsVec))));
typedef double Doubles __attribute__((vector_size(sizeof(FsVec))));
typedef long long Raw __attribute__((vector_size(sizeof(FsVec))));

typedef union {
    uint64_t cell[BATCH];
    Words vector[BATCH / LANES];
} Column;

typedef struct {
    Column
        words[WORDS]; /* a cell's last eight bytes, then the eight before those...; later digits */
    Column shape;     /* its length above its first two bytes; later its sign and decimals */
} Batch;

#define REFUSED UINT64_C(64) /* in a shape, above the decimals */

static void copy_cells(Batch *batch, const char *text, const uint32_t *ends, size_t width,
                       size_t count)
{
    for (size_t i = 0; i < count; i++, ends += width) {
        const char *start = text + (uint32_t)(ends[-1] + 1), *end = text + ends[0];
        if (end[-1] <= ' ') {
            end -= end[-1] == '\r';
            end -= end[-1] == ' '; /* was a quote */
        }
        uint16_t head;
        memcpy(&head, start, sizeof head);
        batch->shape.cell[i] = (uint64_t)(end - start) << 16 | head;
#pragma GCC unroll 3
        for (size_t word = 0; word < WORDS; word++)
            memcpy(&batch->words[word].cell[i], end - 8 * (word + 1), 8);
    }
    for (size_t i = count; i % LANES != 0; i++) {
        batch->shape.cell[i] = 1 << 16;
        for (size_t word = 0; word < WORDS; word++)
            batch->words[word].cell[i] = (uint64_t)'0' << 56;
    }
}

/* Each lane's lowest byte, in all eight of its bytes. */
FS_INLINE Bytes spread(Words lanes)
{
    Words order;
    for (int lane = 0; lane < LANES; lane++)
        order[lane] = lane % 2 * UINT64_C(0x0808080808080808);
    return (Bytes)FS_X86(shuffle_epi8)((Raw)lanes, (Raw)order);
}

/* How many bytes of the cell follow each byte of that word. */
FS_INLINE Bytes distances(int word)
{
    return (Bytes)((Words){0} + UINT64_C(0x0001020304050607) + word * UINT64_C(0x0808080808080808));
}

FS_INLINE Words join_eight(Bytes digits)
{
    Raw twos = FS_X86(maddubs_epi16)((Raw)digits, FS_X86(set1_epi16)(1 << 8 | 10));
    Raw fours = FS_X86(madd_epi16)(twos, FS_X86(set1_epi32)(1 << 16 | 100));
    return (Words)FS_X86(mul_epu32)(fours, (Raw){0} + 10000) + ((Words)fours >> 32);
}

/* Returns a lane that is not zero for each cell with a point. */
FS_INLINE Words join_digits(Batch *batch, size_t at, char mark)
{
    Words shape = batch->shape.vector[at];
    Words padded = (Words)((shape & 0xff) == ' ') | (Words)((shape & 0xff) == '\t');
    Words negative = (Words)((shape >> (padded & 8) & 0xff) == '-');
    Words length = (shape >> 16) + padded + negative;

    /* A point counts 32 plus its distance, so two, or any other stranger, reach REFUSED. */
    Bytes digits[WORDS + 1] = {0}, marks = {0}, lengths = spread(length);
#pragma GCC unroll 3
    for (int word = 0; word < WORDS; word++) {
        digits[word] = ((Bytes)batch->words[word].vector[at] ^ '0') & (distances(word) < lengths);
        Bytes strangers = (Bytes)FS_X86(adds_epu8)((Raw)digits[word], FS_X86(set1_epi8)(118)) < 0;
        Bytes points = digits[word] == (int8_t)(mark ^ '0');
        marks = (Bytes)FS_X86(adds_epu8)(
            (Raw)marks, (Raw)((points & (distances(word) + 32)) | (strangers ^ points)));
    }
    Words point = (Words)FS_X86(sad_epu8)((Raw)marks, (Raw){0});
    Words has_point = point >> 5;
    Words refused =
        (Words)(point >= REFUSED) | (Words)(length > LONGEST) | (Words)(length == has_point);

    /* The digits before the point move up to close its gap. */
    Bytes decimals = spread(point ^ 32);
#pragma GCC unroll 3
    for (int word = 0; word < WORDS; word++) {
        Bytes moved = (Bytes)((Words)digits[word] << 8 | (Words)digits[word + 1] >> 56);
        Bytes stays = distances(word) < decimals;
        batch->words[word].vector[at] = join_eight((digits[word] & stays) | (moved & ~stays));
    }
    batch->shape.vector[at] = negative << 63 | (refused & REFUSED) | (point & 31);
    return has_point & ~refused;
}

FS_INLINE Doubles to_doubles(Words small)
{
    return (Doubles)(small | (Words)((Doubles){0} + 0x1p52)) - 0x1p52;
}

FS_INLINE Doubles fused(Doubles a, Doubles b, Doubles c)
{
    return FS_X86(fmadd_pd)(a, b, c);
}

FS_INLINE Doubles factor(Words decimals, uint64_t bit, double power)
{
    Words wanted = (Words)((decimals & bit) != 0);
    return (Doubles)((wanted & (Words)((Doubles){0} + power)) |
                     (~wanted & (Words)((Doubles){0} + 1)));
}

/* The digits are held exactly in two doubles, and powers of ten up to 10^22 in one. The quotient
 * and its correction are then good to some 100 bits, which settles the rounding unless the number
 * lies all but on a tie. That case is refused. */
FS_INLINE Doubles scale(const Batch *batch, size_t at)
{
    const Doubles eight_digits = (Doubles){0} + 1e8, one = (Doubles){0} + 1;
    Words shape = batch->shape.vector[at], top = batch->words[2].vector[at];
    Doubles last = to_doubles(batch->words[0].vector[at]);
    Doubles first = fused(to_doubles(top), eight_digits, to_doubles(batch->words[1].vector[at]));
    Doubles high = fused(first, eight_digits, last);
    Doubles low = fused(first, eight_digits, -high) + last;

    Doubles power = factor(shape, 1, 1e1) * factor(shape, 2, 1e2) *
                    (factor(shape, 4, 1e4) * factor(shape, 8, 1e8)) * factor(shape, 16, 1e16);
    Doubles inverse = one / power, quotient = high * inverse;
    Doubles correction = (fused(-quotient, power, high) + low) * inverse;
    Doubles value = fused(correction, one + 0x1p-40, quotient);
    Words refused = (Words)(value != fused(correction, one - 0x1p-40, quotient)) |
                    (Words)((shape & REFUSED) != 0);
    return (Doubles)((Words)value | (shape & UINT64_C(1) << 63) | refused); /* all ones is a NaN */
}

FS_INLINE bool any(Words lanes)
{
    return v_bits((FsMask)lanes != 0) != 0;
}

static bool read_decimals(const FsRows *rows, size_t column, char mark, double *out, bool *saw_mark)
{
    Words points = {0}, refused = {0};
    for (size_t row = 0; row < rows->count; row += BATCH) {
        Batch batch;
        size_t count = rows->count - row < BATCH ? rows->count - row : BATCH;
        copy_cells(&batch, rows->text, rows->ends + row * rows->width + column, rows->width, count);
        for (size_t at = 0; at * LANES < count; at++)
            points |= join_digits(&batch, at, mark);
        for (size_t at = 0; at * LANES < count; at++) {
            Doubles values = scale(&batch, at);
            refused |= (Words)(values != values);
            if ((at + 1) * LANES <= count)
                memcpy(out + row + at * LANES, &values, sizeof values);
            else
                memcpy(out + row + at * LANES, &values, count % LANES * sizeof *out);
        }
    }
    *saw_mark |= any(points);
    return !any(refused);
}

#else

/* Without fused multiplication, cell by cell. */
static bool read_decimals(const FsRows *rows, size_t column, char mark, double *out, bool *saw_mark)
{
    bool all_read = true;
    for (size_t row = 0; row < rows->count; row++) {
        FsCell cell = fs_rows_cell(rows, row, column);
        FsDecimal number = fs_decimal_scan(cell.text, cell.text + cell.length);
        bool is_plain = number.is_exact && number.end == cell.text + cell.length &&
                        (!number.mark || number.mark == mark);
        out[row] =
            is_plain ? fs_decimal_value(number.digits, number.exponent, number.negative) : NAN;
        *saw_mark |= is_plain && number.mark;
        all_read &= is_plain;
    }
    return all_read;
}

#endif

const FsDecimalsKernel FS_KERNEL(fs_decimals_kernel) = {read_decimals};
