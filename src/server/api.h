/* An FsHandler for each operation of docs/openapi.yaml. */
#pragma once

#include "server/selection.h"

enum { FS_SHOWN_METRICS = 40, FS_MOST_SHOWN_METRICS = 100 };

bool fs_api_fleet(FsCall *call, GError **error);
bool fs_api_places(FsCall *call, GError **error);
bool fs_api_timeline(FsCall *call, GError **error);
bool fs_api_nodes(FsCall *call, GError **error);
bool fs_api_calendar(FsCall *call, GError **error);
bool fs_api_series(FsCall *call, GError **error);
bool fs_api_incidents(FsCall *call, GError **error);
bool fs_api_evidence(FsCall *call, GError **error);
bool fs_api_mark(FsCall *call, GError **error);
bool fs_api_unmark(FsCall *call, GError **error);
bool fs_api_map(FsCall *call, GError **error);
bool fs_api_prevention(FsCall *call, GError **error);
bool fs_api_write(FsCall *call, GError **error); /* it has no reader, and no answer */
bool fs_api_journal(FsCall *call, GError **error);
bool fs_api_files(FsCall *call, GError **error);

/* Writes a node's calendar, and so many of its series, into an object that is open. */
bool fs_answer_row(FsCall *call, const FsSelection *selection, const FsStoredNode *node,
                   size_t strips, GError **error);

/* The one that the path names. */
const FsIncidentEntry *fs_call_incident(const FsCall *call, GError **error);
