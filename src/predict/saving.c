/* The saved form of a predictor. Any change to these fields is a new VERSION, with a way to read
 * the old one. */
#include "predict/component.h"
#include "predict/evidence.h"

enum { VERSION = 1, DIGEST_SIZE = 16 };

static void pass_smoother(FsWire *wire, FsSmoother *smoother, int lag)
{
    int length = 2 * lag + 1;
    fs_wire_raw(wire, smoother->latest, (size_t)length * sizeof(float));
    fs_wire_raw(wire, smoother->sorted, (size_t)length * sizeof(float));
    FS_WIRE(wire, smoother->count);
    FS_WIRE(wire, smoother->next);
    FS_WIRE(wire, smoother->missed);
    FS_WIRE(wire, smoother->seen);
    FS_WIRE_BITS(wire, smoother->jitter);
    FS_WIRE_BITS(wire, smoother->wildness);
    fs_wire_expect(wire, smoother->count >= 0 && smoother->count <= length && smoother->next >= 0 &&
                             smoother->next < length);
}

static void pass_trend(FsWire *wire, FsTrend *trend)
{
    FS_WIRE(wire, trend->steps);
    for (FsTrendScale *scale = trend->scales; scale < trend->scales + FS_TREND_SCALES; scale++) {
        FS_WIRE_BITS(wire, scale->points);
        FS_WIRE(wire, scale->count);
        FS_WIRE(wire, scale->age);
        FS_WIRE(wire, scale->fitted);
        FS_WIRE_BITS(wire, scale->slope);
        FS_WIRE_BITS(wire, scale->level);
        FS_WIRE_BITS(wire, scale->scatter);
        fs_wire_expect(wire, scale->count >= 0);
    }
}

static void pass_attribute(FsWire *wire, FsAttribute *attribute, int lag)
{
    pass_smoother(wire, &attribute->smoother, lag);
    pass_trend(wire, &attribute->trend);
    float *numbers[] = {&attribute->level, &attribute->limit, &attribute->alarm,
                        &attribute->sign,  &attribute->brink, &attribute->harmless,
                        &attribute->crest, &attribute->excess};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        FS_WIRE_BITS(wire, *numbers[i]);
    FS_WIRE_BITS(wire, attribute->origin);
    FS_WIRE(wire, attribute->calm);
    FS_WIRE(wire, attribute->away);
    FS_WIRE(wire, attribute->beyond);
}

static void pass_places(FsWire *wire, uint32_t *places, size_t *count, size_t width)
{
    G_STATIC_ASSERT((int)FS_MOST_SUSPECTS == FS_MOST_CAUSES);
    FS_WIRE(wire, *count);
    fs_wire_expect(wire, *count <= FS_MOST_SUSPECTS);
    for (size_t i = 0; i < *count && !wire->broken; i++) {
        FS_WIRE(wire, places[i]);
        fs_wire_expect(wire, places[i] < width);
    }
}

static void pass_rows(FsWire *wire, FsStretch *stretch, size_t width)
{
    fs_wire_planes(wire, stretch->values, stretch->rows * width, sizeof(float), sizeof(float));
    fs_wire_raw(wire, stretch->labels, stretch->rows);
    pass_places(wire, stretch->suspects, &stretch->suspect_count, width);
}

static void pass_stretches(FsWire *wire, GArray *stretches, size_t width, size_t least_rows)
{
    size_t count = fs_wire_count(wire, stretches->len);
    fs_wire_expect(wire, count <= FS_MOST_STRETCHES);
    for (size_t i = 0; i < count && !wire->broken; i++) {
        size_t rows = wire->out ? g_array_index(stretches, FsStretch, i).rows : 0;
        FS_WIRE(wire, rows);
        if (!fs_wire_expect(wire, rows >= least_rows && rows <= FS_MOST_FAULT_ROWS))
            return;
        if (!wire->out) {
            FsStretch stretch = fs_stretch_new(rows, width);
            g_array_append_val(stretches, stretch);
        }
        pass_rows(wire, &g_array_index(stretches, FsStretch, i), width);
    }
}

static void pass_experience(FsWire *wire, FsExperience *experience)
{
    FS_WIRE(wire, experience->rows);
    fs_wire_expect(wire, experience->rows >= 0);
    pass_rows(wire, &experience->recent, experience->width);
    pass_stretches(wire, experience->older, experience->width, FS_STRETCH_ROWS);
    pass_stretches(wire, experience->false_alarms, experience->width, 1);
    pass_stretches(wire, experience->faults, experience->width, 1);
}

