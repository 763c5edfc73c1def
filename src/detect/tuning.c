#include "detect/tuning.h"

#define VALUE(name, value) value,

const FsTuning fs_default_tuning = {FS_TUNING(VALUE)};
