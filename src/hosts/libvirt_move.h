/* Live migration. The source host does the moving, through its own connection to the destination:
 * so no port is opened, and a move outlives the agent that began it. */
#pragma once

#include "hosts/libvirt_pool.h"

bool fs_libvirt_begin_move(FsHosts *hosts, const char *target, const char *host, GError **error);
FsMoveState fs_libvirt_move_state(FsHosts *hosts, const char *target, const char *host,
                                  GError **error);
void fs_libvirt_abort_move(FsHosts *hosts, const char *target);
