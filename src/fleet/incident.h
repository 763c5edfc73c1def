/* An incident is the findings of one node that belong together. */
#pragma once

#include <math.h>

#include "fleet/record.h"

#define FS_CRITICAL_SCORE 0.55

/* One that would be critical but for being too short, or commonplace, scores at least this. */
#define FS_NEARLY_CRITICAL_SCORE (0.8 * FS_CRITICAL_SCORE)

/* A live incident is over once it has been for so many steps. */
enum { FS_OPEN_STEPS = 3 };

/* The seconds by which a live series may be behind the others of its node. */
enum { FS_MOST_LAG = 10 * FS_MINUTE };

typedef enum { FS_SPIKE, FS_TREND, FS_PERIODIC, FS_DIVERGENT, FS_SILENT } FsPattern;

typedef struct {
    const FsNodeRecord *node;
    GPtrArray *findings; /* the node's FsFinding, one for each series, most guilty first */
    int64_t start, end;  /* the starts of its first and last cell */
    FsPattern pattern;
    double score; /* from 0 to 1 */
    bool critical;
    uint32_t event; /* from 1, shared with incidents of other nodes; or 0 */
    uint32_t event_nodes;
} FsIncident;

static inline const FsFinding *fs_incident_lead(const FsIncident *incident)
{
    return incident->findings->pdata[0];
}

/* What it adds to its node's score. The square lets one grave incident outweigh many slight ones,
 * and an event counts as more than one incident but far less than all of its own. */
static inline double fs_incident_weight(const FsIncident *incident)
{
    return 100 * incident->score * incident->score / sqrt(MAX(incident->event_nodes, 1));
}

/* Whether so long a time away can be critical. */
bool fs_is_sustained(int64_t cells, int64_t step);

/* Whether it goes on, in data that ends at that second. */
bool fs_incident_is_open_at(const FsIncident *incident, int64_t data_end);

const char *fs_pattern_name(FsPattern pattern);

/* An array of FsIncident that frees what they own. */
GArray *fs_incidents_new(void);

/* Appends the incidents that end at `from` or later. The findings are weighed, and must then stay
 * where they are. */
void fs_incidents_gather(FsNodeRecord *node, int64_t from, GArray *incidents);
