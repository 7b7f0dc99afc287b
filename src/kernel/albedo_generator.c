/* Integrates the tables of albedo.h and writes them as C source. The build runs it. */
#include "kernel/albedo.h"
#include "kernel/sampler.h"

#include <stdio.h>

enum {
    REFLECTION_SAMPLES = 8192,
    GLASS_SAMPLES = 1024
};

static float grid(uint32_t index, uint32_t entries) {
    return (float)index / (float)(entries - 1);
}

/* What leaves by one sampled facet, in the terms of an entry. `eta` is 0 for reflection alone. */
static Vec3 facet_albedo(float alpha, Vec3 wo, float eta, Vec2 u) {
    Vec3 facet = ggx_sample_visible(alpha, wo, u);
    float cosine = vec3_dot(wo, facet);
    Vec3 mirrored = vec3_reflect(wo, facet);
    float reflected = mirrored.z > 0 ? ggx_unshadowed(alpha, wo, mirrored) : 0;
    if (eta == 0)
        return vec3(reflected, reflected * schlick_weight(cosine), 0);
    if (refracted_cosine(cosine, eta) == 0)
        return vec3(0, 0, reflected);

    Vec3 bent = refract(wo, facet, eta);
    float refracted = bent.z < 0 ? ggx_unshadowed(alpha, wo, bent) : 0;
    return vec3(reflected - refracted, (reflected - refracted) * glass_schlick_weight(cosine, eta), refracted);
}

static void write_table(FILE *file, uint32_t roughnesses, float eta, uint32_t samples) {
    fputs("{", file);
    for (uint32_t row = 0; row < roughnesses; row++) {
        float alpha = square(float_max(grid(row, roughnesses), SMOOTH_ROUGHNESS));
        fputs("{", file);
        for (uint32_t column = 0; column < ALBEDO_COSINES; column++) {
            float cosine = float_max(square(grid(column, ALBEDO_COSINES)), 1e-4f);
            Vec3 wo = vec3(sqrtf(1 - square(cosine)), 0, cosine), mean = vec3_all(0);
            for (uint32_t i = 0; i < samples; i++) {
                Vec2 u = vec2(((float)i + 0.5f) / (float)samples, unit_float(reverse_bits(i)) + 0.5f / (float)samples);
                mean = vec3_add_scaled(mean, facet_albedo(alpha, wo, eta, u), 1 / (float)samples);
            }
            fprintf(file, "{%.6ff, %.6ff, %.6ff, 0},\n", mean.x, mean.y, mean.z);
        }
        fputs("},", file);
    }
    fputs("},", file);
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "w") : NULL;
    if (!file)
        return 1;
    fputs("#include \"kernel/albedo.h\"\nconst AlbedoTables albedo_tables = {", file);
    write_table(file, ALBEDO_ROUGHNESSES, 0, REFLECTION_SAMPLES);
    fputs("{", file);
    for (int leaving = 0; leaving < 2; leaving++) {
        fputs("{", file);
        for (uint32_t layer = 0; layer < GLASS_INDICES; layer++) {
            float contrast = GLASS_LARGEST_CONTRAST * square(grid(layer, GLASS_INDICES));
            float ior = (1 + contrast) / (1 - contrast);
            write_table(file, GLASS_ROUGHNESSES, leaving ? 1 / ior : ior, GLASS_SAMPLES);
        }
        fputs("},", file);
    }
    fputs("}};\n", file);
    return fclose(file) != 0;
}
