/* A parcel has its version, its owner, its span and some kept texts. Then come SLOs, each with its
 * readings, and entries: each after a tag, and a tag of END last. */
#include "journal/mirror.h"

#include <string.h>

#include "base/error.h"
#include "base/wire.h"

enum { VERSION = 1, READINGS_IN_PARCEL = 200000, MOST_SLOS = 1000 };
enum { END, SLO, READING, ENTRY };

#define KEY_REACHED "reached"

static const char *const kept_keys[] = {"mode", "paused", "alive", "interval"};

/* Reading keeps the texts in `owned`. An empty one stands for NULL. */
static void pass_text(FsWire *wire, const char **text, GPtrArray *owned)
{
    char *copy = wire->out ? (char *)*text : NULL;
    fs_wire_text(wire, &copy);
    if (wire->out)
        return;
    g_ptr_array_add(owned, copy);
    *text = *copy ? copy : NULL;
}

static void pass_entry(FsWire *wire, FsEntry *entry, GPtrArray *owned)
{
    const char **texts[] = {&entry->kind,        &entry->slo,     &entry->target,   &entry->summary,
                            &entry->outcome,     &entry->detail,  &entry->cause,    &entry->basis,
                            &entry->metrics,     &entry->action,  &entry->resource, &entry->host,
                            &entry->destination, &entry->evidence};
    double *numbers[] = {&entry->seconds, &entry->lead, &entry->before, &entry->after};
    FS_WIRE(wire, entry->id);
    FS_WIRE(wire, entry->time);
    FS_WIRE(wire, entry->ended);
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        pass_text(wire, texts[i], owned);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        FS_WIRE_BITS(wire, *numbers[i]);
}

static void pass_slo(FsWire *wire, FsJournalSlo *slo, GPtrArray *owned)
{
    pass_text(wire, &slo->name, owned);
    pass_text(wire, &slo->unit, owned);
    pass_text(wire, &slo->targets, owned);
    FS_WIRE(wire, slo->is_upper);
    FS_WIRE_BITS(wire, slo->bound);
}

typedef struct {
    FsWire wire;
    FsJournal *journal;
    int64_t from, to, slos;
    bool is_upper;
    GError *error;
} Packing;

static void pack_entry(const FsEntry *entry, void *context)
{
    FsEntry copy = *entry;
    fs_wire_integer(&((Packing *)context)->wire, ENTRY);
    pass_entry(&((Packing *)context)->wire, &copy, NULL);
}

static void pack_reading(int64_t time, double lowest, double highest, void *context)
{
    Packing *packing = context;
    fs_wire_integer(&packing->wire, READING);
    fs_wire_integer(&packing->wire, time);
    fs_wire_raw(&packing->wire, packing->is_upper ? &highest : &lowest, sizeof(double));
}

static void pack_slo(const FsJournalSlo *slo, void *context)
{
    Packing *packing = context;
    FsJournalSlo copy = *slo;
    fs_wire_integer(&packing->wire, SLO);
    pass_slo(&packing->wire, &copy, NULL);
    packing->is_upper = slo->is_upper;
    if (!packing->error)
        fs_journal_read_readings(packing->journal, slo->id, packing->from, packing->to, 1,
                                 (FsJournalReader){.reading = pack_reading, .context = packing},
                                 &packing->error);
}

static void count_slo(const FsJournalSlo *slo G_GNUC_UNUSED, void *context)
{
    ((Packing *)context)->slos++;
}

static int64_t integer_at(FsJournal *journal, const char *key)
{
    g_autofree char *text = fs_journal_get_text(journal, key);
    return text ? g_ascii_strtoll(text, NULL, 10) : 0;
}

