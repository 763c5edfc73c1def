/* Runs the predictor over a recorded application, step by step, so that it sees only the past. */
#pragma once

#include "replay/cast.h"
#include "replay/tally.h"

/* Uses up the cast's cursors. `worst` gets, for each of the cast's SLOs, the value that came
 * nearest to its bound or went furthest past it. */
void fs_replay(FsCast *cast, int lookahead, double burst, FsTally *tally, double *worst);
