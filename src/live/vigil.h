/* Decides which live nodes cannot wait for the next round. */
#pragma once

#include "live/lookout.h"

typedef struct {
    GPtrArray *urgent; /* of FsPendingNode: an alert may begin or end with what they have sent */
    GPtrArray *stale;  /* their latest samples were old on arrival, so only the store scores them */
    bool has_more;     /* to look at */
} FsVigil;

/* Looks at the nodes that are due, and fills both lists anew. `now` is the clock's second. */
bool fs_vigil_keep(FsVigil *vigil, FsLooking *looking, int64_t now, GError **error);

/* Before a round stores these nodes: scores all that they have. */
void fs_vigil_catch_up(FsLooking *looking, FsPendingNode *const *nodes, size_t count);

/* After they are stored, in a transaction: learns what the store made of them. With `is_round`,
 * lets go of their samples. */
bool fs_vigil_learn(FsLooking *looking, FsPendingNode *const *nodes, size_t count, bool is_round,
                    GError **error);
