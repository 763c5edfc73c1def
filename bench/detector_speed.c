/* detector_speed DETECTOR WINDOW SERIES CELLS STEP PERIOD: times a detector alone, on noisy waves
 * of PERIOD cells. Prints the CPU nanoseconds per sample, and the bytes of state per series. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "base/random.h"
#include "detect/detector.h"

enum { ROWS = 128 };

static double cpu_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static void fill(FsBlock *block, int64_t first_cell, double period, FsRandom *random)
{
    block->first_cell = first_cell;
    block->rows = ROWS;
    for (size_t row = 0; row < ROWS; row++) {
        block->clock[row] = fs_block_time(block, row);
        double turns = (double)(first_cell + (int64_t)row) / period;
        for (size_t column = 0; column < block->series; column++)
            block->value[row * block->stride + column] =
                (float)(10 * sin(2 * G_PI * turns + (double)column) + fs_random_normal(random));
    }
}

int main(int argc, char **argv)
{
    if (argc != 7)
        return 2;
    const FsDetector *detector =
        g_str_equal(argv[1], "online") ? &fs_online_detector : &fs_clouddet_detector;
    FsDetectorOptions options = {.window = atoi(argv[2]),
                                 .weights = {1.F / 3, 1.F / 3, 1.F / 3},
                                 .tuning = &fs_default_tuning};
    size_t series = (size_t)atol(argv[3]);
    int64_t cells = atol(argv[4]), step = atol(argv[5]), done = 0;

    g_autoptr(FsBlock) block = fs_block_new(series, step, ROWS);
    void *scorer = detector->open(&options, series, step);
    FsRandom random = fs_random_new(1);
    double spent = 0;
    for (; done < cells; done += ROWS) {
        fill(block, done, atof(argv[6]), &random);
        double start = cpu_nanoseconds();
        detector->score(scorer, block);
        spent += cpu_nanoseconds() - start;
    }
    detector->close(scorer);
    printf("%g %zu\n", spent / (double)done / (double)series, detector->state_size(&options));
    return 0;
}
