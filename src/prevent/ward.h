/* A target in the agent's care: its bounds, what is seen of it, and what was done for it. Times are
 * seconds on one steady clock. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "hosts/reading.h"

enum { FS_WARD_HISTORY = 24, FS_MOST_ALARM_CAUSES = 5 };

typedef struct {
    char *name;
    int pool;                  /* it can move only among the hosts of this one */
    double most[FS_RESOURCES]; /* 0 for a resource that is not to be scaled */
    bool may_migrate;
    GStrv hosts; /* to move to; NULL for any */
    char *group; /* no two of one group share a host; or NULL */
    GStrv last_resort;
    double last_resort_gap;
} FsWardBounds;

/* What its SLOs' predictors say. */
typedef struct {
    bool is_judged;    /* each of its SLOs has a fresh reading */
    bool is_open;      /* it has an alert */
    bool is_pressing;  /* by an SLO with a fresh reading, like the rest */
    int violated;      /* readings in a row */
    double seconds;    /* to the violation */
    double slope;      /* of the first cause, per second */
    double cpu_danger; /* the share of its CPU limit that it is climbing towards, or 0 */
    size_t count;
    FsMeasure causes[FS_MOST_ALARM_CAUSES];
} FsAlarm;

typedef enum { FS_NO_TRIAL, FS_TRIAL_OF_GRANT, FS_TRIAL_OF_SHRINK, FS_TRIAL_OF_MOVE } FsTrialKind;

/* The last action, until it is known whether it worked. */
typedef struct {
    FsTrialKind kind;
    FsResource resource;
    int64_t entry; /* in the journal */
    double began, before, after;
    double use_before;
    int32_t calm; /* readings in a row */
} FsTrial;

/* All of this outlives the agent. */
typedef struct {
    double baseline[FS_RESOURCES]; /* the operator's own limit; 0 until it was seen */
    double expected[FS_RESOURCES]; /* the last one seen */
    double intended[FS_RESOURCES]; /* one that was asked for, and may yet show; or 0 */
    FsTrial trial;
    char *destination; /* of the move under way, or NULL */

    double rests_until, moves_from, commands_from, shrinks_from;
    int32_t refusals, restores; /* in a row */
} FsWardRecord;

typedef struct {
    const FsWardBounds *bounds;
    FsWardRecord record;

    /* Set before each decision. */
    FsAlarm alarm;
    bool may_act; /* otherwise it is only said what would be done */
    bool is_to_revert;

    bool is_measured; /* just now, like the rest */
    double rates[FS_MEASURES], limit[FS_RESOURCES], most[FS_RESOURCES];
    const char *host;
    double uses[FS_RESOURCES][FS_WARD_HISTORY]; /* the latest first; NaN for a gap */

    double usual_faults; /* NaN until there is a reading */

    /* For the episode under way: a bit for each resource, and for each kind of notice. */
    unsigned tried, told;
    unsigned rehearsed;            /* a bit for each resource whose relief was only spoken of */
    int unexplained, lately_short; /* violated readings with no shortage, and then with one */
    bool is_owed_restore;          /* it was spoken of, and waits until the ward may be acted on */
} FsWard;

void fs_ward_init(FsWard *ward, const FsWardBounds *bounds);
void fs_ward_clear(FsWard *ward);

/* `reading` is NULL if there is none this time. */
void fs_ward_measure(FsWard *ward, const FsReading *reading, const double rates[FS_MEASURES]);

static inline double fs_ward_use(const FsWard *ward, FsResource resource)
{
    return ward->uses[resource][0];
}

static inline bool fs_ward_has_extra(const FsWard *ward, FsResource resource)
{
    return ward->limit[resource] > 1.02 * ward->record.baseline[resource];
}

/* The most that it used lately, or since a spell of high CPU use ended; NaN if too little of that
 * is known. */
double fs_ward_peak(const FsWard *ward, FsResource resource);

/* Of its use, per reading; 0 unless that clearly rises. */
double fs_ward_growth(const FsWard *ward, FsResource resource);

/* The highest limit that it may and can have. */
double fs_ward_ceiling(const FsWard *ward, FsResource resource);

/* Whether it wants more than its limit allows, at this reading. */
bool fs_ward_is_saturated(const FsWard *ward, FsResource resource);

/* Whether its quota has just begun to hold it back for most of the time. */
bool fs_ward_is_newly_stifled(const FsWard *ward);

/* Whether it has for a while used all the CPU that it was granted. */
bool fs_ward_has_swallowed_grant(const FsWard *ward);

/* Whether its growing memory is pushing out files that it then reads again. */
bool fs_ward_is_squeezed(const FsWard *ward);

/* Whether the resource can be what holds it back. */
bool fs_ward_is_short(const FsWard *ward, FsResource resource);

/* Whether it waits for a processor although it is within its limit. */
bool fs_ward_is_crowded(const FsWard *ward);
