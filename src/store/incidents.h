/* A store's incidents, with as much of their nodes as it takes to tell of them. */
#pragma once

#include "fleet/incident.h"
#include "store/shelf.h"

typedef struct {
    FsIncident incident; /* its `event` is the least id in the event */
    int64_t id;
    size_t node; /* the place of its record in the list, once that is written or read */
} FsStoredIncident;

typedef struct {
    int64_t last_id;
    GArray *incidents; /* of FsStoredIncident, worst first */
    GPtrArray *nodes;  /* the FsNodeRecord of each that has one, in cluster order; no findings */
} FsIncidentList;

FsIncidentList *fs_incident_list_new(void);
void fs_incident_list_free(FsIncidentList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsIncidentList, fs_incident_list_free)

/* An empty one for a new store. */
FsIncidentList *fs_incidents_read(FsShelf *shelf, GError **error);

/* Writes these FsStoredIncident in place of all others. */
bool fs_incidents_write(FsShelf *shelf, GArray *incidents, int64_t last_id, GError **error);
