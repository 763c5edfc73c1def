#include "server/pager.h"

#include <pthread.h>

#include "live/intake.h"
#include "report/sentence.h"

/* An alert fires for long enough to outlast Alertmanager's wait for its group. */
enum {
    SHORTEST_FIRING = FS_MINUTE,
    SHORTEST_FIRING_STEPS = 10,
    RECENT = 30 * FS_MINUTE,
    NAP_US = 100000
};

#define KEY "alerts"

typedef enum { HISTORY, FIRING, RESOLVED } State;

typedef struct {
    int64_t id; /* of the incident, or of the event */
    State state;
    int64_t fired_at, end; /* by the clock, and in the data */
    GStrv labels;
    char *subject, *summary;
    bool is_seen; /* in this review */
} Page;

struct FsPager {
    FsPagerOptions options;
    pthread_t thread;
    atomic_bool is_stopping;
    GHashTable *pages; /* by id */
    int64_t generation;
    bool is_paging, has_waiting, is_unsaved;
};

static void page_free(void *data)
{
    Page *page = data;
    g_strfreev(page->labels);
    g_free(page->subject);
    g_free(page->summary);
    g_free(page);
}

static void pass_page(FsWire *wire, Page *page)
{
    FS_WIRE(wire, page->id);
    FS_WIRE(wire, page->state);
    FS_WIRE(wire, page->fired_at);
    FS_WIRE(wire, page->end);
    fs_wire_texts(wire, &page->labels);
    fs_wire_text(wire, &page->subject);
    fs_wire_text(wire, &page->summary);
    fs_wire_expect(wire, !page->labels || g_strv_length(page->labels) % 2 == 0);
}

static void pass_pages(FsWire *wire, void *pages)
{
    g_autoptr(GList) all = g_hash_table_get_values(pages);
    size_t count = fs_wire_count(wire, g_hash_table_size(pages));
    for (const GList *each = all; each; each = each->next)
        pass_page(wire, each->data);
    for (; !wire->out && count > 0 && !wire->broken; count--) {
        Page *page = g_new0(Page, 1);
        pass_page(wire, page);
        g_hash_table_replace(pages, &page->id, page);
    }
}

static int64_t step_of(const FsIncidentEntry *entry)
{
    return fs_incident_lead(&entry->stored->incident)->step;
}

bool fs_incident_is_open(FsLive *live, const FsCatalogue *catalogue, const FsIncidentEntry *entry)
{
    const FsIncident *incident = &entry->stored->incident;
    const FsNodeRecord *node = incident->node;
    /* The store may be behind for a node that is still sending. */
    return fs_incident_is_open_at(incident, catalogue->to) ||
           (live && fs_incident_is_open_at(incident, node->last + node->step) &&
            fs_live_may_have_sent(live, node, catalogue->to - FS_OPEN_STEPS * step_of(entry)));
}

static void fire(const FsPager *pager, const Page *page, int64_t start, bool is_news)
{
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, page->id);
    g_autofree char *link =
        g_strconcat(pager->options.url, g_str_has_suffix(pager->options.url, "/") ? "" : "/",
                    "?incident=", key, NULL);
    fs_notifier_fire(pager->options.notifier,
                     &(FsNotice){key, (const char *const *)page->labels, page->subject,
                                 page->summary, link, start},
                     is_news);
}

static void resolve(FsPager *pager, Page *page)
{
    g_autofree char *key = g_strdup_printf("%" G_GINT64_FORMAT, page->id);
    fs_notifier_resolve(pager->options.notifier, key);
    page->state = RESOLVED;
    pager->is_unsaved = true;
}

static void describe(Page *page, const FsIncident *incident)
{
    g_free(page->subject);
    g_free(page->summary);
    g_autofree char *sentence = fs_incident_sentence(incident);
    page->subject = incident->event ? g_strdup_printf("%s and %u more", incident->node->name,
                                                      incident->event_nodes - 1)
                                    : g_strdup(incident->node->name);
    page->summary = incident->event ? g_strdup_printf("one event on %u nodes; here %s",
                                                      incident->event_nodes, sentence)
                                    : g_strdup(sentence);
}

