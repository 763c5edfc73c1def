#include "store/layout.h"

enum { MOST_BUCKETS = 1 << 16 };

void fs_pass_settings(FsWire *wire, FsSettings *settings)
{
    fs_wire_text(wire, &settings->zone);
    fs_wire_text(wire, &settings->detector);
    FS_WIRE(wire, settings->detector_options.window);
    FS_WIRE(wire, settings->detector_options.aggregate);
    FS_WIRE_BITS(wire, settings->detector_options.weights);
    FS_WIRE_BITS(wire, settings->threshold);
    FS_WIRE(wire, settings->step);
    fs_wire_texts(wire, &settings->counters);
    fs_wire_texts(wire, &settings->gauges);
}

void fs_pass_buckets(FsWire *wire, FsBuckets *buckets)
{
    FS_WIRE(wire, buckets->width);
    FS_WIRE(wire, buckets->first);
    FS_WIRE(wire, buckets->count);
    if (!fs_wire_expect(wire,
                        buckets->width > 0 && buckets->count > 0 && buckets->count <= MOST_BUCKETS))
        *buckets = (FsBuckets){.width = 1, .count = 1};
}

static void pass_sketch(FsWire *wire, FsSketch *sketch)
{
    FS_WIRE_BITS(wire, sketch->levels);
    FS_WIRE(wire, sketch->first);
    FS_WIRE(wire, sketch->last);
}

static void pass_finding(FsWire *wire, FsFinding *finding, size_t series_count)
{
    FS_WIRE(wire, finding->form);
    FS_WIRE(wire, finding->series);
    FS_WIRE(wire, finding->partner);
    FS_WIRE(wire, finding->start);
    FS_WIRE(wire, finding->end);
    FS_WIRE(wire, finding->step);
    FS_WIRE(wire, finding->unfinished);
    FS_WIRE(wire, finding->reach);
    FS_WIRE_BITS(wire, finding->value);
    FS_WIRE_BITS(wire, finding->expected);
    FS_WIRE_BITS(wire, finding->distance);
    FS_WIRE(wire, finding->cells_away);
    FS_WIRE(wire, finding->against_routine);
    FS_WIRE_BITS(wire, finding->alarm);
    FS_WIRE(wire, finding->peers);
    FS_WIRE(wire, finding->peers_alike);
    FS_WIRE(wire, finding->precedents);
    FS_WIRE_BITS(wire, finding->impact);
    pass_sketch(wire, &finding->sketch);
    fs_wire_expect(wire, finding->form <= FS_FREEZE && finding->series < series_count &&
                             finding->step > 0 &&
                             (finding->form != FS_LEFT_PARTNER || finding->partner < series_count));
}

static void pass_series(FsWire *wire, FsSeriesRecord *series)
{
    fs_wire_text(wire, &series->metric);
    fs_wire_text(wire, &series->unit);
    FS_WIRE(wire, series->is_counter);
    FS_WIRE(wire, series->is_sparse);
    FS_WIRE(wire, series->step);
    FS_WIRE(wire, series->cells);
    FS_WIRE_BITS(wire, series->mean_score);
    FS_WIRE_BITS(wire, series->low);
    FS_WIRE_BITS(wire, series->high);
    FS_WIRE_BITS(wire, series->origin);
    fs_wire_expect(wire, series->step > 0);
}

FsNodeRecord *fs_pass_record(FsWire *wire, FsNodeRecord *record)
{
    if (!wire->out) {
        record = g_new0(FsNodeRecord, 1);
        record->findings = g_array_new(false, false, sizeof(FsFinding));
    }
    fs_wire_text(wire, &record->name);
    fs_wire_text(wire, &record->datacenter);
    fs_wire_text(wire, &record->cluster);
    FS_WIRE(wire, record->step);
    FS_WIRE(wire, record->first);
    FS_WIRE(wire, record->last);
    FS_WIRE(wire, record->unusual_gap);
    fs_pass_buckets(wire, &record->buckets);
    pass_sketch(wire, &record->last_sketch);
    size_t count = fs_wire_count(wire, record->series_count);
    if (!wire->out)
        record->series = g_new0(FsSeriesRecord, record->series_count = count);
    for (size_t i = 0; i < count; i++)
        pass_series(wire, &record->series[i]);
    fs_wire_expect(wire, record->step > 0 && count > 0);
    return record;
}

void fs_pass_findings(FsWire *wire, FsNodeRecord *record)
{
    FsFinding *findings = fs_wire_items(wire, record->findings);
    for (size_t i = 0; i < record->findings->len; i++)
        pass_finding(wire, &findings[i], record->series_count);
}

void fs_pass_node(FsWire *wire, FsStoredNode *node)
{
    node->record = fs_pass_record(wire, node->record);
    fs_pass_findings(wire, node->record);
    FS_WIRE(wire, node->span);
    FS_WIRE(wire, node->settled);
    if (!wire->out)
        node->moves = g_new0(FsMoves, node->record->series_count);
    for (size_t i = 0; i < node->record->series_count; i++) {
        FS_WIRE(wire, node->moves[i].rises);
        FS_WIRE(wire, node->moves[i].resets);
        FS_WIRE(wire, node->moves[i].dips);
    }
    FsChunk *chunks = fs_wire_items(wire, node->chunks);
    for (size_t i = 0; i < node->chunks->len; i++) {
        FS_WIRE(wire, chunks[i].number);
        FS_WIRE(wire, chunks[i].samples);
        FS_WIRE(wire, chunks[i].has_checkpoint);
    }
    fs_wire_expect(wire, node->span > 0 && node->chunks->len > 0);
}

void fs_pass_incident(FsWire *wire, FsStoredIncident *stored, const GPtrArray *records)
{
    FsIncident *incident = &stored->incident;
    FS_WIRE(wire, stored->id);
    FS_WIRE(wire, stored->node);
    FS_WIRE(wire, incident->start);
    FS_WIRE(wire, incident->end);
    FS_WIRE(wire, incident->pattern);
    FS_WIRE_BITS(wire, incident->score);
    FS_WIRE(wire, incident->critical);
    FS_WIRE(wire, incident->event);
    FS_WIRE(wire, incident->event_nodes);
    size_t count = fs_wire_count(wire, wire->out ? incident->findings->len : 0);
    if (!wire->out)
        incident->findings = g_ptr_array_new_full((guint)count, g_free);
    if (!fs_wire_expect(wire,
                        stored->node < records->len && count > 0 && incident->pattern <= FS_SILENT))
        return;
    incident->node = records->pdata[stored->node];
    for (size_t i = 0; i < count; i++) {
        if (!wire->out)
            g_ptr_array_add(incident->findings, g_new0(FsFinding, 1));
        pass_finding(wire, incident->findings->pdata[i], incident->node->series_count);
    }
}
