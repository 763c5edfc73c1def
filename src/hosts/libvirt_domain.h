/* A running domain, as an errand sees it. */
#pragma once

#include "hosts/libvirt_link.h"
#include "hosts/reading.h"

typedef struct {
    FsErrand *errand;
    virDomainPtr handle;
    virDomainInfo info;

    /* From fs_domain_read_devices. */
    GPtrArray *disks, *interfaces;
    bool has_balloon, balloon_deflates_itself;
    int statistics_period; /* seconds; 0 is off */
} FsDomain;

void fs_domain_clear(FsDomain *domain);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsDomain, fs_domain_clear)

bool fs_domain_read_devices(FsDomain *domain, GError **error);

/* Whether it is being moved, saved or dumped. A change would wait until that ends. */
bool fs_domain_has_job(const FsDomain *domain);

/* The last step before a change. */
bool fs_domain_may_change(const FsDomain *domain, GError **error);

/* Fills in the totals of processor time, disks and network, where the driver has them. */
void fs_domain_read_totals(const FsDomain *domain, double values[FS_MEASURES]);

/* The value of an attribute, as GMarkup hands them over, or else "". */
const char *fs_markup_attribute(const char **names, const char **values, const char *name);
bool fs_markup_parse(const char *xml, const GMarkupParser *parser, void *data, GError **error);
