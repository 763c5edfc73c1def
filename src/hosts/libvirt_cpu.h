/* A domain's CPU limit, in cores: the least of its quotas and its online vCPUs. */
#pragma once

#include "hosts/libvirt_domain.h"

bool fs_domain_cpu_limit(const FsDomain *domain, double *cores, GError **error);
double fs_domain_most_cpu(const FsDomain *domain);

/* Plugs in vCPUs if the limit needs more. It never unplugs one, since guests fail to let go. */
bool fs_domain_set_cpu_limit(const FsDomain *domain, double cores, GError **error);

/* A quota on the whole domain also counts the copying of a move, which then starves the guest. With
 * one vCPU, the same limit can lie on that alone. True if it was put there. */
bool fs_domain_exempt_copying(const FsDomain *domain);

/* Undoes that, on whichever host the domain now is. */
void fs_domain_end_exemption(const FsDomain *domain);
