/* Turns one series' alarms into findings: when it left its course, how, and when it came back. */
#pragma once

#include "detect/finding.h"
#include "detect/tuning.h"
#include "series/block.h"

/* All zeros, but for `finding.series`, is a series with nothing open. */
typedef struct {
    bool open, gradual;
    FsFinding finding;
    int64_t last_alarm, last_away, last_seen;
    float base;     /* the detector's shift before it began */
    float peak;     /* the furthest from its course, signed */
    float sides[2]; /* the sums of the distances below and above it */
    float periodic; /* the part of those that the periodic pattern explains */
    float latest;   /* the recent distance, signed */
    double latest_course;
    uint32_t cells, turns;
    bool above;
} FsEpisode;

typedef struct {
    float threshold;
    const FsTuning *tuning;
} FsEpisodeRules;

/* Both append the findings that end, as FsFinding. */
void fs_episode_follow(FsEpisode *episode, const FsEpisodeRules *rules, const FsNodeBlock *node,
                       GArray *findings);
void fs_episode_finish(FsEpisode *episode, GArray *findings);
