/* One request to the API, apart from how it arrived. */
#pragma once

#include "live/live.h"
#include "report/json_writer.h"
#include "server/agents.h"
#include "server/library.h"

#define FS_HTTP_ERROR (fs_http_error_quark())
GQuark fs_http_error_quark(void);

/* Sets an error whose code is the status, and returns false. */
bool fs_refuse(GError **error, int status, const char *format, ...) G_GNUC_PRINTF(3, 4);

typedef struct {
    const char *name, *value;
} FsParameter;

typedef struct {
    FsLibrary *library;
    FsAgents *agents;
    FsLive *live;
    FsReader reader;    /* open */
    GArray *parameters; /* of FsParameter */
    int64_t id;         /* from the path */
    const GString *body;
    const char *type, *encoding; /* of that, or NULL */
    const char *upload;          /* the file that the body was saved in */
    int socket;
    bool is_loading; /* the sources of the command line */
    yajl_gen json;   /* with the answer's object open */
} FsCall;

typedef bool (*FsHandler)(FsCall *call, GError **error);

/* NULL if it was not given. */
const char *fs_call_text(const FsCall *call, const char *name);

/* These leave the result alone if it was not given. `choices` reads "worst|newest". */
bool fs_call_integer(const FsCall *call, const char *name, int64_t least, int64_t most,
                     int64_t *value, GError **error);
bool fs_call_choice(const FsCall *call, const char *name, const char *choices, int *choice,
                    GError **error);
bool fs_call_time(const FsCall *call, const char *name, int64_t *seconds, GError **error);

/* The one that `node` names. */
const FsStoredNode *fs_call_node(const FsCall *call, GError **error);

/* Whether the client has gone, so that long work need not start. */
bool fs_call_is_abandoned(const FsCall *call);