static void pass_alert(FsWire *wire, FsComponent *component)
{
    FsOutlook *outlook = &component->outlook;
    FS_WIRE(wire, outlook->is_open);
    FS_WIRE(wire, outlook->is_pressing);
    FS_WIRE(wire, outlook->is_workload);
    FS_WIRE(wire, outlook->basis);
    fs_wire_expect(wire, outlook->basis <= FS_BY_VIOLATION);
    pass_places(wire, outlook->causes, &outlook->count, component->count);
    double *numbers[] = {&outlook->seconds, &outlook->usual, &outlook->now, &outlook->limit,
                         &outlook->slope};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        FS_WIRE_BITS(wire, *numbers[i]);
    FS_WIRE(wire, component->warned_by);
    FS_WIRE(wire, component->votes);
    FS_WIRE(wire, component->model_alone);
    FS_WIRE(wire, component->opened_at);
    FS_WIRE(wire, component->quiet);
    FS_WIRE(wire, component->patience);
    FS_WIRE(wire, component->was_followed);
    FS_WIRE(wire, component->helped_until);
    FS_WIRE(wire, outlook->is_blamed);

    FsGuilt *guilt = &component->guilt;
    pass_places(wire, guilt->suspects, &guilt->suspect_count, component->count);
    FS_WIRE_BITS(wire, guilt->usual);
    FS_WIRE_BITS(wire, guilt->reached);
    FS_WIRE(wire, guilt->rows);
    FS_WIRE(wire, guilt->abnormal_rows);
    fs_wire_expect(wire, guilt->suspect_count == 0 || guilt->rows > 0);
}

static void pass_component(FsWire *wire, const FsPredictor *predictor, FsComponent *component)
{
    for (FsAttribute *attribute = component->attributes;
         attribute < component->attributes + component->count; attribute++) {
        pass_attribute(wire, attribute, predictor->pace.lag);
        fs_evidence_pass(predictor->evidence, wire, (size_t)(attribute - predictor->attributes));
    }
    pass_experience(wire, &component->experience);
    /* The rows that it was trained on have changed since, so it cannot be trained again alike. */
    fs_model_pass(wire, &component->model, component->count);
    FS_WIRE(wire, component->trained_at);
    pass_alert(wire, component);
}

static void pass_progress(FsWire *wire, FsPredictor *predictor)
{
    FS_WIRE(wire, predictor->last_number);
    FS_WIRE(wire, predictor->steps);
    FS_WIRE(wire, predictor->violated_from);
    FS_WIRE(wire, predictor->violated_at);
    FS_WIRE(wire, predictor->violated_steps);
    FS_WIRE(wire, predictor->is_explained);
}

/* Its name and those of its attributes. */
static char *identity_of(const FsComponent *component)
{
    GString *identity = g_string_new(component->name);
    for (size_t i = 0; i < component->count; i++)
        g_string_append(g_string_append_c(identity, '\n'), component->attributes[i].name);
    return g_string_free(identity, false);
}

static void digest_of(const uint8_t *data, size_t size, uint8_t digest[DIGEST_SIZE])
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, data, (gssize)size);
    g_checksum_get_digest(checksum, digest, &(gsize){DIGEST_SIZE});
}

/* The saved form ends in a digest of the rest. */
static bool is_intact(GBytes *saved)
{
    gsize size;
    const uint8_t *data = g_bytes_get_data(saved, &size);
    if (size < DIGEST_SIZE)
        return false;
    uint8_t digest[DIGEST_SIZE];
    digest_of(data, size - DIGEST_SIZE, digest);
    return memcmp(digest, data + size - DIGEST_SIZE, DIGEST_SIZE) == 0;
}

GBytes *fs_predictor_save(const FsPredictor *predictor)
{
    FsWire wire = fs_wire_writing(g_byte_array_new());
    FsPredictor own = *predictor;
    fs_wire_integer(&wire, VERSION);
    FS_WIRE_BITS(&wire, own.options.step);
    FS_WIRE(&wire, own.pace.lag);
    pass_progress(&wire, &own);
    fs_wire_count(&wire, own.count);
    g_autoptr(GByteArray) part = g_byte_array_new();
    for (size_t i = 0; i < own.count; i++) {
        g_autofree char *identity = identity_of(&own.components[i]);
        fs_wire_text(&wire, &identity);
        FsWire inner = fs_wire_writing(g_byte_array_set_size(part, 0));
        pass_component(&inner, predictor, &own.components[i]);
        fs_wire_pack(&wire, part->data, part->len);
    }
    uint8_t digest[DIGEST_SIZE];
    digest_of(wire.out->data, wire.out->len, digest);
    FS_WIRE_BITS(&wire, digest);
    return g_byte_array_free_to_bytes(wire.out);
}

bool fs_predictor_restore(FsPredictor *predictor, GBytes *saved)
{
    FsWire wire = fs_wire_reading(saved);
    double step = 0;
    fs_wire_expect(&wire, is_intact(saved) && fs_wire_integer(&wire, 0) == VERSION);
    FS_WIRE_BITS(&wire, step);
    if (fs_wire_integer(&wire, 0) != predictor->pace.lag || step != predictor->options.step)
        return !wire.broken;
    pass_progress(&wire, predictor);

    g_autoptr(GHashTable) waiting = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < predictor->count; i++)
        g_hash_table_insert(waiting, identity_of(&predictor->components[i]),
                            &predictor->components[i]);
    for (size_t left = fs_wire_count(&wire, 0); left > 0 && !wire.broken; left--) {
        g_autofree char *identity = NULL;
        fs_wire_text(&wire, &identity);
        FsComponent *component = g_hash_table_lookup(waiting, identity);
        g_autoptr(GBytes) part = fs_wire_unpack(&wire);
        if (!component || wire.broken)
            continue;
        g_hash_table_remove(waiting, identity);
        FsWire inner = fs_wire_reading(part);
        pass_component(&inner, predictor, component);
        fs_wire_expect(&wire, !inner.broken);
    }
    return !wire.broken;
}
