/* What an input holds and how it was understood, without scoring it. */
#pragma once

#include <stdio.h>

#include "input/input.h"

typedef struct {
    uint64_t nodes, series, samples;
    GArray *listed; /* the first series */
    GArray *shapes; /* of FsSkipped, in source order: see fs_input_shapes */
    GStringChunk *texts;
} FsInspection;

/* Loads every node, and lists `top` series. Clear it even if this fails. */
bool fs_inspect(FsInspection *inspection, FsInput *input, size_t top, GError **error);
void fs_inspection_clear(FsInspection *inspection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsInspection, fs_inspection_clear)

void fs_inspection_table(const FsInspection *inspection, FILE *out);
void fs_inspection_json(const FsInspection *inspection, FILE *out);
