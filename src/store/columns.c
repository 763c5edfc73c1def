/* Times are the changes of their intervals. Values that are all short decimals are the changes of
 * those as whole numbers; any others stay doubles, in which zstd finds the many that repeat. */
#include "store/columns.h"

#include <math.h>
#include <string.h>

enum { MOST_DECIMALS = 9, RAW = -1, PROBES = 32 };

/* Up to so many codes are packed as bits, because zstd's tables would cost more time and room than
 * they save. BITS then stands where their size in bytes would. */
enum { MOST_BIT_PACKED = 1024, BITS = -1, GROUP = 16 };

static const double powers[MOST_DECIMALS + 1] = {1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};

static uint64_t zigzag(uint64_t change)
{
    return change << 1 ^ -(change >> 63);
}

static uint64_t unzigzag(uint64_t code)
{
    return code >> 1 ^ -(code & 1);
}

static unsigned width_of(const uint64_t *codes, size_t count)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= codes[i];
    return bits ? 64 - (unsigned)__builtin_clzll(bits) : 0;
}

/* A frame of groups. Each is a byte with the width of its largest code, and then its codes in that
 * many bits, the lowest first, up to a whole byte. */
static void write_bits(FsWire *wire, const uint64_t *codes, size_t count)
{
    uint8_t frame[MOST_BIT_PACKED * sizeof *codes + MOST_BIT_PACKED / GROUP + sizeof *codes],
        *at = frame;
    for (size_t first = 0; first < count; first += GROUP) {
        size_t end = MIN(first + GROUP, count);
        unsigned width = *at++ = (uint8_t)width_of(codes + first, end - first), used = 0;
        uint64_t word = 0;
        for (size_t i = first; i < end; i++) {
            word |= codes[i] << used;
            used += width;
            if (used >= 64) {
                at = mempcpy(at, &word, sizeof word);
                used -= 64;
                word = used ? codes[i] >> (width - used) : 0;
            }
        }
        memcpy(at, &word, sizeof word);
        at += (used + 7) / 8;
    }
    fs_wire_raw(wire, frame, fs_wire_count(wire, (size_t)(at - frame)));
}

static void read_bits(FsWire *wire, uint64_t *codes, size_t count)
{
    size_t size = fs_wire_count(wire, 0);
    const uint8_t *end = wire->at + size;
    for (size_t first = 0; first < count; first += GROUP) {
        uint64_t words[GROUP + 1] = {0};
        uint8_t width = 0;
        FS_WIRE_BITS(wire, width);
        size_t members = MIN(GROUP, count - first);
        if (!fs_wire_expect(wire, width <= 64))
            return;
        fs_wire_raw(wire, words, (members * width + 7) / 8);
        uint64_t mask = width ? UINT64_MAX >> (64 - width) : 0;
        for (size_t i = 0, bit = 0; i < members; i++, bit += width)
            codes[first + i] =
                (words[bit / 64] >> bit % 64 | words[bit / 64 + 1] << 1 << (63 - bit % 64)) & mask;
    }
    fs_wire_expect(wire, wire->at == end);
}

/* Many go to zstd, with only as many bytes of each as the largest needs. */
static void pass_codes(FsWire *wire, uint64_t *codes, size_t count)
{
    unsigned width = wire->out ? width_of(codes, count) : 0;
    int64_t size =
        fs_wire_integer(wire, count <= MOST_BIT_PACKED ? BITS : (int64_t)(width + 7) / 8);
    if (size == BITS && wire->out)
        write_bits(wire, codes, count);
    else if (size == BITS)
        read_bits(wire, codes, count);
    else if (fs_wire_expect(wire, size >= 0 && size <= (int64_t)sizeof *codes))
        fs_wire_planes(wire, codes, count, (size_t)size, sizeof *codes);
}

