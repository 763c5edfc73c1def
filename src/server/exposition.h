/* GET /metrics, in Prometheus' text format. The number of its series has a bound, whatever the
 * fleet. */
#pragma once

#include "server/server.h"

#define FS_EXPOSITION_TYPE "text/plain; version=0.0.4; charset=utf-8"

bool fs_exposition_write(const FsServerOptions *options, GString *out, GError **error);
