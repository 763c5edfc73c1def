/* Builds blocks and scores them with the clouddet detector. */
#pragma once

#include "detect/clouddet.h"
#include "period_signals.h"

#define CELL(block, array, row, column) ((block)->array[(row) * (block)->stride + (column)])

enum { STEP = 300, WINDOW = FS_CLOUDDET_DEFAULT_WINDOW };

static const FsDetector *const detector = &fs_clouddet_detector;

static inline FsDetectorOptions mean_of(int window)
{
    return (FsDetectorOptions){.window = window, .weights = {1 / 3.F, 1 / 3.F, 1 / 3.F}};
}

static inline float threshold(void)
{
    FsDetectorOptions options = mean_of(WINDOW);
    return detector->threshold(&options);
}

static inline FsBlock *gaps(size_t series, size_t rows)
{
    FsBlock *block = fs_block_new(series, STEP, rows);
    block->rows = rows;
    return block;
}

static inline void score_with(FsBlock *block, FsDetectorOptions options)
{
    void *scorer = detector->open(&options, block->series, STEP);
    detector->score(scorer, block);
    detector->close(scorer);
}
