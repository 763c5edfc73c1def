#include "input/column_names.h"

#include <glib.h>
#include <string.h>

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

FsCell fs_name_unit(FsCell name)
{
    const char *last = name.text + name.length - 1, *open = NULL;
    if (name.length > 2 && (*last == ']' || *last == ')'))
        open = memrchr(name.text, *last == ']' ? '[' : '(', name.length);
    if (!open || open == name.text)
        return (FsCell){name.text + name.length, 0};
    return fs_cell_trim((FsCell){open + 1, (size_t)(last - open - 1)});
}

FsNameMeaning fs_name_meaning(FsCell name)
{
    FsCell unit = fs_name_unit(name);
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
        const char *found = strstr(usual_names[kind], word);
        /* With a unit, "server [ms]" is a measurement. */
        if (found && (unit.length == 0 || kind == FS_NAME_TIME || kind == FS_NAME_VALUE))
            return (FsNameMeaning){kind, (int)(found - usual_names[kind])};
    }
    return (FsNameMeaning){0};
}
