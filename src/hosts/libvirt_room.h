/* What each host of a pool has, and how much of that its domains are promised. */
#pragma once

#include "hosts/libvirt_pool.h"

void fs_libvirt_rooms(FsHosts *hosts, GArray *rooms);
