/* The bounds of FsDetectorOptions.window for fs_clouddet_detector. */
#pragma once

#include "detect/detector.h"

enum {
    FS_CLOUDDET_LEAST_WINDOW = 5,
    FS_CLOUDDET_DEFAULT_WINDOW = 50,
    FS_CLOUDDET_MOST_WINDOW = 2000,
};
