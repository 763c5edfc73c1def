/* Reads an answer of Prometheus' query API, without building a tree of it. */
#pragma once

#include "prometheus/namer.h"

typedef struct {
    /* Takes the arrays, which hold the finite samples. */
    bool (*series)(FsLabel *labels, size_t label_count, FsTime *times, double *values, size_t count,
                   void *context, GError **error);
    void (*remark)(const char *text, void *context); /* a warning or an info */
    void *context;
} FsMatrixReader;

/* `items` gets the number of texts if the data is a list of those, as a list of labels is. */
bool fs_matrix_read(const char *json, size_t size, FsMatrixReader reader, size_t *items,
                    GError **error);
