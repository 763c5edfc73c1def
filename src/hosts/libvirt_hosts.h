/* VMs on a pool of libvirt hosts. A target is a domain's name, on whichever host runs it. */
#pragma once

#include "hosts/hosts.h"

typedef struct {
    const char *name, *uri;
} FsLibvirtHost;

/* Copies the pool. A host that cannot be reached is no error: it is tried again and again. */
FsHosts *fs_libvirt_hosts_open(const FsLibvirtHost *pool, size_t count, GError **error);

/* Fails with the reason if the named host of the pool does not answer. */
bool fs_libvirt_hosts_check_host(FsHosts *hosts, const char *host, GError **error);

/* Fails with the reason and the remedy if the target's use of memory cannot be measured now.
 * Changes nothing. */
bool fs_libvirt_hosts_check_memory(FsHosts *hosts, const char *target, GError **error);
