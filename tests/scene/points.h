#pragma once

#include "scene/transform.h"
#include "support/test.h"

#define assert_point(found, ...) assert_near(point_length(point_sub(found, (Point){__VA_ARGS__})), 0, 1e-6)
