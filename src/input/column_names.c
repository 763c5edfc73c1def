#include "input/column_names.h"

#include <glib.h>
#include <string.h>

#include "input/measure.h"

enum { LONGEST_NAME = 20 };

/* In lower case and without punctuation, each between spaces. */
static const char *const usual_names[FS_NAME_KINDS] = {
    [FS_NAME_TIME] = " timestamp time datetime ts date epoch unixtime unixtimestamp timestamps "
                     "timestamputc timeutc utctime datetimeutc timestampms timems "
                     "timestampus timestampns epochms epochseconds epochtime sampletime eventtime "
                     "timeofday ds t ",
    [FS_NAME_NODE] = " node nodename nodeid host hostname hostid instance instanceid instancename "
                     "server servername serverid vm vmname vmid machine machinename machineid "
                     "computer computername ",
    [FS_NAME_DATACENTER] = " datacenter datacentre dc ",
    [FS_NAME_CLUSTER] = " cluster clustername clusterid ",
    [FS_NAME_METRIC] = " metric metricname metricid kpi kpiid variable measurement measure series "
                       "name ",
    [FS_NAME_VALUE] = " value metricvalue val ",
    [FS_NAME_UNIT] = " unit units ",
    [FS_NAME_LABEL] = " device devicename dev interface iface ifname nic mount mountpoint "
                      "filesystem partition ",
    [FS_NAME_LABEL_OR_METRIC] = " cpu cpuid core coreid gpu gpuid disk diskid drive volume port "
                                "socket queue container pod process pid sensor shard id index ",
    [FS_NAME_REMARK] = " remark remarks comment comments note notes annotation description message "
                       "status state severity quality flag ",
};

FsCell fs_name_bracket(FsCell name)
{
    const char *last = name.text + name.length - 1, *open = NULL;
    if (name.length > 2 && (*last == ']' || *last == ')'))
        open = memrchr(name.text, *last == ']' ? '[' : '(', name.length);
    if (!open || open == name.text)
        return (FsCell){name.text + name.length, 0};
    return fs_cell_trim((FsCell){open + 1, (size_t)(last - open - 1)});
}

FsCell fs_name_unit(FsCell name)
{
    FsCell unit = fs_name_bracket(name);
    if (unit.length == 0)
        return unit;
    /* Instances, and no units: load (1 minute), disk.dev.read[sda] */
    size_t before = (size_t)(unit.text - name.text);
    bool is_instance =
        (g_ascii_isdigit(*unit.text) && memchr(unit.text, ' ', unit.length)) ||
        (unit.text[-1] == '[' && memchr(name.text, '.', before) && !memchr(name.text, ' ', before));
    FsMeasure measure;
    return is_instance && !fs_measure_of_name(unit, &measure) ? (FsCell){name.text + name.length, 0}
                                                              : unit;
}

void fs_label_append(GString *out, const char *name, const char *value)
{
    g_string_append(g_string_append(out, name), "=\"");
    for (const char *at = value; *at; at++) {
        if (*at == '"' || *at == '\\')
            g_string_append_c(out, '\\');
        g_string_append_c(out, *at);
    }
    g_string_append_c(out, '"');
}

bool fs_name_is(FsCell name, const char *typed)
{
    FsCell wanted = fs_cell_trim((FsCell){typed, strlen(typed)});
    return name.length == wanted.length &&
           g_ascii_strncasecmp(name.text, wanted.text, name.length) == 0;
}

static FsNameKind chosen_kind(FsCell name, const FsOverrides *overrides)
{
    static const FsNameKind kinds[FS_COLUMN_OPTIONS] = {
        FS_NAME_TIME,   FS_NAME_NODE,  FS_NAME_DATACENTER, FS_NAME_CLUSTER,
        FS_NAME_METRIC, FS_NAME_VALUE, FS_NAME_LABEL,      FS_NAME_IGNORED};
    for (FsColumnOption option = 0; option < FS_COLUMN_OPTIONS; option++)
        for (char **typed = overrides->columns[option]; typed && *typed; typed++)
            if (fs_name_is(name, *typed))
                return kinds[option];
    return FS_NAME_OTHER;
}

FsNameMeaning fs_name_meaning(FsCell name, const FsOverrides *overrides)
{
    name = fs_cell_trim_wide(name);
    FsNameKind chosen = chosen_kind(name, overrides);
    if (chosen != FS_NAME_OTHER)
        return (FsNameMeaning){chosen, FS_RANK_CHOSEN};
    if (name.length > 5 && g_ascii_strncasecmp(name.text, "(PDH-", 5) == 0)
        return (FsNameMeaning){FS_NAME_TIME, FS_RANK_CERTAIN};
    FsCell unit = fs_name_bracket(name);
    char word[LONGEST_NAME + 3] = " ";
    size_t length = 1;
    for (const char *at = name.text; at < unit.text; at++) {
        if (*at && strchr(" \t_-.@#/[(", *at))
            continue;
        if (length > LONGEST_NAME || !g_ascii_isalpha(*at))
            return (FsNameMeaning){0};
        word[length++] = g_ascii_tolower(*at);
    }
    word[length] = ' ';
    for (FsNameKind kind = FS_NAME_TIME; kind < FS_NAME_KINDS; kind++) {
        const char *found = usual_names[kind] ? strstr(usual_names[kind], word) : NULL;
        /* With a unit, "server [ms]" is a measurement. */
        if (found && (unit.length == 0 || kind == FS_NAME_TIME || kind == FS_NAME_VALUE))
            return (FsNameMeaning){kind, (int)(found - usual_names[kind])};
    }
    return (FsNameMeaning){0};
}
