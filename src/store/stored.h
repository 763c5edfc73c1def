/* A store's catalogue: all of it but the samples, checkpoints and profiles, which stay on the
 * shelf. */
#pragma once

#include "detect/detector.h"
#include "fleet/incident.h"
#include "store/shelf.h"

/* How the store is scored. The first import chooses, and later ones follow. */
typedef struct {
    char *zone, *detector;
    FsDetectorOptions detector_options; /* but for `tuning` */
    float threshold;
    int64_t step;
    GStrv counters, gauges;
} FsSettings;

/* A node's samples from number * span seconds on. */
typedef struct {
    int64_t number;
    uint64_t samples;
    bool has_checkpoint; /* of the state at its start */
} FsChunk;

typedef struct {
    FsNodeRecord *record; /* with its findings as they are before ranking */
    size_t index;
    int64_t span;
    GArray *chunks; /* of FsChunk, in time order */
    /* The second of the last sample that decides a step or an origin; INT64_MAX if it is to come.
     */
    int64_t settled;
    FsMoves *moves;  /* for each series */
    bool is_changed; /* since it was loaded */
} FsStoredNode;

typedef struct {
    FsIncident incident; /* its `event` is the least id in the event */
    int64_t id;
    size_t node;
} FsStoredIncident;

typedef enum { FS_UNMARKED, FS_MARKED_EXPECTED, FS_MARKED_REAL } FsMarkKind;

typedef struct {
    int64_t incident;
    FsMarkKind kind;
} FsMark;

typedef struct {
    int64_t generation; /* goes up with each change; 0 for a new store */
    FsSettings settings;
    GPtrArray *nodes;    /* of FsStoredNode, in order of arrival */
    GHashTable *by_name; /* to FsStoredNode */
    GArray *incidents;   /* of FsStoredIncident, worst first */
    int64_t last_id;
    GArray *marks; /* of FsMark */
} FsStored;

FsStoredNode *fs_stored_node_new(void);
void fs_stored_node_free(FsStoredNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsStoredNode, fs_stored_node_free)

/* Takes the node, in place of any that has its name. Incidents then point to a freed record. */
void fs_stored_add(FsStored *stored, FsStoredNode *node);

/* All work within the shelf's transaction. */

bool fs_stored_generation(FsShelf *shelf, int64_t *generation, GError **error);
bool fs_stored_settings(FsShelf *shelf, FsSettings *settings, int64_t *generation, GError **error);
FsStored *fs_stored_load(FsShelf *shelf, GError **error);
void fs_stored_free(FsStored *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsStored, fs_stored_free)

/* Writes the changed nodes. */
bool fs_stored_save_nodes(FsShelf *shelf, const FsStored *stored, GError **error);

/* Writes these FsStoredIncident in place of its own, and then the head of the next generation. */
bool fs_stored_save_incidents(FsShelf *shelf, FsStored *stored, const GArray *incidents,
                              GError **error);

/* Sets or, with FS_UNMARKED, removes a mark, as the next generation. */
bool fs_stored_mark(FsShelf *shelf, FsMark mark, GError **error);

void fs_settings_clear(FsSettings *settings);
