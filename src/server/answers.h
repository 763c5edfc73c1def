/* The parts that several of the API's answers share. docs/openapi.yaml names them. */
#pragma once

#include "server/call.h"

/* Each writes its fields into an object that is open. */
void fs_answer_axis(yajl_gen json, FsBuckets axis);
void fs_answer_metric(yajl_gen json, const char *name, const char *unit, bool is_counter);
void fs_answer_trace(yajl_gen json, const FsNodeRecord *trace, size_t index);

void fs_answer_incident(yajl_gen json, const char *name, const FsSnapshot *snapshot,
                        const FsIncidentEntry *entry);

/* Null for 0. */
void fs_answer_count(yajl_gen json, const char *name, int64_t count);

/* To about five digits of their range, and null for NaN. */
void fs_answer_values(yajl_gen json, const char *name, const double *values, size_t count);

/* For each of the trace's buckets, in the series' own units. Release it with g_free. */
double *fs_trace_means(const FsNodeRecord *trace, size_t series);
