/* Integrates the tables of albedo.h and writes them as C source. The build runs it. */
#include "kernel/sampler.h"
#include "kernel/sheen.h"

#include <stdio.h>

enum {
    FINE_SAMPLES = 8192,
    SHEEN_SAMPLES = 2048,
    GLASS_SAMPLES = 1024,
    STREAK_SAMPLES = 512
};

/* One table over roughness and cosine. */
typedef struct Table {
    Vec3 (*sample)(const struct Table *table, float roughness, Vec3 wo, Vec2 u);
    uint32_t roughnesses, samples;
    float eta; /* 0 for reflection alone. */
    float anisotropy, azimuth;
} Table;

static float grid(uint32_t index, uint32_t entries) {
    return (float)index / (float)(entries - 1);
}

/* What leaves by one sampled facet, in the terms of an entry. */
static Vec3 facet_albedo(const Table *table, float roughness, Vec3 wo, Vec2 u) {
    Vec2 alpha = ggx_anisotropic_alpha(roughness, table->anisotropy);
    Vec3 facet = ggx_sample_visible(alpha, wo, u);
    float cosine = vec3_dot(wo, facet), eta = table->eta;
    Vec3 mirrored = vec3_reflect(wo, facet);
    float reflected = mirrored.z > 0 ? ggx_unshadowed(alpha, wo, mirrored) : 0;
    if (eta == 0)
        return vec3(reflected, reflected * schlick_weight(cosine), 0);
    if (refracted_cosine(cosine, eta) == 0)
        return vec3(0, 0, reflected);

    Vec3 bent = refract(wo, facet, eta);
    float refracted = bent.z < 0 ? ggx_unshadowed(alpha, wo, bent) : 0;
    return vec3(reflected - refracted, (reflected - refracted) * schlick_weight(thinner_side_cosine(cosine, eta)),
                refracted);
}

/* The directions crowd toward the horizon, as the lobe does. */
static Vec3 sheen_albedo(const Table *table, float roughness, Vec3 wo, Vec2 u) {
    (void)table;
    Sheen sheen = sheen_fibres(vec3(1, 0, 0), roughness, wo);
    BsdfValue found = sheen_eval(&sheen, wo, sheen_sample(vec2(1 - square(u.x), u.y)).wi);
    return found.pdf > 0 ? vec3_scale(found.value, 2 * u.x / found.pdf) : found.value;
}

/* The inverse of streak_azimuth. */
static Vec3 view_direction(const Table *table, float roughness, float cosine) {
    Vec2 alpha = ggx_anisotropic_alpha(roughness, table->anisotropy);
    float along = table->azimuth * (float_mix(alpha.y, alpha.x, table->azimuth) + alpha.y) / (alpha.x + alpha.y);
    float sine = sqrtf(1 - square(cosine));
    return vec3(sine * safe_sqrt(along), sine * safe_sqrt(1 - along), cosine);
}

/* Over Hammersley's points. */
static Vec3 integrate(const Table *table, float roughness, float cosine) {
    Vec3 wo = view_direction(table, roughness, cosine), mean = vec3_all(0);
    float step = 1 / (float)table->samples;
    for (uint32_t i = 0; i < table->samples; i++) {
        Vec2 u = vec2(((float)i + 0.5f) * step, unit_float(reverse_bits(i)) + 0.5f * step);
        mean = vec3_add_scaled(mean, table->sample(table, roughness, wo, u), step);
    }
    return mean;
}

static void write_table(FILE *file, Table table) {
    fputs("{", file);
    for (uint32_t row = 0; row < table.roughnesses; row++) {
        fputs("{", file);
        for (uint32_t column = 0; column < ALBEDO_COSINES; column++) {
            float cosine = float_max(square(grid(column, ALBEDO_COSINES)), 1e-4f);
            Vec3 mean = integrate(&table, grid(row, table.roughnesses), cosine);
            fprintf(file, "{%.6ff, %.6ff, %.6ff, 0},\n", mean.x, mean.y, mean.z);
        }
        fputs("},", file);
    }
    fputs("},", file);
}

static void write_streaks(FILE *file) {
    fputs("{", file);
    for (uint32_t strength = 0; strength < STREAK_STRENGTHS; strength++) {
        fputs("{", file);
        for (uint32_t azimuth = 0; azimuth < STREAK_AZIMUTHS; azimuth++)
            write_table(file, (Table){facet_albedo, STREAK_ROUGHNESSES, STREAK_SAMPLES,
                                      .anisotropy = grid(strength, STREAK_STRENGTHS),
                                      .azimuth = grid(azimuth, STREAK_AZIMUTHS)});
        fputs("},", file);
    }
    fputs("},", file);
}

static void write_glass(FILE *file) {
    fputs("{", file);
    for (int leaving = 0; leaving < 2; leaving++) {
        fputs("{", file);
        for (uint32_t layer = 0; layer < GLASS_INDICES; layer++) {
            float contrast = GLASS_LARGEST_CONTRAST * square(grid(layer, GLASS_INDICES));
            float ior = (1 + contrast) / (1 - contrast);
            write_table(file, (Table){facet_albedo, ALBEDO_ROUGHNESSES, GLASS_SAMPLES, .eta = leaving ? 1 / ior : ior});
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
    write_table(file, (Table){.sample = facet_albedo, .roughnesses = ALBEDO_ROUGHNESSES, .samples = FINE_SAMPLES});
    write_streaks(file);
    write_glass(file);
    write_table(file, (Table){.sample = sheen_albedo, .roughnesses = ALBEDO_ROUGHNESSES, .samples = SHEEN_SAMPLES});
    fputs("};\n", file);
    return fclose(file) != 0;
}
