/* One thing that went wrong in one series, or in all of a node's. Incidents are made of these. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FS_EXCURSION,    /* left its course, and came back or has not been away for long */
    FS_STEP,         /* moved to a new level at once */
    FS_CREEP,        /* moved slowly */
    FS_OFF_ROUTINE,  /* did not do what it does at this time */
    FS_NEW_RHYTHM,   /* keeps missing its course to both sides */
    FS_LEFT_PEERS,   /* stopped following its cluster */
    FS_LEFT_PARTNER, /* stopped following another of the node's series */
    FS_STOP,         /* the node sent nothing */
    FS_FREEZE,       /* the node repeated itself */
} FsForm;

enum { FS_SKETCH_POINTS = 20, FS_SKETCH_LEVELS = 8 };

/* The series before, during and after a finding. */
typedef struct {
    uint8_t levels[FS_SKETCH_POINTS]; /* 1 to FS_SKETCH_LEVELS, or 0 for no data */
    uint8_t first, last;              /* the finding's own points */
} FsSketch;

typedef struct {
    FsForm form;
    uint32_t series, partner; /* places within the node */
    int64_t start, end, step; /* seconds: the starts of its first and last cell, and their length */
    bool unfinished;          /* it had not come back when last seen */
    int64_t reach;            /* how long past `end` the series was followed and stayed away */

    double value, expected; /* at its worst */
    float distance;         /* the mean between the two, over the cells that were away */
    uint32_t cells_away;
    bool against_routine; /* much of that distance is what the time of day or week should add */
    float alarm;          /* the strength of the evidence, up to 1; 0 once withdrawn */

    /* From the second stage, in fleet/. */
    uint32_t peers, peers_alike; /* other nodes of its cluster with this metric at the time */
    uint32_t precedents;         /* other times that the series went about as far */
    float size;       /* of the change, as a share of the range that its metric has in the fleet */
    bool commonplace; /* this fleet has several a day that are as long, and not much smaller */
    float impact;
    FsSketch sketch;
} FsFinding;

static inline bool fs_finding_rises(const FsFinding *finding)
{
    return finding->value > finding->expected;
}

static inline int64_t fs_finding_seconds(const FsFinding *finding)
{
    return finding->end + finding->step - finding->start;
}

/* The end of the time that it speaks for. */
static inline int64_t fs_finding_horizon(const FsFinding *finding)
{
    return finding->end + finding->step + finding->reach;
}

static inline bool fs_form_is_silence(FsForm form)
{
    return form == FS_STOP || form == FS_FREEZE;
}

static inline bool fs_form_is_divergence(FsForm form)
{
    return form == FS_LEFT_PEERS || form == FS_LEFT_PARTNER;
}

static inline bool fs_form_is_gradual(FsForm form)
{
    return form == FS_CREEP || fs_form_is_divergence(form);
}
