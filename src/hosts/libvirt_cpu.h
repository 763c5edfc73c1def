/* A domain's CPU limit, in cores: the least of its quotas and its online vCPUs. */
#pragma once

#include "hosts/libvirt_domain.h"

bool fs_domain_cpu_limit(const FsDomain *domain, double *cores, GError **error);
double fs_domain_most_cpu(const FsDomain *domain);

/* Plugs in vCPUs if the limit needs more. It never unplugs one, since guests fail to let go. */
bool fs_domain_set_cpu_limit(const FsDomain *domain, double cores, GError **error);
