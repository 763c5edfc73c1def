/* The sole right to change a domain. It is kept in the live domain's metadata, so that agents on
 * all machines see it, it moves with the domain, and the stored definition stays untouched. */
#pragma once

#include "hosts/libvirt_domain.h"

#define FS_LEASE_NAMESPACE "urn:forestall:lease"

/* Makes the lease last at least half of `term` seconds more. FS_ERROR_BUSY if it is another's. */
bool fs_lease_take(const FsDomain *domain, const char *owner, double term, GError **error);

/* Leaves another's lease alone. */
bool fs_lease_give_up(const FsDomain *domain, const char *owner, GError **error);
