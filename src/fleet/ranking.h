/* The end of the second stage: from all nodes' records to what is reported. */
#pragma once

#include "fleet/absence.h"
#include "fleet/incident.h"

typedef struct {
    GPtrArray *nodes;  /* of FsNodeRecord, worst first */
    GArray *incidents; /* of FsIncident, worst first */
    uint32_t events;
    int64_t blackout; /* seconds in which no node reported */
    FsExtent extent;
} FsRanking;

/* Takes the records, which are in cluster order. Only incidents that reach `from` are kept. */
FsRanking fs_rank(GPtrArray *records, int64_t from);

/* The same incidents from a census of each cluster, which has the records of the nodes with
 * findings or final stops. `nodes` are those records, in cluster order and without scores. */
FsRanking fs_rank_census(const FsCensus *fleet, const GPtrArray *clusters, const GArray *stops,
                         int64_t from);

void fs_ranking_clear(FsRanking *ranking);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsRanking, fs_ranking_clear)
