/* Turns one series' alarms into findings: when it left its course, how, and when it came back. */
#pragma once

#include "detect/finding.h"
#include "series/block.h"

/* All zeros, but for `finding.series`, is a series with nothing open. */
typedef struct {
    bool open, gradual;
    bool abrupt; /* the series itself jumped at the start */
    FsFinding finding;
    int64_t last_alarm, last_away, last_seen;
    int64_t last_stir; /* the last cell that was away, or alarming even by coming back */
    float base;        /* the detector's shift before it began */
    float peak;        /* the furthest from its course, signed */
    float sides[2];    /* the sums of the distances below and above it */
    float periodic;    /* the part of those that the periodic pattern explains */
    float recent;      /* the mean distance of the last few cells that were away, signed */
    float since_away;  /* the sum of the signed distances since */
    double early_value, early_course; /* means of its first cells */
    uint32_t cells, cells_since_away, turns;
    bool above;
} FsEpisode;

/* Both append the findings that end, as FsFinding. */
void fs_episode_follow(FsEpisode *episode, float threshold, const FsNodeBlock *node,
                       GArray *findings);
void fs_episode_finish(FsEpisode *episode, GArray *findings);
