/* Linear Rec. 709 light to the values, from 0 to 1, that an 8-bit file or a display holds. */
#pragma once

#include "kernel/exact_power.h"
#include "kernel/vec.h"

/* In the order of the public fluence_view_transform. */
enum {
    VIEW_AGX_PUNCHY,
    VIEW_AGX,
    VIEW_ACES,
    VIEW_ACES_HILL,
    VIEW_NEUTRAL,
    VIEW_SRGB,
    VIEW_NONE
};

/* Every curve has reached white by here, and its square is still finite. */
#define VIEW_BRIGHTEST 1e9f

KERNEL Vec3 view_matrix(Vec3 color, Vec3 red_row, Vec3 green_row, Vec3 blue_row) {
    return vec3(vec3_sum(vec3_mul(red_row, color)), vec3_sum(vec3_mul(green_row, color)),
                vec3_sum(vec3_mul(blue_row, color)));
}

/* NaN becomes 0. */
KERNEL Vec3 view_clamp(Vec3 color, float high) {
    return vec3_min(vec3_max(color, vec3_all(0.0f)), vec3_all(high));
}

KERNEL Vec3 view_power(Vec3 color, float exponent) {
    return vec3(exact_power(color.x, exponent), exact_power(color.y, exponent), exact_power(color.z, exponent));
}

/* IEC 61966-2-1. */
KERNEL float view_srgb_curve(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * exact_power(linear, 1.0f / 2.4f) - 0.055f;
}

KERNEL float srgb_to_linear(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : powf((encoded + 0.055f) / 1.055f, 2.4f);
}

KERNEL Vec3 view_srgb(Vec3 color) {
    Vec3 linear = view_clamp(color, 1.0f);
    return vec3(view_srgb_curve(linear.x), view_srgb_curve(linear.y), view_srgb_curve(linear.z));
}

/* 16.5 stops around middle grey, through a polynomial fit of AgX's sigmoid. */
KERNEL float view_agx_curve(float linear) {
    const float lowest_stop = -12.47393f, highest_stop = 4.026069f;
    float x = saturate((exact_log2(float_max(linear, 1e-10f)) - lowest_stop) / (highest_stop - lowest_stop));
    return (((((15.5f * x - 40.14f) * x + 31.96f) * x - 6.868f) * x + 0.4298f) * x + 0.1191f) * x - 0.00232f;
}

/* More contrast and saturation. */
KERNEL Vec3 view_agx_punchy_look(Vec3 encoded) {
    Vec3 color = view_clamp(encoded, 1.0f);
    return vec3_mix(vec3_all(luminance(color)), view_power(color, 1.35f), 1.4f);
}

/* Sobotka's AgX, in the minimal form of Wrensch 2023. */
KERNEL Vec3 view_agx(Vec3 color, bool punchy) {
    Vec3 inset = view_matrix(color, vec3(0.84247906f, 0.07843360f, 0.07922375f),
                             vec3(0.04232824f, 0.87846864f, 0.07916613f), vec3(0.04237565f, 0.07843360f, 0.87914297f));
    Vec3 encoded = vec3(view_agx_curve(inset.x), view_agx_curve(inset.y), view_agx_curve(inset.z));
    if (punchy)
        encoded = view_agx_punchy_look(encoded);
    Vec3 outset =
        view_matrix(encoded, vec3(1.19687901f, -0.09802088f, -0.09902974f),
                    vec3(-0.05289685f, 1.15190313f, -0.09896118f), vec3(-0.05297164f, -0.09804345f, 1.15107367f));
    return view_power(view_clamp(outset, 1.0f), 2.2f);
}

/* Narkowicz's 2016 fit of the ACES curve, on each channel alone and with no input scale. */
KERNEL float view_aces_curve(float x) {
    return x * (2.51f * x + 0.03f) / (x * (2.43f * x + 0.59f) + 0.14f);
}

KERNEL Vec3 view_aces(Vec3 color) {
    return vec3(view_aces_curve(color.x), view_aces_curve(color.y), view_aces_curve(color.z));
}

KERNEL float view_aces_hill_curve(float x) {
    return (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.4329510f) + 0.238081f);
}

/* Hill's fit of the ACES rendering and output transforms, brightened by 1 / 0.6 as glTF viewers have it. */
KERNEL Vec3 view_aces_hill(Vec3 color) {
    Vec3 wide = view_matrix(vec3_scale(color, 1.0f / 0.6f), vec3(0.59719f, 0.35458f, 0.04823f),
                            vec3(0.07600f, 0.90834f, 0.01566f), vec3(0.02840f, 0.13383f, 0.83777f));
    Vec3 fitted = vec3(view_aces_hill_curve(wide.x), view_aces_hill_curve(wide.y), view_aces_hill_curve(wide.z));
    return view_matrix(fitted, vec3(1.60475f, -0.53108f, -0.07367f), vec3(-0.10208f, 1.10813f, -0.00605f),
                       vec3(-0.00327f, -0.07276f, 1.07602f));
}

/* Khronos PBR Neutral: takes off a dielectric's 4 % reflection, and leaves the rest alone up to the shoulder. */
KERNEL Vec3 view_neutral(Vec3 color) {
    const float reflection = 0.04f, shoulder = 0.76f, desaturation = 0.15f;
    float lowest = float_min(float_min(color.x, color.y), color.z);
    float toe = lowest < 2.0f * reflection ? lowest - square(lowest) / (4.0f * reflection) : reflection;
    Vec3 shifted = vec3_sub(color, vec3_all(toe));
    float peak = vec3_largest(shifted);
    if (peak <= shoulder)
        return shifted;
    float new_peak = 1.0f - square(1.0f - shoulder) / (peak + 1.0f - 2.0f * shoulder);
    float hue_kept = 1.0f / (desaturation * (peak - new_peak) + 1.0f);
    return vec3_mix(vec3_all(new_peak), vec3_scale(shifted, new_peak / peak), hue_kept);
}

/* `light` has been multiplied by the exposure. */
KERNEL Vec3 view_transform_apply(uint32_t transform, Vec3 light) {
    Vec3 color = view_clamp(light, VIEW_BRIGHTEST);
    switch (transform) {
    case VIEW_AGX_PUNCHY:
    case VIEW_AGX:
        return view_srgb(view_agx(color, transform == VIEW_AGX_PUNCHY));
    case VIEW_ACES:
        return view_srgb(view_aces(color));
    case VIEW_ACES_HILL:
        return view_srgb(view_aces_hill(color));
    case VIEW_NEUTRAL:
        return view_srgb(view_neutral(color));
    case VIEW_SRGB:
        return view_srgb(color);
    default:
        return view_clamp(color, 1.0f);
    }
}

/* The nearest 8-bit level. */
KERNEL uint32_t view_quantize(float value) {
    return (uint32_t)(int32_t)rintf(255.0f * value);
}
