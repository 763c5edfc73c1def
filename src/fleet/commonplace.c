#include "fleet/commonplace.h"

#include <math.h>

/* Classes are half an octave wide. */
enum { LENGTHS = 24, SIZES = 24, SMALLER = 3, LEAST_COMPANY = 40, COMPANY_PER_DAY = 4 };

#define SMALLEST_SIZE (1. / 64)

typedef struct {
    int length, size;
} Class;

static int half_octaves(double value, int classes)
{
    return (int)fmin(2 * log2(fmax(value, 1)), classes - 1);
}

static Class class_of(const FsFinding *finding)
{
    return (Class){half_octaves(finding->cells_away, LENGTHS),
                   half_octaves(finding->size / SMALLEST_SIZE, SIZES)};
}

void fs_mark_commonplace(const FsCensus *fleet, FsNodeRecord *const *nodes, size_t count)
{
    size_t counts[LENGTHS + 1][SIZES + 1] = {0};
    g_autoptr(GHashTable) moments = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < nodes[i]->findings->len; j++) {
            const FsFinding *finding = fs_record_finding(nodes[i], j);
            if (finding->form != FS_EXCURSION)
                continue;
            /* What hits many nodes at once happened once. */
            Class class = class_of(finding);
            size_t moment = (size_t)(finding->start / (4 * finding->step));
            counts[class.length][class.size] += g_hash_table_add(
                moments, GSIZE_TO_POINTER((moment * LENGTHS + class.length) * SIZES + class.size));
        }
    }
    /* From here on, each counts those of its class or above in both ways. */
    for (int length = LENGTHS - 1; length >= 0; length--)
        for (int size = SIZES - 1; size >= 0; size--)
            counts[length][size] +=
                counts[length + 1][size] + counts[length][size + 1] - counts[length + 1][size + 1];

    int64_t span = 0;
    for (size_t i = 0; i < fleet->lives->len; i++)
        span = MAX(span, fs_census_life(fleet, i)->last - fs_census_life(fleet, i)->first);
    size_t crowd = (size_t)MAX(COMPANY_PER_DAY * span / FS_DAY, LEAST_COMPANY);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < nodes[i]->findings->len; j++) {
            FsFinding *finding = fs_record_finding(nodes[i], j);
            Class class = class_of(finding);
            finding->commonplace = finding->form == FS_EXCURSION &&
                                   counts[class.length][MAX(class.size - SMALLER, 0)] >= crowd;
        }
    }
}
