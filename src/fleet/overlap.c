#include "fleet/overlap.h"

#include <math.h>

enum { AFTERMATH = 12 * FS_HOUR };

/* An alarm at twice the bar. */
#define SURE 0.8F

static bool overlaps(const FsFinding *a, const FsFinding *b, int64_t slack)
{
    return a->start < fs_finding_horizon(b) + slack && b->start < fs_finding_horizon(a) + slack;
}

static bool concerns(const FsFinding *divergence, const FsFinding *other)
{
    return other->series == divergence->series ||
           (divergence->form == FS_LEFT_PARTNER && other->series == divergence->partner);
}

/* A sudden change also parts a series from its peers, but says more exactly when and how. */
static bool accounts_for(const FsFinding *sudden, const FsFinding *divergence)
{
    if (!concerns(divergence, sudden) || !overlaps(sudden, divergence, divergence->step) ||
        sudden->start >
            divergence->start +
                MAX(2 * divergence->step, (fs_finding_horizon(divergence) - divergence->start) / 8))
        return false;
    if (sudden->form == FS_STEP)
        return true;
    return !divergence->unfinished &&
           2 * fs_finding_seconds(sudden) >= fs_finding_seconds(divergence);
}

static bool explains_gradual(const FsFinding *cause, const FsFinding *effect)
{
    if (fs_form_is_divergence(effect->form))
        return fs_form_is_gradual(cause->form)
                   ? cause->form == FS_LEFT_PEERS && effect->form == FS_LEFT_PARTNER &&
                         concerns(effect, cause) && overlaps(cause, effect, 0)
                   : accounts_for(cause, effect);
    return false;
}

/* Holding a value misses the expected course, and so does the return to life. */
static bool freeze_explains(const FsFinding *freeze, const FsFinding *effect)
{
    return freeze->peers > 0 && !fs_form_is_silence(effect->form) &&
           effect->start >= freeze->start - effect->step &&
           effect->start <= freeze->end + MIN(fs_finding_seconds(freeze), AFTERMATH);
}

static bool explains_first(const FsFinding *cause, const FsFinding *effect)
{
    if (cause->form == FS_FREEZE)
        return freeze_explains(cause, effect);
    if (fs_form_is_silence(cause->form))
        return false;
    /* With no peers to show that it should have moved, stillness is only a last resort. */
    if (effect->form == FS_FREEZE)
        return effect->peers == 0 && overlaps(cause, effect, 2 * effect->step);
    return explains_gradual(cause, effect);
}

static bool explains_second(const FsFinding *cause, const FsFinding *effect)
{
    if (!fs_form_is_gradual(cause->form) || fs_form_is_silence(effect->form) ||
        fs_form_is_divergence(effect->form) || !concerns(cause, effect) || cause == effect)
        return false;
    if ((cause->form == FS_CREEP && effect->start <= cause->start) ||
        (cause->form == FS_LEFT_PARTNER && effect->alarm >= SURE))
        return false;
    return overlaps(cause, effect, AFTERMATH) && effect->end + effect->step > cause->start &&
           (effect->series != cause->series ||
            effect->distance <= 2 * fabs(cause->value - cause->expected));
}

static int by_start(const void *a, const void *b)
{
    int64_t left = ((const FsFinding *)a)->start, right = ((const FsFinding *)b)->start;
    return (left > right) - (left < right);
}

typedef bool (*Explains)(const FsFinding *cause, const FsFinding *effect);

/* A finding's place, under one of the series that it concerns. */
typedef struct {
    uint32_t series, place;
} Mention;

static int by_series(const void *a, const void *b)
{
    uint32_t left = ((const Mention *)a)->series, right = ((const Mention *)b)->series;
    return (left > right) - (left < right);
}

/* Each series' mentions stay in time order, since the sort is stable. */
static GArray *list_mentions(const FsNodeRecord *node)
{
    GArray *mentions = g_array_new(false, false, sizeof(Mention));
    for (uint32_t i = 0; i < node->findings->len; i++) {
        const FsFinding *finding = fs_record_finding(node, i);
        g_array_append_val(mentions, ((Mention){finding->series, i}));
        if (finding->form == FS_LEFT_PARTNER)
            g_array_append_val(mentions, ((Mention){finding->partner, i}));
    }
    g_array_sort(mentions, by_series);
    return mentions;
}

/* False if the later finding starts too late to have to do with the earlier. */
static bool compare(const FsNodeRecord *node, size_t earlier, size_t later, Explains explains,
                    bool *dropped)
{
    const FsFinding *a = fs_record_finding(node, earlier), *b = fs_record_finding(node, later);
    if (b->start > fs_finding_horizon(a) + AFTERMATH)
        return false;
    dropped[later] |= explains(a, b);
    dropped[earlier] |= explains(b, a);
    return true;
}

/* Only a freeze bears on series that it does not name, so the rest are compared series by series,
 * and the work does not grow with the square of a node's metrics. */
static void drop_explained(FsNodeRecord *node, Explains explains)
{
    size_t count = node->findings->len;
    g_autofree bool *dropped = g_new0(bool, count);
    g_autoptr(GArray) list = list_mentions(node);
    const Mention *mentions = (const Mention *)list->data;
    for (size_t i = 0; i < list->len; i++)
        for (size_t j = i + 1; j < list->len && mentions[j].series == mentions[i].series; j++)
            if (!compare(node, mentions[i].place, mentions[j].place, explains, dropped))
                break;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count && fs_record_finding(node, i)->form == FS_FREEZE; j++)
            if (i != j)
                compare(node, MIN(i, j), MAX(i, j), explains, dropped);
    guint kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!dropped[i])
            *fs_record_finding(node, kept++) = *fs_record_finding(node, i);
    g_array_set_size(node->findings, kept);
}

void fs_drop_explained_findings(FsNodeRecord *node)
{
    guint kept = 0;
    for (size_t i = 0; i < node->findings->len; i++)
        if (fs_record_finding(node, i)->alarm > 0)
            *fs_record_finding(node, kept++) = *fs_record_finding(node, i);
    g_array_sort(g_array_set_size(node->findings, kept), by_start);
    drop_explained(node, explains_first);
    drop_explained(node, explains_second);
}