GBytes *fs_mirror_pack(FsJournal *journal, const char *name, int64_t from, bool *is_all,
                       GError **error)
{
    g_autoptr(GByteArray) out = g_byte_array_new();
    Packing packing = {fs_wire_writing(out), journal, from, 0, 0, false, NULL};
    int64_t first = 0, last = 0;
    if (!fs_journal_extent(journal, &first, &last, error) ||
        !fs_journal_read_slos(journal, (FsJournalReader){.slo = count_slo, .context = &packing},
                              error))
        return NULL;
    int64_t span = MAX(integer_at(journal, "interval"), 1) *
                   (READINGS_IN_PARCEL / CLAMP(packing.slos, 1, MOST_SLOS));
    last = MAX(last, integer_at(journal, "alive"));
    *is_all = MAX(from, first) >= last - span;
    packing.to = *is_all ? last : MAX(from, first) + span;

    FsWire *wire = &packing.wire;
    g_autofree char *owner = fs_journal_get_text(journal, "owner");
    fs_wire_integer(wire, VERSION);
    fs_wire_text(wire, &owner);
    FS_WIRE(wire, packing.from);
    FS_WIRE(wire, packing.to);
    pass_text(wire, &name, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(kept_keys); i++) {
        g_autofree char *text = fs_journal_get_text(journal, kept_keys[i]);
        fs_wire_text(wire, &text);
    }
    FsJournalReader reader = {pack_entry, pack_slo, NULL, &packing};
    bool done = fs_journal_read_slos(journal, reader, error) &&
                fs_journal_read_entries(journal, from, packing.to, NULL, INT64_MAX, reader, error);
    if (packing.error)
        g_propagate_error(done ? error : NULL, packing.error);
    fs_wire_integer(wire, END);
    return done && !packing.error ? g_byte_array_free_to_bytes(g_steal_pointer(&out)) : NULL;
}

static char *take_owner(FsWire *wire)
{
    g_autofree char *owner = NULL;
    fs_wire_expect(wire, fs_wire_integer(wire, 0) == VERSION);
    fs_wire_text(wire, &owner);
    return fs_wire_expect(wire, g_uuid_string_is_valid(owner)) ? g_steal_pointer(&owner) : NULL;
}

char *fs_mirror_owner(GBytes *parcel)
{
    FsWire wire = fs_wire_reading(parcel);
    return take_owner(&wire);
}

static bool is_time(int64_t milliseconds)
{
    return milliseconds >= 0 && milliseconds < INT64_C(1) << 43;
}

static void apply_parts(FsJournal *copy, FsWire *wire)
{
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    for (int64_t tag, id = 0; (tag = fs_wire_integer(wire, 0)) != END && !wire->broken;
         g_ptr_array_set_size(owned, 0)) {
        if (tag == SLO) {
            FsJournalSlo slo = {0};
            pass_slo(wire, &slo, owned);
            id = fs_wire_expect(wire, slo.name) ? fs_journal_describe_slo(copy, &slo) : 0;
        } else if (tag == READING) {
            int64_t time = fs_wire_integer(wire, 0);
            double value = 0;
            FS_WIRE_BITS(wire, value);
            if (fs_wire_expect(wire, id > 0 && is_time(time)))
                fs_journal_add_reading(copy, id, time, value);
        } else {
            FsEntry entry = {0};
            pass_entry(wire, &entry, owned);
            if (fs_wire_expect(wire, tag == ENTRY && entry.id > 0 && entry.kind &&
                                         is_time(entry.time) && is_time(entry.ended)))
                fs_journal_add(copy, &entry);
        }
    }
}

static void put_text(FsJournal *journal, const char *key, const char *text)
{
    fs_journal_put(journal, key, text, strlen(text));
}

bool fs_mirror_apply(FsJournal *copy, GBytes *parcel, int64_t *reached, GError **error)
{
    FsWire wire = fs_wire_reading(parcel);
    g_free(take_owner(&wire));
    int64_t from = fs_wire_integer(&wire, 0), to = fs_wire_integer(&wire, 0);
    fs_wire_expect(&wire, is_time(to));
    fs_journal_begin(copy);
    for (size_t i = 0; i <= G_N_ELEMENTS(kept_keys); i++) {
        g_autofree char *text = NULL;
        fs_wire_text(&wire, &text);
        put_text(copy, i ? kept_keys[i - 1] : FS_KEY_NAME, text);
    }
    apply_parts(copy, &wire);
    if (wire.broken) {
        fs_journal_abandon(copy);
        return fs_fail(error, FS_ERROR_INPUT, "the body is no journal of this release's agent");
    }
    *reached = integer_at(copy, KEY_REACHED);
    *reached = from <= *reached ? to : *reached;
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, *reached);
    put_text(copy, KEY_REACHED, text);
    fs_journal_thin(copy, *reached);
    return fs_journal_commit(copy, error);
}