static void begin_firing(FsPager *pager, Page *page, const FsIncident *incident, int64_t now)
{
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, page->id);
    const FsNodeRecord *node = incident->node;
    g_strfreev(page->labels);
    page->labels = g_strdupv((char *[]){"alertname", "ForestallIncident", "severity",
                                        incident->critical ? "critical" : "warning", "incident", id,
                                        "node", node->name, "cluster", node->cluster, "datacenter",
                                        node->datacenter, NULL});
    page->state = FIRING;
    page->fired_at = now;
    pager->is_unsaved = true;
}

/* An incident, or all of an event. */
typedef struct {
    const FsIncidentEntry *worst;
    int64_t end;
    bool is_open;
} Matter;

static void attend(FsPager *pager, int64_t id, Matter matter, int64_t now, bool is_history)
{
    const FsIncident *incident = &matter.worst->stored->incident;
    Page *page = g_hash_table_lookup(pager->pages, &id);
    bool is_new = !page;
    if (is_new) {
        page = g_memdup2(&(Page){.id = id, .state = HISTORY}, sizeof(Page));
        g_hash_table_insert(pager->pages, &page->id, page);
        pager->is_unsaved = true;
    }
    page->is_seen = true;
    /* After a gap in collection, the first worker to store it would see only its own nodes silent.
     */
    const FsFinding *lead = fs_incident_lead(incident);
    is_history |=
        fs_live_is_shared(pager->options.live) && lead->form == FS_STOP && !lead->unfinished;
    bool begins =
        is_new ? !is_history : page->state == RESOLVED && matter.is_open && matter.end > page->end;
    if (begins)
        begin_firing(pager, page, incident, now);
    if (page->state != FIRING)
        return;
    page->end = matter.end;
    describe(page, incident);
    fire(pager, page, incident->start, begins);
    if (matter.is_open)
        return;
    if (now - page->fired_at >= MIN(SHORTEST_FIRING, SHORTEST_FIRING_STEPS * step_of(matter.worst)))
        resolve(pager, page);
    else
        pager->has_waiting = true;
}

/* Incidents come worst first. */
static GHashTable *matters_of(const FsPager *pager, const FsSnapshot *snapshot, int64_t now)
{
    GHashTable *matters = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t i = 0; i < snapshot->catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(snapshot->catalogue, i);
        const FsIncident *incident = &entry->stored->incident;
        int64_t id = incident->event ? incident->event : entry->stored->id;
        bool is_open = fs_incident_is_open(pager->options.live, snapshot->catalogue, entry),
             is_known = g_hash_table_contains(pager->pages, &id);
        bool is_recent = entry->end + FS_OPEN_STEPS * step_of(entry) >= now - RECENT;
        if (!(is_recent || (is_open && is_known)) || fs_snapshot_muted_by(snapshot, entry) ||
            snapshot->markings[i].mark == FS_MARKED_EXPECTED)
            continue;
        Matter *matter = g_hash_table_lookup(matters, GSIZE_TO_POINTER(id));
        /* One that has paged is followed to its end, even if it now looks less grave. */
        if (!matter && (incident->critical || pager->options.wants_warnings || is_known))
            g_hash_table_insert(matters, GSIZE_TO_POINTER(id),
                                matter =
                                    g_memdup2(&(Matter){entry, entry->end, false}, sizeof(Matter)));
        if (matter)
            *matter =
                (Matter){matter->worst, MAX(matter->end, entry->end), matter->is_open || is_open};
    }
    return matters;
}

/* Its trouble goes on, so its last words must not read as a recovery. */
static void note_if_folded(const FsPager *pager, Page *page, const FsCatalogue *catalogue)
{
    for (size_t i = 0; i < catalogue->incidents->len; i++) {
        const FsStoredIncident *stored = fs_catalogue_incident(catalogue, i)->stored;
        const FsIncident *incident = &stored->incident;
        if (stored->id != page->id || !incident->event || incident->event == page->id)
            continue;
        g_free(page->summary);
        page->summary = g_strdup_printf("now part of one event on %u nodes", incident->event_nodes);
        fire(pager, page, incident->start, false);
    }
}

