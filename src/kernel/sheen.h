/* KHR_materials_sheen: fibres that stand up from the surface. The distribution and the fit of its masking are those of
 * Conty Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF". */
#pragma once

#include "kernel/albedo.h"
#include "kernel/lobe.h"

/* The fit holds no lower. It is a row of the albedo table. */
#define SHEEN_LEAST_ROUGHNESS (3.0f / (ALBEDO_ROUGHNESSES - 1))

typedef struct Sheen {
    Vec3 color;
    float alpha;
    float view_lambda;
    float white_albedo;
} Sheen;

KERNEL float sheen_log_lambda(float cosine, float alpha) {
    float t = square(1.0f - alpha);
    float power = powf(cosine, float_mix(0.19823f, 0.16801f, t));
    return float_mix(21.5473f, 25.3245f, t) / (1.0f + float_mix(3.82987f, 3.32435f, t) * power) +
           float_mix(-1.97760f, -1.27393f, t) * cosine + float_mix(-4.32054f, -4.85967f, t);
}

KERNEL float sheen_lambda(float cosine, float alpha) {
    float fit = sheen_log_lambda(float_min(cosine, saturate(1.0f - cosine)), alpha);
    return expf(cosine < 0.5f ? fit : 2.0f * sheen_log_lambda(0.5f, alpha) - fit);
}

KERNEL Sheen sheen_none(void) {
    Sheen sheen = {vec3_all(0.0f), 1.0f, 0.0f, 0.0f};
    return sheen;
}

/* Without its albedo, which is integrated from this. */
KERNEL Sheen sheen_fibres(Vec3 color, float roughness, Vec3 wo) {
    float alpha = square(float_max(roughness, SHEEN_LEAST_ROUGHNESS));
    Sheen sheen = {color, alpha, sheen_lambda(wo.z, alpha), 0.0f};
    return sheen;
}

KERNEL Sheen sheen_create(Vec3 color, float roughness, const AlbedoTables *tables, Vec3 wo, bool conserving) {
    Sheen sheen = sheen_fibres(color, roughness, wo);
    sheen.white_albedo = albedo_of_sheen(tables, wo.z, roughness);
    /* Near the horizon, the fit lets smooth sheen return more than it gets. */
    if (conserving && sheen.white_albedo > 1.0f)
        sheen.color = vec3_scale(color, 1.0f / sheen.white_albedo);
    return sheen;
}

KERNEL BsdfValue sheen_eval(const Sheen *sheen, Vec3 wo, Vec3 wi) {
    if (!(wi.z > 0.0f))
        return bsdf_value_none();
    Vec3 fibre = vec3_normalize(vec3_add(wo, wi));
    float sine_power = powf(saturate(square(fibre.x) + square(fibre.y)), 0.5f / sheen->alpha);
    float distribution = (2.0f + 1.0f / sheen->alpha) * sine_power * 0.5f * INV_PI;
    float unmasked = 1.0f / (1.0f + sheen->view_lambda + sheen_lambda(wi.z, sheen->alpha));
    return bsdf_value(vec3_scale(sheen->color, distribution * unmasked / (4.0f * wo.z)), 0.5f * INV_PI);
}

/* Uniform, since most of the lobe lies near the horizon. */
KERNEL LobeSample sheen_sample(Vec2 u) {
    return lobe_sample_spread(cap_sample(1.0f, u));
}
