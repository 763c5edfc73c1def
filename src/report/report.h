/* What `scan` prints. Write errors are left on the stream, for the caller to find. */
#pragma once

#include "pipeline/scan.h"
#include "report/json_writer.h"

typedef struct {
    const FsRanking *ranking;
    const char *detector;
    float threshold;
    size_t top; /* the most incidents and nodes to list */

    size_t series, sparse_series;
    FsInputTotals totals;
    int64_t step;     /* that of most series */
    int64_t from, to; /* the starts of the first and last reported cell; `to` is less if none is */
    int64_t history;  /* seconds of data before `from` */
    size_t critical;
    GArray *skipped;  /* of FsSkipped */
    GPtrArray *notes; /* sentences on what was left out or is not to be trusted yet */
    GStringChunk *texts;
} FsReport;

FsReport fs_report_new(const FsRanking *ranking, FsInput *input, const FsScanOptions *options,
                       size_t top);
void fs_report_clear(FsReport *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsReport, fs_report_clear)

/* Appends a new sentence for each kind of thing that reading left out. */
void fs_input_notes(FsInput *input, GPtrArray *notes);

/* The fields that judge an incident, into an object that is open. */
void fs_json_verdict(yajl_gen json, const FsIncident *incident);

static inline const FsIncident *fs_report_incident(const FsReport *report, size_t index)
{
    return &g_array_index(report->ranking->incidents, FsIncident, index);
}

static inline const char *fs_severity_name(const FsIncident *incident)
{
    return incident->critical ? "critical" : "warning";
}

typedef struct {
    bool colour;
    size_t width; /* of the terminal; 0 for no limit */
} FsTerminal;

void fs_report_table(const FsReport *report, FsTerminal terminal, FILE *out);
void fs_report_json(const FsReport *report, FILE *out);
void fs_report_csv(const FsReport *report, FILE *out);
