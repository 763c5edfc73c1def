#include "live/claims.h"

#include "base/wire.h"
#include "jetstream/publish.h"
#include "store/nodes.h"
#include "store/shelf_jetstream.h"

static char *stream_of(const FsNats *link)
{
    return g_strconcat(link->address.name, "_names", NULL);
}

bool fs_claims_make_stream(const FsShelf *shelf, GError **error)
{
    const FsNats *link = fs_shelf_link(shelf);
    g_autofree char *stream = stream_of(link),
                    *subjects = g_strconcat(link->address.name, ".name.*", NULL);
    return fs_stream_make(link, stream, subjects, "New nodes of a Forestall store", FS_WEEK, error);
}

static bool find_stored(FsShelf *shelf, const char *name, char **datacenter, char **cluster,
                        GError **error)
{
    g_autoptr(FsStoredNode) node = NULL;
    bool done =
        shelf->to->begin(shelf, false, error) && fs_stored_node_find(shelf, name, &node, error);
    shelf->to->abandon(shelf);
    if (node) {
        *datacenter = g_strdup(node->record->datacenter);
        *cluster = g_strdup(node->record->cluster);
    }
    return done;
}

static void pass_place(FsWire *wire, char **datacenter, char **cluster)
{
    fs_wire_text(wire, datacenter);
    fs_wire_text(wire, cluster);
}

/* The first to claim a name has it. */
static void claim_in_cluster(const FsNats *link, FsSeriesName wanted, char **datacenter,
                             char **cluster, GError **error)
{
    g_autofree char *stream = stream_of(link),
                    *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, wanted.node, -1),
                    *subject = g_strconcat(link->address.name, ".name.", hash, NULL);
    g_autoptr(GByteArray) place = g_byte_array_new();
    pass_place(&(FsWire){.out = place}, (char **)&wanted.datacenter, (char **)&wanted.cluster);
    g_autoptr(natsMsg) claim = fs_message_new(subject, NULL, place->data, place->len), first = NULL;
    fs_message_set_number(claim, FS_EXPECTED_OF_SUBJECT, 0);
    bool is_stored = false;
    if (!fs_nats_publish(link, claim, &is_stored, error) || is_stored ||
        !fs_stream_get_last(link, stream, subject, &first, error) || !first)
        return;
    g_autoptr(GBytes) bytes = fs_message_bytes(first);
    FsWire wire = fs_wire_reading(bytes);
    pass_place(&wire, datacenter, cluster);
}

void fs_claim(FsSeriesName wanted, char **datacenter, char **cluster, void *context)
{
    FsClaims *claims = context;
    const FsNats *link = fs_shelf_link(claims->shelf);
    if (!claims->failure && !fs_pending_place(claims->pending, wanted.node, datacenter, cluster) &&
        find_stored(claims->shelf, wanted.node, datacenter, cluster,
                    link ? &claims->failure : NULL) &&
        link && !(*cluster && (**cluster || **datacenter))) {
        g_clear_pointer(datacenter, g_free);
        g_clear_pointer(cluster, g_free);
        claim_in_cluster(link, wanted, datacenter, cluster, &claims->failure);
    }
}
