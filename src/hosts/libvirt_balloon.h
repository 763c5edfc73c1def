/* A domain's memory, measured and limited through its balloon. Sizes are bytes, times seconds. */
#pragma once

#include "hosts/libvirt_domain.h"

/* What a guest has told its balloon. NaN for what is missing. */
typedef struct {
    double size;                  /* that the host gives it now; this alone is never old */
    double total, usable, cache;  /* as the guest sees them */
    double major_faults, swapped; /* totals */
    double updated;               /* by the host's wall clock */
    int period;
    bool deflates_itself; /* then `total` does not follow the size */
} FsBalloonReport;

/* What is kept of a balloon between readings. It starts as zeros. */
typedef struct {
    FsBalloonReport last;
    double unseen;     /* the part of the size that the guest leaves out of its total */
    bool has_settled;  /* ever, so that `unseen` is known */
    double resized_at; /* the `updated` at which the size was last seen to change */
    double asked, asked_from, asked_until; /* a size that the guest has yet to reach */
} FsBalloon;

/* Fills in the measures of memory, unless the report is stale. */
void fs_balloon_interpret(FsBalloon *balloon, const FsBalloonReport *report, double now,
                          double values[FS_MEASURES]);

/* The size that was asked for while the guest is on its way there, and otherwise `size`. */
double fs_balloon_limit(FsBalloon *balloon, double size, double now);

/* Refuses a size that the guest might not survive, which libvirt would accept. */
bool fs_balloon_allows(double size, double wanted, double used, GError **error);

/* The rest need the domain's devices to have been read. */
void fs_domain_read_memory(const FsDomain *domain, FsBalloon *balloon, FsReading *reading);
bool fs_domain_set_memory_limit(const FsDomain *domain, FsBalloon *balloon, double bytes,
                                GError **error);
bool fs_domain_check_memory(const FsDomain *domain, FsBalloon *balloon, GError **error);

/* Has the guest report every second, unless it reports already. */
void fs_domain_start_statistics(const FsDomain *domain);
