#pragma once

#include "project/neighbours.h"

/* Writes each vector's local outlier factor f as 1 - 2 / f, or -1 where f is under 1. */
void fs_outlier_scores(const FsNeighbours *near, float *scores);
