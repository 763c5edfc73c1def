/* Time as the online detector sees it, for one step: how fast each memory fades, and where a cell
 * falls in the day and the week. */
#pragma once

#include <stdint.h>

typedef enum { FS_DAILY, FS_WEEKLY, FS_SEASONS } FsSeason;

enum {
    FS_DAY_BUCKETS = 96,
    FS_WEEK_BUCKETS = 168,
    FS_WARM_UP_CELLS = 30,
};

/* A channel learns once an epoch. Sudden change is held against the last cells, and gradual change
 * against the last hours. */
typedef enum { FS_SUDDEN, FS_GRADUAL, FS_TEMPOS } FsTempo;

typedef struct {
    int64_t step;
    struct {
        int64_t width; /* seconds */
        int32_t buckets;
        float cells; /* in one period */
    } season[FS_SEASONS];

    struct {
        int64_t cells;     /* in an epoch */
        float warm_up;     /* cells */
        float record_kept; /* the share that an epoch leaves */
        float habit_lost;  /* and the share that it takes */
    } tempo[FS_TEMPOS];

    /* The weight of one cell in a fading mean. */
    float level, catch_up, lasting, home, skill, usual;
    float settling; /* the cells that a sudden change takes to be followed */
} FsOnlinePace;

typedef struct {
    int32_t epoch[FS_TEMPOS];
    struct {
        int32_t turn;                  /* counts buckets since the epoch, on the local clock */
        int32_t bucket, before, after; /* the cell's, and those beside it */
        float offset;                  /* from the bucket's middle, in buckets */
    } season[FS_SEASONS];
} FsOnlineMoment;

FsOnlinePace fs_online_pace(int64_t step);

/* `clock` is the cell's start on the local wall clock. */
FsOnlineMoment fs_online_moment(const FsOnlinePace *pace, int64_t cell, int64_t clock);
