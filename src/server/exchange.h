/* One HTTP request and its answer, as libmicrohttpd delivers and takes them. */
#pragma once

#include <microhttpd.h>

#include "server/server.h"

/* An MHD_AccessHandlerCallback and an MHD_RequestCompletedCallback. `context` is FsServerOptions.
 */
enum MHD_Result fs_exchange_continue(void *context, struct MHD_Connection *connection,
                                     const char *path, const char *method, const char *version,
                                     const char *data, size_t *size, void **state);
void fs_exchange_end(void *context, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode why);
