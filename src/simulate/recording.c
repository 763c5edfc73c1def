#include "simulate/recording.h"

#include "base/number.h"
#include "base/time.h"

enum { PIECE = 1 << 16, DIGITS = 4 };

static void append_number(GString *out, double value)
{
    char text[FS_NUMBER_TEXT_SIZE];
    g_string_append_len(g_string_append_c(out, ','), text,
                        fs_number_write(text, value, DIGITS) - text);
}

bool fs_recording_write(FsSimulatedHosts *simulated, int64_t start, int64_t duration, int64_t step,
                        FsSimSink sink, GError **error)
{
    g_autoptr(GString) out = g_string_new("timestamp,node");
    for (int i = 0; i < FS_MEASURES; i++)
        g_string_append_printf(out, ",%s", fs_measure_kinds[i].name);
    g_string_append(out, ",cpu_limit,mem_limit,latency_ms\n");
    const FsApplication *application = simulated->application;
    FsReading before[FS_MOST_PARTS] = {0};
    while (application->time + step <= duration) {
        double latency = fs_simulated_hosts_run(simulated, step), rates[FS_MEASURES];
        char time[FS_TIME_TEXT_SIZE];
        fs_time_format(start + application->time, time);
        for (size_t part = 0; part < application->count; part++) {
            const char *name = application->parts[part].name;
            FsReading now;
            if (!simulated->hosts.to->measure(&simulated->hosts, name, &now, error))
                return false;
            fs_reading_rates(&before[part], &now, (double)step, rates);
            before[part] = now;
            g_string_append(g_string_append_c(g_string_append(out, time), ','), name);
            for (int i = 0; i < FS_MEASURES; i++)
                append_number(out, rates[i]);
            for (int i = 0; i < FS_RESOURCES; i++)
                append_number(out, now.limit[i]);
            if (part == 0)
                append_number(out, latency);
            g_string_append(out, part == 0 ? "\n" : ",\n");
        }
        if (out->len < PIECE)
            continue;
        if (!sink.write(out->str, out->len, sink.context, error))
            return false;
        g_string_truncate(out, 0);
    }
    return sink.write(out->str, out->len, sink.context, error);
}

bool fs_recording_truth(const FsApplication *application, int64_t start, FsSimSink sink,
                        GError **error)
{
    g_autoptr(GString) out = g_string_new("node,metric,kind,start,end\n");
    for (size_t i = 0; i < application->faults->len; i++) {
        FsAppFault fault = g_array_index(application->faults, FsAppFault, i);
        char from[FS_TIME_TEXT_SIZE], to[FS_TIME_TEXT_SIZE];
        g_string_append_printf(
            out, "%s,%s,%s,%s,%s\n", application->parts[fault.part].name,
            fs_measure_kinds[fault.kind == FS_LEAK ? FS_MEMORY_USED : FS_CPU_USED].name,
            fs_fault_kind_name(fault.kind), fs_time_format(start + fault.start, from),
            fs_time_format(start + fault.end, to));
    }
    return sink.write(out->str, out->len, sink.context, error);
}
