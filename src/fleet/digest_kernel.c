#include "fleet/digest_kernel.h"

#include "base/simd.h"
#include "fleet/record.h"

FS_INLINE FsVec pattern_at(const FsBlock *block, size_t at)
{
    FsVec spike = v_load(block->spike + at), trend = v_load(block->trend + at);
    return v_select(v_load(block->periodic + at) > v_max(spike, trend), v_all(FS_CELL_PERIODIC),
                    v_select(trend > spike, v_all(FS_CELL_TREND), v_all(FS_CELL_SPIKE)));
}

static void add(FsDigest *digest, FsColumn first, size_t columns, size_t first_row, size_t end,
                uint8_t *signs)
{
    const FsBlock block = *first.block;
    for (size_t lane = 0; lane < columns; lane += FS_LANES) {
        FsMask wanted = v_lane_numbers() < (float)(columns - lane);
        FsVec cells = v_load(digest->cells + lane), sum = v_load(digest->sum + lane);
        FsVec peak = v_load(digest->peak + lane), misses = v_load(digest->miss + lane);
        FsVec score = v_load(digest->score + lane), alarm = v_load(digest->alarm + lane);
        FsVec last = v_load(digest->last + lane), trough = v_load(digest->trough + lane);
        FsVec spread = v_load(digest->spread + lane), top = v_load(digest->top_score + lane);
        FsVec pattern = v_load(digest->pattern + lane);
        for (size_t row = first_row; row < end; row++) {
            size_t at = row * block.stride + first.index + lane;
            FsVec value = v_load(block.value + at);
            FsMask present = v_known(value) & wanted;
            FsVec miss = v_only(present, value - v_load(block.expected + at));
            FsVec now = v_only(present, v_load(block.alarm + at));
            cells += v_only(present, v_all(1));
            sum += v_only(present, value);
            peak = v_max(value, peak);
            misses += miss;
            trough = v_min(value, trough);
            spread = v_select(present, v_load(block.spread + at), spread);
            FsVec own_score = v_only(present, v_load(block.score + at));
            score += own_score;
            pattern = v_select(own_score > top, pattern_at(&block, at), pattern);
            top = v_max(own_score, top);
            alarm = v_select(now > v_abs(alarm), v_select(miss < 0, -now, now), alarm);
            signs[row] |= (v_bits(present) ? FS_PRESENT : 0) |
                          (v_bits(present & (value != last)) ? FS_CHANGED : 0);
            last = v_select(present, value, last);
        }
        v_store(digest->cells + lane, cells);
        v_store(digest->sum + lane, sum);
        v_store(digest->peak + lane, peak);
        v_store(digest->miss + lane, misses);
        v_store(digest->score + lane, score);
        v_store(digest->alarm + lane, alarm);
        v_store(digest->last + lane, last);
        v_store(digest->trough + lane, trough);
        v_store(digest->spread + lane, spread);
        v_store(digest->top_score + lane, top);
        v_store(digest->pattern + lane, pattern);
    }
}

const FsDigestKernel FS_KERNEL(fs_digest_kernel) = {add};
