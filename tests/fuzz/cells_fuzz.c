/* One cell, as a time, a number, a unit and a column's name. */
#include <math.h>

#include "fuzz.h"
#include "input/measure.h"
#include "input/number_column.h"
#include "input/time_text.h"
#include "input/zone_names.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GTimeZone *berlin;
    if (!berlin)
        berlin = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");
    FsCell cell = fs_cell_trim((FsCell){(const char *)data, size});
    g_autofree char *text = text_of((const uint8_t *)cell.text, cell.length);

    FsStamp stamp;
    FsTime time, again;
    char written[FS_TIME_TEXT_SIZE];
    fs_stamp_read(cell.text, cell.length, &stamp);
    if (fs_time_parse(text, berlin, &time, NULL) &&
        fs_time_parse(fs_time_format(fs_time_seconds(time), written), berlin, &again, NULL))
        g_assert_cmpint(fs_time_seconds(time), ==, fs_time_seconds(again));

    double value;
    char mark, *end;
    FsCellKind kind = fs_cell_number(cell, &value, &mark);
    double reference = g_ascii_strtod(text, &end);
    if (kind == FS_CELL_INTEGER || kind == FS_CELL_DECIMAL || kind == FS_CELL_MEASURED)
        g_assert_true(isfinite(value) && (end != text + cell.length || value == reference));

    FsMeasure measure;
    if (fs_measure_read(cell, &measure) || fs_measure_of_name(cell, &measure))
        g_assert_true(measure.times > 0 && g_utf8_validate(measure.base, -1, NULL));
    g_autoptr(GTimeZone) zone = fs_zone_of_column(text, berlin);
    g_assert_nonnull(zone);
    return 0;
}
