#pragma once

#include "fleet/census.h"

/* Sets the `impact` of the cluster's findings, from 0 to 1: how sure, how large for this fleet, how
 * long and how unlike the series each is. */
void fs_weigh_findings(const FsCensus *fleet, const FsCensus *cluster);
