#include "pipeline/revision.h"

#include "fleet/peers.h"
#include "pipeline/rerank.h"
#include "pipeline/settle.h"

bool fs_revision_begin(FsRevision *revision, FsShelf *shelf, const FsScanOptions *options,
                       GError **error)
{
    *revision = (FsRevision){.updating = {shelf, options}};
    if (!fs_head_read(shelf, &revision->head, error) ||
        !(revision->overview = fs_overview_read(shelf, error)))
        return false;
    revision->membership = fs_membership_new(shelf, revision->overview);
    return true;
}

void fs_revision_clear(FsRevision *revision)
{
    g_clear_pointer(&revision->membership, fs_membership_free);
    g_clear_pointer(&revision->overview, fs_overview_free);
}

static bool settle_stale(const FsRevision *revision, GHashTable *at_hand, GError **error)
{
    g_autoptr(GArray) stale = fs_membership_take_stale(revision->membership, at_hand);
    return fs_settle_partitions(revision->updating.shelf, stale, at_hand,
                                revision->updating.options, error);
}

bool fs_revision_place(FsRevision *revision, const GPtrArray *updated, GError **error)
{
    g_autoptr(GHashTable) at_hand = g_hash_table_new(g_str_hash, g_str_equal);
    revision->nodes += updated->len;
    for (size_t i = 0; i < updated->len; i++) {
        FsUpdated node = *(FsUpdated *)updated->pdata[i];
        if (node.now && node.before && revision->updating.options->live.is_hasty)
            fs_inherit_comparison(node.now->record, node.before->record);
        if (node.now) {
            node.now->arrival = node.before ? node.before->arrival : revision->overview->arrivals++;
            g_hash_table_insert(at_hand, node.now->record->name, node.now);
        }
        if (!fs_membership_note(revision->membership, node.before ? node.before->record : NULL,
                                node.now ? node.now->record : NULL, error))
            return false;
    }
    if (!settle_stale(revision, at_hand, error))
        return false;
    for (size_t i = 0; i < updated->len; i++) {
        const FsStoredNode *node = ((FsUpdated *)updated->pdata[i])->now;
        bool waits = node && node->record->series[0].means;
        if (waits && !fs_stored_node_write(revision->updating.shelf, node, error))
            return false;
    }
    return true;
}

/* In a cluster, other workers may have changed other clusters meanwhile. */
static bool catch_up(FsRevision *revision, GError **error)
{
    FsShelf *shelf = revision->updating.shelf;
    int64_t generation = revision->head.generation;
    if (!shelf->to->catch_up(shelf, error) || !fs_head_read(shelf, &revision->head, error))
        return false;
    if (revision->head.generation == generation)
        return true;
    g_autoptr(FsOverview) before = revision->overview;
    if (!(revision->overview = fs_overview_read(shelf, error)))
        return false;
    revision->overview->arrivals = MAX(revision->overview->arrivals, before->arrivals);
    return fs_membership_adopt(revision->membership, before, revision->overview, error);
}

bool fs_revision_finish(FsRevision *revision, GError **error)
{
    FsShelf *shelf = revision->updating.shelf;
    return revision->nodes == 0 ||
           (settle_stale(revision, NULL, error) && catch_up(revision, error) &&
            fs_membership_finish(revision->membership, revision->overview, error) &&
            fs_rerank(shelf, revision->overview, &revision->updating.options->live, error) &&
            fs_head_revise(shelf, revision->head.generation, error));
}
