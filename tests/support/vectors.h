#pragma once

#include "kernel/vec.h"
#include "support/test.h"

#define assert_vec3_near(found, expected, tolerance)                                                                   \
    do {                                                                                                               \
        Vec3 found_vector = (found), expected_vector = (expected);                                                     \
        assert_near(found_vector.x, expected_vector.x, tolerance);                                                     \
        assert_near(found_vector.y, expected_vector.y, tolerance);                                                     \
        assert_near(found_vector.z, expected_vector.z, tolerance);                                                     \
    } while (0)
