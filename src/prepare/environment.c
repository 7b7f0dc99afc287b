/* The sky's texels, and the distribution that light samples draw them from. */
#include "prepare/stages.h"

#include "base/threads.h"
#include "prepare/distribution.h"
#include "scene/sky.h"

#include <stdatomic.h>

typedef struct SkyWork {
    const SceneEnvironment *source;
    Environment *sky;
    Vec4 *texels;
    float *row_sums; /* Of brightness at first, then of sampling weight. */
    float *row_peaks;
    float *scratch; /* Two rows for each worker. */
    float baseline; /* The brightness that is left to scattered rays. */
} SkyWork;

enum {
    ROWS_A_TASK = 16
};

/* The share of the sphere that one texel of the row covers. */
static float texel_share(const Environment *sky, size_t row) {
    double step = M_PI / sky->height;
    return (float)((cos(step * (double)row) - cos(step * (double)(row + 1))) / (2.0 * sky->width));
}

static bool copy_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    SkyWork *work = context;
    size_t width = work->sky->width;
    for (size_t row = begin; row < end; row++) {
        double sum = 0;
        for (size_t i = row * width; i < (row + 1) * width; i++) {
            Vec3 radiance = vec3_capped(vec3_scale(work->source->texels[i], work->source->strength));
            work->texels[i] = vec4(radiance.x, radiance.y, radiance.z, 0);
            work->row_peaks[row] = float_max(work->row_peaks[row], vec3_largest(radiance));
            sum += brightness(radiance);
        }
        work->row_sums[row] = (float)(sum * texel_share(work->sky, row));
    }
    return true;
}

/* The mean of the bilinear map over a texel's cell takes these shares of it and its neighbours, on each axis. */
static float cell_mean(float before, float own, float after) {
    return 0.125f * before + 0.75f * own + 0.125f * after;
}

static bool weigh_rows(void *context, size_t begin, size_t end, uint32_t worker) {
    SkyWork *work = context;
    size_t width = work->sky->width;
    float *columns = work->scratch + 2 * width * worker, *weights = columns + width;
    for (size_t row = begin; row < end; row++) {
        const Vec4 *own = work->texels + row * width;
        const Vec4 *above = row > 0 ? own - width : own, *below = row + 1 < work->sky->height ? own + width : own;
        for (size_t x = 0; x < width; x++)
            columns[x] =
                cell_mean(brightness(vec4_xyz(above[x])), brightness(vec4_xyz(own[x])), brightness(vec4_xyz(below[x])));
        for (size_t x = 0; x < width; x++) {
            float mean = cell_mean(columns[x > 0 ? x - 1 : width - 1], columns[x], columns[x + 1 < width ? x + 1 : 0]);
            weights[x] = float_max(mean - work->baseline, 0);
        }
        double sum = distribution_fill(work->sky->columns, (uint32_t)row, weights);
        work->row_sums[row] = (float)(sum * texel_share(work->sky, row));
    }
    return true;
}

static bool store_densities(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    SkyWork *work = context;
    const Environment *sky = work->sky;
    for (uint32_t row = (uint32_t)begin; row < end; row++) {
        float density = distribution_probability(sky->rows, 0, row) * (float)sky->height * (float)sky->width;
        for (uint32_t x = 0; x < sky->width; x++)
            work->texels[(size_t)row * sky->width + x].w = density * distribution_probability(sky->columns, row, x);
    }
    return true;
}

static void fill_tables(SkyWork *work, uint32_t threads, SkyTables *tables) {
    Environment *sky = work->sky;
    parallel_for(threads, sky->height, ROWS_A_TASK, copy_rows, work);
    double mean = 0;
    for (uint32_t row = 0; row < sky->height; row++) {
        mean += work->row_sums[row];
        tables->brightest = fmax(tables->brightest, work->row_peaks[row]);
    }

    /* Scattered rays already cover an even sky well, so light samples go to what stands above it (Karlik et al.
     * 2019, "MIS Compensation"). The margin makes an even sky come to exactly nothing. */
    work->baseline = tables->is_compensated ? (float)(mean * 1.001) : 0;
    parallel_for(threads, sky->height, ROWS_A_TASK, weigh_rows, work);
    tables->sampled_radiance = distribution_fill(sky->rows, 0, work->row_sums);
    if (tables->sampled_radiance > 0)
        parallel_for(threads, sky->height, ROWS_A_TASK, store_densities, work);
    else
        sky->rows = sky->columns = (Distribution){0};
}

static bool build_tables(const Preparation *preparation, Arena *arena, SkyTables *tables) {
    const SceneEnvironment *source = &preparation->scene->environment;
    uint32_t threads = thread_count(preparation->options->threads);
    Arena scratch = {0};
    Report *report = preparation->report;
    Environment *sky = &tables->environment;
    SkyWork work = {
        .source = source,
        .sky = sky,
        .texels = ARENA_NEW(arena, Vec4, (size_t)source->width * source->height, report),
        .row_sums = ARENA_NEW(&scratch, float, source->height, report),
        .row_peaks = ARENA_NEW(&scratch, float, source->height, report),
        .scratch = ARENA_NEW(&scratch, float, (size_t)2 * source->width * threads, report),
    };
    *tables = (SkyTables){.environment = {.texels = work.texels, .width = source->width, .height = source->height},
                          .strength = source->strength,
                          .is_compensated = preparation->options->compensate_environment};
    bool ok = work.texels && work.row_sums && work.row_peaks && work.scratch &&
              distribution_allocate(&sky->rows, sky->height, 1, arena, report) &&
              distribution_allocate(&sky->columns, sky->width, sky->height, arena, report);
    if (ok)
        fill_tables(&work, threads, tables);
    arena_release(&scratch);
    return ok;
}

static bool build_shared_tables(const Preparation *preparation, fluence_sky *shared) {
    static atomic_uint_fast64_t last_id;
    pthread_mutex_lock(&shared->lock);
    if (!shared->table_id) {
        if (build_tables(preparation, &shared->table_arena, &shared->tables))
            shared->table_id = ++last_id;
        else
            arena_release(&shared->table_arena);
    }
    bool ok = shared->table_id != 0;
    pthread_mutex_unlock(&shared->lock);
    return ok;
}

static bool find_tables(const Preparation *preparation, SkyTables *tables) {
    const SceneEnvironment *source = &preparation->scene->environment;
    fluence_sky *shared = source->shared;
    if (shared && !build_shared_tables(preparation, shared))
        return false;
    if (!shared || shared->tables.strength != source->strength ||
        shared->tables.is_compensated != preparation->options->compensate_environment)
        return build_tables(preparation, &preparation->result->arena, tables);
    *tables = shared->tables;
    preparation->result->sky_id = shared->table_id;
    return true;
}

bool prepare_environment(Preparation *preparation) {
    const SceneEnvironment *source = &preparation->scene->environment;
    if (!source->texels)
        return true;
    SkyTables tables;
    if (!find_tables(preparation, &tables))
        return false;
    KernelScene *kernel = &preparation->result->kernel;
    double turns = source->rotation / (2 * M_PI);
    kernel->environment = tables.environment;
    kernel->environment.rotation = (float)(turns - floor(turns));
    kernel->features |= FEATURE_ENVIRONMENT;
    preparation->sky_radiance = tables.sampled_radiance;
    preparation->brightest = fmax(preparation->brightest, tables.brightest);
    return true;
}