void fs_times_write(FsWire *wire, const FsTime *times, size_t count)
{
    FsTime unit = FS_NANOSECONDS;
    for (size_t i = 0; i < count; i++)
        while (times[i] % FS_NANOSECONDS != 0 && times[i] % unit != 0)
            unit /= 1000;
    g_autofree uint64_t *codes = g_new(uint64_t, count);
    uint64_t last = (uint64_t)fs_wire_integer(wire, times[0] / fs_wire_integer(wire, unit)),
             interval = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t time =
            (uint64_t)(unit == FS_NANOSECONDS ? times[i] / FS_NANOSECONDS : times[i] / unit);
        codes[i] = zigzag(time - last - interval);
        interval = time - last;
        last = time;
    }
    pass_codes(wire, codes, count);
}

void fs_times_read(FsWire *wire, FsTime *times, size_t count)
{
    uint64_t unit = (uint64_t)fs_wire_integer(wire, 0), time = (uint64_t)fs_wire_integer(wire, 0),
             interval = 0;
    uint64_t *codes = memset(times, 0, count * sizeof *times);
    pass_codes(wire, codes, count);
    for (size_t i = 0; i < count; i++) {
        time += interval += unzigzag(codes[i]);
        times[i] = (FsTime)(time * unit);
    }
}

static inline bool is_decimal(double value, int decimals, int64_t *whole)
{
    double scaled = value * powers[decimals];
    if (!(fabs(scaled) < 0x1p52))
        return false;
    *whole = (int64_t)(scaled + copysign(0.5, scaled));
    double back = (double)*whole / powers[decimals];
    return back == value && signbit(back) == signbit(value);
}

/* Returns the index of the first value that needs more decimals, or `count`. Code 0 is a gap. */
static size_t encode_decimals(const double *values, size_t count, int decimals, uint64_t *codes)
{
    int64_t last = 0, whole = 0;
    for (size_t i = 0; i < count; i++) {
        codes[i] = 0;
        if (isnan(values[i]))
            continue;
        if (!is_decimal(values[i], decimals, &whole))
            return i;
        codes[i] = zigzag((uint64_t)(whole - last)) + 1;
        last = whole;
    }
    return count;
}

/* The least from `decimals` on that hold the value, or RAW. */
static int decimals_for(double value, int decimals)
{
    int64_t whole;
    while (decimals <= MOST_DECIMALS && !isnan(value) && !is_decimal(value, decimals, &whole))
        decimals++;
    return decimals <= MOST_DECIMALS ? decimals : RAW;
}

void fs_values_write(FsWire *wire, const double *values, size_t count)
{
    int decimals = 0;
    for (size_t probe = 0; probe < PROBES && decimals != RAW; probe++)
        decimals = decimals_for(values[probe * count / PROBES], decimals);
    g_autofree uint64_t *codes = decimals == RAW ? NULL : g_new(uint64_t, count);
    for (size_t stop;
         decimals != RAW && (stop = encode_decimals(values, count, decimals, codes)) < count;)
        decimals = decimals_for(values[stop], decimals + 1);
    if (fs_wire_integer(wire, decimals) == RAW)
        fs_wire_pack(wire, values, count * sizeof *values);
    else
        pass_codes(wire, codes, count);
}

void fs_values_read(FsWire *wire, double *values, size_t count)
{
    int64_t decimals = fs_wire_integer(wire, 0);
    if (decimals == RAW) {
        g_autoptr(GBytes) frame = fs_wire_unpack(wire);
        if (fs_wire_expect(wire, g_bytes_get_size(frame) == count * sizeof *values))
            memcpy(values, g_bytes_get_data(frame, NULL), count * sizeof *values);
        return;
    }
    g_autofree uint64_t *codes = g_new0(uint64_t, count);
    pass_codes(wire, codes, count);
    if (!fs_wire_expect(wire, decimals >= 0 && decimals <= MOST_DECIMALS))
        return;
    uint64_t whole = 0;
    for (size_t i = 0; i < count; i++) {
        whole += codes[i] ? unzigzag(codes[i] - 1) : 0;
        values[i] = codes[i] ? (double)(int64_t)whole / powers[decimals] : NAN;
    }
}

void fs_values_skip(FsWire *wire)
{
    if (fs_wire_integer(wire, 0) != RAW)
        fs_wire_integer(wire, 0);
    fs_wire_skip_frame(wire);
}
