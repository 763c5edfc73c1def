#include "server/snapshot.h"

#include <math.h>

/* A repeat of an expected incident fires again from this many times its size. */
#define GROWTH_TO_FIRE 3

static double size_of(const FsFinding *lead)
{
    return fs_form_is_silence(lead->form) ? (double)fs_finding_seconds(lead)
                                          : fabs(lead->value - lead->expected);
}

static bool repeats(const FsIncident *incident, const FsIncident *expected)
{
    const FsFinding *lead = fs_incident_lead(incident), *known = fs_incident_lead(expected);
    return incident->pattern == expected->pattern &&
           size_of(lead) < GROWTH_TO_FIRE * size_of(known) &&
           (incident->pattern == FS_SILENT ||
            (lead->series == known->series && fs_finding_rises(lead) == fs_finding_rises(known)));
}

static void mute_repeats(FsSnapshot *snapshot, const FsIncidentEntry *expected)
{
    for (const FsIncidentEntry *other =
             fs_catalogue_troubled(snapshot->catalogue, expected->node)->worst;
         other; other = other->next_of_node) {
        FsMarking *marking = &snapshot->markings[other->index];
        if (!marking->muted_by &&
            (other == expected || (marking->mark == FS_UNMARKED &&
                                   repeats(&other->stored->incident, &expected->stored->incident))))
            marking->muted_by = expected->stored->id;
    }
}

static void apply_marks(FsSnapshot *snapshot, const GArray *marks)
{
    g_autoptr(GPtrArray) expected = g_ptr_array_new();
    for (size_t i = 0; i < marks->len; i++) {
        FsMark mark = g_array_index(marks, FsMark, i);
        FsIncidentEntry *entry = g_hash_table_lookup(snapshot->catalogue->by_id, &mark.incident);
        if (entry && (snapshot->markings[entry->index].mark = mark.kind) == FS_MARKED_EXPECTED)
            g_ptr_array_add(expected, entry);
    }
    for (size_t i = 0; i < expected->len; i++)
        mute_repeats(snapshot, expected->pdata[i]);
}

static void score_metrics(FsSnapshot *snapshot)
{
    for (size_t i = snapshot->catalogue->incidents->len; i-- > 0;) {
        const FsIncidentEntry *entry = fs_catalogue_incident(snapshot->catalogue, i);
        for (size_t j = 0; j < entry->share_count && !fs_snapshot_muted_by(snapshot, entry); j++)
            snapshot->metric_scores[entry->shares[j].metric] += entry->shares[j].weight;
    }
}

FsSnapshot *fs_snapshot_load(FsShelf *shelf, FsHead head, const FsSnapshot *earlier, GError **error)
{
    g_autoptr(GArray) marks = fs_stored_marks(shelf, error);
    if (!marks)
        return NULL;
    FsCatalogue *catalogue = earlier && earlier->catalogue->revision == head.revision
                                 ? g_rc_box_acquire(earlier->catalogue)
                                 : fs_catalogue_load(shelf, head.revision, error);
    if (!catalogue)
        return NULL;
    FsSnapshot *snapshot = g_rc_box_new(FsSnapshot);
    *snapshot =
        (FsSnapshot){head.generation, catalogue, g_new0(FsMarking, catalogue->incidents->len + 1),
                     g_new0(double, catalogue->metrics->len)};
    apply_marks(snapshot, marks);
    score_metrics(snapshot);
    return snapshot;
}

static void snapshot_clear(void *data)
{
    FsSnapshot *snapshot = data;
    g_free(snapshot->markings);
    g_free(snapshot->metric_scores);
    fs_catalogue_release(snapshot->catalogue);
}

void fs_snapshot_release(FsSnapshot *snapshot)
{
    if (snapshot)
        g_rc_box_release_full(snapshot, snapshot_clear);
}
