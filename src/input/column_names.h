/* What a column's name says about it. */
#pragma once

#include "input/cells.h"
#include "input/overrides.h"

typedef enum {
    FS_NAME_OTHER,
    FS_NAME_TIME,
    FS_NAME_NODE,
    FS_NAME_DATACENTER,
    FS_NAME_CLUSTER,
    FS_NAME_METRIC,
    FS_NAME_FAMILY, /* starts the name of each metric in its row */
    FS_NAME_VALUE,
    FS_NAME_UNIT,
    FS_NAME_LABEL,           /* device */
    FS_NAME_LABEL_OR_METRIC, /* cpu: a processor's number, or its load */
    FS_NAME_REMARK,          /* status: says something of a row, and seldom names a series */
    FS_NAME_IGNORED,
    FS_NAME_KINDS,
} FsNameKind;

/* An option says so, or the tool that wrote the file. The cells then have no say. */
enum { FS_RANK_CHOSEN = -2, FS_RANK_CERTAIN = -1 };

typedef struct {
    FsNameKind kind;
    int rank; /* among names of the kind, the lowest is the most usual */
} FsNameMeaning;

FsNameMeaning fs_name_meaning(FsCell name, const FsOverrides *overrides);

/* Whether a name that the user typed stands for the column. */
bool fs_name_is(FsCell name, const char *typed);

/* What stands in a trailing [..] or (..); empty if nothing does. */
FsCell fs_name_bracket(FsCell name);

/* The same, unless it names an instance. */
FsCell fs_name_unit(FsCell name);

/* Appends name="value", as labels are spelt in a metric's name. */
void fs_label_append(GString *out, const char *name, const char *value);