static void review(FsPager *pager, const FsSnapshot *snapshot, bool is_history)
{
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    pager->generation = snapshot->generation;
    pager->has_waiting = false;
    g_autoptr(GHashTable) matters = matters_of(pager, snapshot, now);
    GHashTableIter each;
    g_hash_table_iter_init(&each, matters);
    for (void *id, *matter; g_hash_table_iter_next(&each, &id, &matter);)
        attend(pager, (int64_t)GPOINTER_TO_SIZE(id), *(Matter *)matter, now, is_history);
    g_hash_table_iter_init(&each, pager->pages);
    for (Page *page; g_hash_table_iter_next(&each, NULL, (void **)&page);) {
        if (!page->is_seen && page->state == FIRING) {
            note_if_folded(pager, page, snapshot->catalogue);
            resolve(pager, page);
        }
        if (page->is_seen)
            page->is_seen = false;
        else
            g_hash_table_iter_remove(&each);
    }
}

/* It waits for an import, so the alerts go out first. */
static void save(FsPager *pager, FsShelf *shelf)
{
    shelf->to->abandon(shelf);
    pager->is_unsaved =
        !(shelf->to->begin(shelf, true, NULL) &&
          fs_entry_write(shelf, KEY, FS_ENTRY_PLAIN, pass_pages, pager->pages, NULL) &&
          shelf->to->commit(shelf, NULL));
}

static bool take_over(FsPager *pager, const FsReader *reader, GError **error)
{
    bool found = false;
    g_hash_table_remove_all(pager->pages);
    if (!fs_entry_read(reader->shelf, KEY, FS_ENTRY_PLAIN, pass_pages, pager->pages, &found, error))
        return false;
    pager->is_paging = true;
    pager->is_unsaved = !found;
    g_autoptr(GList) all = g_hash_table_get_values(pager->pages);
    for (const GList *each = all; each; each = each->next)
        if (((Page *)each->data)->state == FIRING)
            fire(pager, each->data, ((Page *)each->data)->fired_at, false);
    review(pager, reader->snapshot, !found);
    return true;
}

static void *work(void *data)
{
    FsPager *pager = data;
    for (; !pager->is_stopping; g_usleep(NAP_US)) {
        if (!fs_live_is_paging(pager->options.live)) {
            if (pager->is_paging)
                fs_notifier_forget(pager->options.notifier);
            pager->is_paging = false;
            continue;
        }
        g_auto(FsReader) reader = {0};
        if (!fs_reader_open(&reader, pager->options.library, NULL) ||
            (!pager->is_paging && !take_over(pager, &reader, NULL)))
            continue;
        if (reader.snapshot->generation != pager->generation || pager->has_waiting)
            review(pager, reader.snapshot, false);
        /* A new store that stays empty is removed. */
        if (pager->is_unsaved && reader.snapshot->generation > 0)
            save(pager, reader.shelf);
    }
    return NULL;
}

FsPager *fs_pager_start(const FsPagerOptions *options, GError **error)
{
    g_autoptr(GHashTable) pages =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, page_free);
    g_autofree FsPager *pager =
        g_memdup2(&(FsPager){.options = *options, .pages = pages}, sizeof *pager);
    g_auto(FsReader) reader = {0};
    if (fs_live_is_paging(options->live) &&
        (!fs_reader_open(&reader, options->library, error) || !take_over(pager, &reader, error)))
        return NULL;
    pager->pages = g_steal_pointer(&pages);
    if (pthread_create(&pager->thread, NULL, work, pager) != 0)
        g_error("cannot start a thread");
    return g_steal_pointer(&pager);
}

void fs_pager_stop(FsPager *pager)
{
    if (!pager)
        return;
    pager->is_stopping = true;
    pthread_join(pager->thread, NULL);
    g_hash_table_unref(pager->pages);
    g_free(pager);
}
