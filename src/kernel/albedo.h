/* How much light one bounce off GGX facets returns. The BSDF uses it to restore what further bounces would, and to
 * give a layer what the one above has left. The build integrates the tables from ggx.h, so they cannot go stale. */
#pragma once

#include "kernel/ggx.h"

enum {
    ALBEDO_COSINES = 32,
    ALBEDO_ROUGHNESSES = 32,
    GLASS_ROUGHNESSES = 16,
    GLASS_INDICES = 12,
};

/* Along each axis the entries lie at equal steps of these coordinates, both ends included:
 * sqrt(cosine), roughness, and the square root of (ior - 1) / (ior + 1) over its value at an index of 4. */
typedef struct AlbedoTables {
    /* Reflection returns f0 x + (f90 - f0) y. */
    Vec4 reflection[ALBEDO_ROUGHNESSES][ALBEDO_COSINES];
    /* Reflection and refraction together return f0 x + (f90 - f0) y + z; entering the glass, then leaving it. */
    Vec4 glass[2][GLASS_INDICES][GLASS_ROUGHNESSES][ALBEDO_COSINES];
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

KERNEL Vec2 albedo_of_reflection(const AlbedoTables *tables, float cosine, float roughness) {
    if (roughness < SMOOTH_ROUGHNESS)
        return vec2(1.0f, schlick_weight(cosine));
    Vec4 albedo = albedo_lookup((const Vec4 *)tables->reflection, ALBEDO_ROUGHNESSES, cosine, roughness);
    return vec2(albedo.x, albedo.y);
}

KERNEL float albedo_of_glass(const AlbedoTables *tables, float cosine, float roughness, float eta, float f0,
                             float f90) {
    if (roughness < SMOOTH_ROUGHNESS)
        return 1.0f;
    TableCell layer = table_cell(sqrtf(fabsf(eta - 1.0f) / ((eta + 1.0f) * GLASS_LARGEST_CONTRAST)), GLASS_INDICES);
    const Vec4 *first = (const Vec4 *)tables->glass[eta < 1.0f][layer.index];
    const Vec4 *second = (const Vec4 *)tables->glass[eta < 1.0f][layer.index + 1];
    Vec4 albedo = vec4_mix(albedo_lookup(first, GLASS_ROUGHNESSES, cosine, roughness),
                           albedo_lookup(second, GLASS_ROUGHNESSES, cosine, roughness), layer.share);
    return f0 * albedo.x + (f90 - f0) * albedo.y + albedo.z;
}
