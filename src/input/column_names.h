/* What a column's name says about it. */
#pragma once

#include "input/cells.h"

typedef enum {
    FS_NAME_OTHER,
    FS_NAME_TIME,
    FS_NAME_NODE,
    FS_NAME_DATACENTER,
    FS_NAME_CLUSTER,
    FS_NAME_METRIC,
    FS_NAME_VALUE,
    FS_NAME_UNIT,
    FS_NAME_LABEL,           /* device */
    FS_NAME_LABEL_OR_METRIC, /* cpu: a processor's number, or its load */
    FS_NAME_REMARK,          /* status: says something of a row, and seldom names a series */
    FS_NAME_KINDS,
} FsNameKind;

typedef struct {
    FsNameKind kind;
    int rank; /* among names of the kind, the lowest is the most usual */
} FsNameMeaning;

FsNameMeaning fs_name_meaning(FsCell name);

/* What stands in a trailing [..] or (..); empty if nothing does. */
FsCell fs_name_unit(FsCell name);
