/* Finds the node in a series' name, as a chart's legend or a performance log spells it. */
#pragma once

#include "input/gathering.h"
#include "input/reading.h"

/* One file's. In each result the node is "" if the name holds none, and so are the places. */
typedef struct {
    FsReading *reading;
    const char *file;
    uint64_t order;
    const char *title;    /* the metric of a series that names only its node */
    bool is_panel;        /* the file is named as Grafana names a panel's export */
    GStringChunk *texts;  /* keeps the results */
    bool names_resources; /* CloudWatch writes what is measured before the metric */
} FsLegends;

/* `stem` is the file's name less its extensions. `file` outlives the result. */
FsLegends fs_legends_new(FsReading *reading, const char *file, const char *stem, uint64_t order,
                         GStringChunk *texts);

/* Text with {node}, {metric}, {cluster}, {datacenter} and *. */
GRegex *fs_legend_pattern(const char *text, GError **error);

/* By what the name alone shows. */
FsSeriesName fs_legend_read(const FsLegends *legends, const char *name);

typedef struct {
    const char *name, *value;
} FsLegendLabel;

/* As for a series from a Prometheus server. Reorders and empties the labels. */
FsSeriesName fs_legend_of_labels(const FsLegends *legends, const char *metric, GArray *labels);

/* Trims the text, makes control characters spaces, and keeps it. */
const char *fs_legends_keep(const FsLegends *legends, const char *text, size_t length);

/* Whether the first word names a machine beyond doubt: i-0123abcd, or web:9100. */
bool fs_names_machine(const char *word);
