/* How the nodes stand within a selection. Those that score come first, and are known from the
 * incidents alone; the calm ones are read as far as a request goes. */
#pragma once

#include "server/selection.h"

typedef struct {
    const FsListed *node;
    double score;
    uint32_t incidents, critical; /* that are not muted */
    const FsIncidentEntry *worst;
} FsStanding;

typedef struct {
    FsStanding *troubled; /* for each node with incidents, wherever it is */
    size_t total;         /* the nodes of the chosen place */

    FsShelf *shelf;
    GArray *scoring;
    FsNodeOrder *order, *own_order;
    size_t next_scoring, next_calm;
} FsStandings;

FsStandings fs_standings_of(const FsSelection *selection, FsShelf *shelf);
void fs_standings_clear(FsStandings *standings);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsStandings, fs_standings_clear)

/* Gives each of the `total` in turn, the highest score first. */
bool fs_standings_next(FsStandings *standings, FsStanding *standing, GError **error);
