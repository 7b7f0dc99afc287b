/* The sky's texels, and the distribution that light samples draw them from. */
#include "prepare/stages.h"

#include "base/threads.h"
#include "prepare/distribution.h"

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

static float brightness(Vec4 texel) {
    return texel.x / 3 + texel.y / 3 + texel.z / 3;
}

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
            Vec3 radiance = vec3_min(vec3_scale(work->source->texels[i], work->source->strength), vec3_all(1e37f));
            work->texels[i] = vec4(radiance.x, radiance.y, radiance.z, 0);
            work->row_peaks[row] = float_max(work->row_peaks[row], vec3_largest(radiance));
            sum += brightness(work->texels[i]);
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
            columns[x] = cell_mean(brightness(above[x]), brightness(own[x]), brightness(below[x]));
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

static void build_sky(Preparation *preparation, SkyWork *work) {
    Environment *sky = work->sky;
    uint32_t threads = preparation->options->threads;
    parallel_for(threads, sky->height, ROWS_A_TASK, copy_rows, work);
    double mean = 0;
    for (uint32_t row = 0; row < sky->height; row++) {
        mean += work->row_sums[row];
        preparation->brightest = fmax(preparation->brightest, work->row_peaks[row]);
    }

    /* Scattered rays already cover an even sky well, so light samples go to what stands above it (Karlik et al.
     * 2019, "MIS Compensation"). The margin makes an even sky come to exactly nothing. */
    work->baseline = preparation->options->compensate_environment ? (float)(mean * 1.001) : 0;
    parallel_for(threads, sky->height, ROWS_A_TASK, weigh_rows, work);
    preparation->sky_radiance = distribution_fill(sky->rows, 0, work->row_sums);
    if (preparation->sky_radiance > 0)
        parallel_for(threads, sky->height, ROWS_A_TASK, store_densities, work);
    else
        sky->rows = sky->columns = (Distribution){0};
}

bool prepare_environment(Preparation *preparation) {
    const SceneEnvironment *source = &preparation->scene->environment;
    if (!source->texels)
        return true;

    Arena *arena = &preparation->result->arena, scratch = {0};
    Report *report = preparation->report;
    Environment *sky = &preparation->result->kernel.environment;
    SkyWork work = {
        .source = source,
        .sky = sky,
        .texels = ARENA_NEW(arena, Vec4, (size_t)source->width * source->height, report),
        .row_sums = ARENA_NEW(&scratch, float, source->height, report),
        .row_peaks = ARENA_NEW(&scratch, float, source->height, report),
        .scratch =
            ARENA_NEW(&scratch, float, (size_t)2 * source->width * thread_count(preparation->options->threads), report),
    };
    double turns = source->rotation / (2 * M_PI);
    *sky = (Environment){work.texels, source->width, source->height, .rotation = (float)(turns - floor(turns))};
    bool ok = work.texels && work.row_sums && work.row_peaks && work.scratch &&
              distribution_allocate(&sky->rows, sky->height, 1, arena, report) &&
              distribution_allocate(&sky->columns, sky->width, sky->height, arena, report);
    if (ok)
        build_sky(preparation, &work);
    preparation->result->kernel.features |= FEATURE_ENVIRONMENT;
    arena_release(&scratch);
    return ok;
}
