#include "hosts/libvirt_lease.h"

#include <libvirt/virterror.h>

#include "hosts/libvirt_error.h"

enum { RIVAL_MICROSECONDS = 20000 };

typedef struct {
    char *owner;    /* NULL if there is no lease */
    gint64 expires; /* seconds since 1970 */
} Lease;

static void clear_lease(Lease *lease)
{
    g_clear_pointer(&lease->owner, g_free);
    lease->expires = 0;
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Lease, clear_lease)

static void note_lease(G_GNUC_UNUSED GMarkupParseContext *context, const char *element,
                       const char **names, const char **values, void *data,
                       G_GNUC_UNUSED GError **error)
{
    Lease *lease = data;
    if (lease->owner || !g_str_equal(element, "lease"))
        return;
    lease->owner = g_uri_unescape_string(fs_markup_attribute(names, values, "owner"), NULL);
    gint64 expires = g_ascii_strtoll(fs_markup_attribute(names, values, "expires"), NULL, 10);
    lease->expires = MAX(expires, 0);
}

static bool read_lease(const FsDomain *domain, Lease *lease, GError **error)
{
    clear_lease(lease);
    g_autofree char *xml = virDomainGetMetadata(domain->handle, VIR_DOMAIN_METADATA_ELEMENT,
                                                FS_LEASE_NAMESPACE, VIR_DOMAIN_AFFECT_LIVE);
    if (!xml)
        return virGetLastErrorCode() == VIR_ERR_NO_DOMAIN_METADATA ||
               fs_libvirt_fail(error, "read the lease");
    return fs_markup_parse(xml, &(GMarkupParser){.start_element = note_lease}, lease, error);
}

/* NULL removes it. */
static bool write_lease(const FsDomain *domain, const char *xml, GError **error)
{
    if (!fs_domain_may_change(domain, error))
        return false;
    return virDomainSetMetadata(domain->handle, VIR_DOMAIN_METADATA_ELEMENT, xml,
                                xml ? "forestall" : NULL, FS_LEASE_NAMESPACE,
                                VIR_DOMAIN_AFFECT_LIVE) == 0 ||
           fs_libvirt_fail(error, "write the lease");
}

static bool is_open_to(const Lease *lease, const char *owner, gint64 now, GError **error)
{
    return !lease->owner || g_str_equal(lease->owner, owner) || lease->expires <= now ||
           fs_fail(error, FS_ERROR_BUSY,
                   "another agent, %s, holds the domain for %" G_GINT64_FORMAT " s more",
                   lease->owner, lease->expires - now);
}

bool fs_lease_take(const FsDomain *domain, const char *owner, double term, GError **error)
{
    g_auto(Lease) lease = {0};
    gint64 now = g_get_real_time() / G_USEC_PER_SEC;
    if (!read_lease(domain, &lease, error) || !is_open_to(&lease, owner, now, error))
        return false;
    /* During a move nobody can write the lease: neither its owner nor a rival. */
    bool is_ours = g_strcmp0(lease.owner, owner) == 0;
    if (is_ours && (lease.expires - now > term / 2 || fs_domain_has_job(domain)))
        return true;

    bool is_contestable = !is_ours || lease.expires <= now;
    g_autofree char *escaped = g_uri_escape_string(owner, ":/@", FALSE);
    g_autofree char *xml = g_strdup_printf("<lease owner='%s' expires='%" G_GINT64_FORMAT "'/>",
                                           escaped, now + (gint64)term);
    if (!write_lease(domain, xml, error))
        return false;
    if (!is_contestable)
        return true;
    /* libvirt has no compare-and-swap. Of two agents that write together, the last one wins. */
    g_usleep(RIVAL_MICROSECONDS);
    return read_lease(domain, &lease, error) && is_open_to(&lease, owner, now, error);
}

bool fs_lease_give_up(const FsDomain *domain, const char *owner, GError **error)
{
    g_auto(Lease) lease = {0};
    return read_lease(domain, &lease, error) &&
           (g_strcmp0(lease.owner, owner) != 0 || write_lease(domain, NULL, error));
}
