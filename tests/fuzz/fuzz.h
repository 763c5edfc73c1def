/* What a libFuzzer target defines, and what several need. */
#pragma once

#include <glib.h>
#include <stdint.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Up to the first NUL. Release it with g_free. */
static inline char *text_of(const uint8_t *data, size_t size)
{
    return g_strndup(size ? (const char *)data : "", size);
}
