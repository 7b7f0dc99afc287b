/* How much light one bounce off a lobe returns. The BSDF uses it to restore what further bounces would, and to give a
 * layer what the one above has left. The build integrates the tables from the lobes' own code. */
#pragma once

#include "kernel/fresnel.h"
#include "kernel/ggx.h"

enum {
    ALBEDO_COSINES = 32,
    ALBEDO_ROUGHNESSES = 32,
    GLASS_INDICES = 22,
    STREAK_ROUGHNESSES = 16,
    STREAK_STRENGTHS = 12,
    STREAK_AZIMUTHS = 6,
};

/* Along each axis the entries lie at equal steps of these coordinates, both ends included: sqrt(cosine), roughness,
 * the square root of the index contrast over its value at an index of 4, anisotropy, and streak_azimuth. */
typedef struct AlbedoTables {
    /* Reflection returns f0 x + (f90 - f0) y. */
    Vec4 reflection[ALBEDO_ROUGHNESSES][ALBEDO_COSINES];
    Vec4 streaks[STREAK_STRENGTHS][STREAK_AZIMUTHS][STREAK_ROUGHNESSES][ALBEDO_COSINES];
    /* Reflection and refraction together return f0 x + (f90 - f0) y + z; toward the denser medium, then away. */
    Vec4 glass[2][GLASS_INDICES][ALBEDO_ROUGHNESSES][ALBEDO_COSINES];
    /* White sheen returns x. */
    Vec4 sheen[ALBEDO_ROUGHNESSES][ALBEDO_COSINES];
} AlbedoTables;

/* In host memory. */
extern const AlbedoTables albedo_tables;

#define GLASS_LARGEST_CONTRAST 0.6f

typedef struct TableCell {
    uint32_t index;
    float share; /* Of the next entry. */
} TableCell;

KERNEL TableCell table_cell(float coordinate, uint32_t entries) {
    float place = saturate(coordinate) * (float)(entries - 1);
    uint32_t index = uint_min((uint32_t)place, entries - 2);
    TableCell cell = {index, place - (float)index};
    return cell;
}

KERNEL Vec4 albedo_lookup(const Vec4 *table, uint32_t roughnesses, float cosine, float roughness) {
    TableCell column = table_cell(sqrtf(cosine), ALBEDO_COSINES), row = table_cell(roughness, roughnesses);
    const Vec4 *entry = table + (size_t)row.index * ALBEDO_COSINES + column.index;
    return vec4_mix(vec4_mix(LOAD(entry), LOAD(entry + 1), column.share),
                    vec4_mix(LOAD(entry + ALBEDO_COSINES), LOAD(entry + ALBEDO_COSINES + 1), column.share), row.share);
}

/* Between two of a row of tables. */
KERNEL Vec4 albedo_lookup_between(const Vec4 *tables, uint32_t roughnesses, TableCell layer, float cosine,
                                  float roughness) {
    size_t size = (size_t)roughnesses * ALBEDO_COSINES;
    const Vec4 *first = tables + layer.index * size;
    return vec4_mix(albedo_lookup(first, roughnesses, cosine, roughness),
                    albedo_lookup(first + size, roughnesses, cosine, roughness), layer.share);
}

KERNEL Vec2 albedo_of_reflection(const AlbedoTables *tables, float cosine, float roughness) {
    if (roughness < SMOOTH_ROUGHNESS)
        return vec2(1.0f, schlick_weight(cosine));
    Vec4 albedo = albedo_lookup((const Vec4 *)tables->reflection, ALBEDO_ROUGHNESSES, cosine, roughness);
    return vec2(albedo.x, albedo.y);
}

/* Where the lobe's width toward `wo` lies between alpha.y, at 0, and alpha.x, at 1. Albedo is nearly linear in it. */
KERNEL float streak_azimuth(Vec2 alpha, Vec3 wo) {
    float along = square(wo.x) / float_max(square(wo.x) + square(wo.y), 1e-20f);
    float width = sqrtf(float_mix(square(alpha.y), square(alpha.x), along));
    return along * (alpha.x + alpha.y) / (width + alpha.y);
}

KERNEL Vec2 albedo_of_streaks(const AlbedoTables *tables, Vec3 wo, float roughness, float anisotropy) {
    TableCell strength = table_cell(anisotropy, STREAK_STRENGTHS);
    TableCell azimuth = table_cell(streak_azimuth(ggx_anisotropic_alpha(roughness, anisotropy), wo), STREAK_AZIMUTHS);
    Vec4 weaker = albedo_lookup_between((const Vec4 *)tables->streaks[strength.index], STREAK_ROUGHNESSES, azimuth,
                                        wo.z, roughness);
    Vec4 stronger = albedo_lookup_between((const Vec4 *)tables->streaks[strength.index + 1], STREAK_ROUGHNESSES,
                                          azimuth, wo.z, roughness);
    return vec2(float_mix(weaker.x, stronger.x, strength.share), float_mix(weaker.y, stronger.y, strength.share));
}

KERNEL Vec3 albedo_of_glass(const AlbedoTables *tables, float cosine, float roughness, float eta) {
    if (roughness < SMOOTH_ROUGHNESS)
        return vec3(0.0f, 0.0f, 1.0f);
    TableCell contrast = table_cell(sqrtf(fabsf(index_contrast(eta)) / GLASS_LARGEST_CONTRAST), GLASS_INDICES);
    return vec4_xyz(albedo_lookup_between((const Vec4 *)tables->glass[eta < 1.0f], ALBEDO_ROUGHNESSES, contrast, cosine,
                                          roughness));
}

KERNEL float albedo_of_sheen(const AlbedoTables *tables, float cosine, float roughness) {
    return albedo_lookup((const Vec4 *)tables->sheen, ALBEDO_ROUGHNESSES, cosine, roughness).x;
}

/* f0 x + (f90 - f0) y */
KERNEL Vec3 fresnel_albedo(Fresnel fresnel, Vec2 albedo) {
    return vec3_add_scaled(vec3_scale(fresnel.f0, albedo.x), vec3_sub(fresnel.f90, fresnel.f0), albedo.y);
}

/* Turquin 2019, "Practical multiple scattering compensation for microfacet models". */
KERNEL float multiple_scattering_gain(float f0, float white_albedo) {
    return 1.0f + f0 * (1.0f / white_albedo - 1.0f);
}

KERNEL Fresnel fresnel_with_multiple_scattering(Fresnel fresnel, float white_albedo) {
    return fresnel_mul(fresnel, vec3(multiple_scattering_gain(fresnel.f0.x, white_albedo),
                                     multiple_scattering_gain(fresnel.f0.y, white_albedo),
                                     multiple_scattering_gain(fresnel.f0.z, white_albedo)));
}
