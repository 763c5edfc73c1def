#include "input/series_units.h"

#include <math.h>

#include "input/column_names.h"

FsCell fs_series_unit_stated(const char *name, const char *unit_cell)
{
    if (*unit_cell)
        return (FsCell){unit_cell, strlen(unit_cell)};
    size_t length = strcspn(name, "{");
    FsCell unit = fs_name_unit((FsCell){name, length});
    const char *ending = memrchr(name, '_', length);
    if (unit.length > 0 || !ending || name + length - ending < 3) /* disk_b is a disk */
        return unit;
    return (FsCell){ending + 1, (size_t)(name + length - ending - 1)};
}

static const char *learn(FsSeriesUnit *unit, FsCell stated, FsCell spelling)
{
    FsMeasure measure;
    if (!fs_measure_read(spelling, &measure))
        return "is not a number; correct it, or leave the cell empty";
    if (!fs_series_unit_is_known(unit)) {
        unit->is_stated = fs_measure_of_name(stated, &unit->target) &&
                          g_str_equal(unit->target.base, measure.base);
        if (!unit->is_stated) {
            unit->target = measure;
            unit->target.times = unit->target.over = 1;
        }
    } else if (!g_str_equal(measure.base, unit->last.base)) {
        return "is in another kind of unit than the cells above it; correct it, or give "
               "--ignore-column";
    }
    unit->last = measure;
    unit->length = spelling.length <= sizeof unit->spelling ? (uint8_t)spelling.length : 0;
    memcpy(unit->spelling, spelling.text, unit->length);
    return NULL;
}

const char *fs_series_unit_convert(FsSeriesUnit *unit, FsCell stated, FsCell cell, double *value)
{
    FsCell number, spelling = fs_measure_cut(fs_cell_trim_wide(cell), &number);
    if (spelling.length == 0 || (spelling.length == 1 && strchr(".,", *spelling.text))) {
        unit->has_bare |= *value != 0;
    } else {
        bool is_same = spelling.length == unit->length &&
                       memcmp(spelling.text, unit->spelling, spelling.length) == 0;
        const char *fault = is_same ? NULL : learn(unit, stated, spelling);
        if (fault)
            return fault;
        double times = unit->last.times * unit->target.over,
               over = unit->last.over * unit->target.times;
        *value = times >= over ? *value * (times / over) : *value / (over / times);
        unit->has_scaled |= times != over;
        if (isinf(*value))
            return "is too large; correct it, or leave the cell empty";
    }
    /* Beside 1.2 K, 999 is plain enough. Beside 12 ms, it could be in ms or in s. */
    return unit->has_bare && !unit->is_stated && *unit->last.base
               ? "and the cells above it do not all have a unit; give one to all, or end the "
                 "name with it, as in \"latency [ms]\""
               : NULL;
}
