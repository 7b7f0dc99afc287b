/* The limit that both kinds of environment map share. */
#pragma once

#include "base/report.h"
#include "import/limits.h"

static inline bool map_check_size(const char *path, long long width, long long height, Report *report) {
    if (width < 1 || height < 1 || width > FLUENCE_MAX_IMAGE_SIDE || height > FLUENCE_MAX_IMAGE_SIDE)
        return report_fail(report, "%s: the map is %lldx%lld, and each side must be from 1 to %d", path, width, height,
                           FLUENCE_MAX_IMAGE_SIDE);
    return (uint64_t)(width * height) <= MAX_MAP_TEXELS ||
           report_fail(report, "%s: the map is %lldx%lld, which is past the limit of %lld texels", path, width, height,
                       (long long)MAX_MAP_TEXELS);
}
