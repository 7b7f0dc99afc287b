/* Logarithms and powers from sums, products and quotients alone. Those round alike on every processor, where libraries'
 * functions do not, so a GPU and a CPU develop a film to the same levels. Each is good to a few parts in ten million.
 */
#pragma once

#include "kernel/compat.h"

/* `x` is not negative. Of 0 this is -127. */
KERNEL float exact_log2(float x) {
    const uint32_t root_half = 0x3f3504f3u;
    int32_t exponent = (int32_t)(float_to_bits(x) - root_half) >> 23;
    float mantissa = bits_to_float(float_to_bits(x) - ((uint32_t)exponent << 23));
    /* The series of 2 atanh(s) / ln 2. */
    float s = (mantissa - 1.0f) / (mantissa + 1.0f), s2 = s * s;
    return (float)exponent + s * (2.88539008f + s2 * (0.961796694f + s2 * (0.577078016f + s2 * 0.412198583f)));
}

/* `x` is below 127. */
KERNEL float exact_exp2(float x) {
    x = float_max(x, -125.0f);
    int32_t whole = (int32_t)(x + 128.5f) - 128;
    float t = (x - (float)whole) * 0.693147181f;
    float series =
        1.0f + t * (1.0f + t * (0.5f + t * (1.0f / 6 + t * (1.0f / 24 + t * (1.0f / 120 + t * (1.0f / 720))))));
    return series * bits_to_float((uint32_t)(whole + 127) << 23);
}

KERNEL float exact_power(float base, float exponent) {
    return exact_exp2(exponent * exact_log2(base));
}
