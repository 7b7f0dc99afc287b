#include "import/environment.h"

#include "base/file.h"
#include "base/threads.h"
#include "import/exr_reader.h"
#include "import/hdr_reader.h"
#include "import/map_size.h"
#include "import/marks.h"
#include "scene/sky.h"
#include "scene/studio.h"

#include <float.h>
#include <stdatomic.h>
#include <stdlib.h>

enum {
    REPAIR_GRAIN = 1 << 20
};

typedef struct MapFile {
    const char *path;
    SceneEnvironment *environment; /* NULL to check the header alone. */
    Arena *arena;
    Report *report;
} MapFile;

static float *allocate_map(void *context, int64_t width, int64_t height) {
    MapFile *map = context;
    if (!map_check_size(map->path, width, height, map->report))
        return NULL;
    Vec3 *texels = ARENA_NEW(map->arena, Vec3, (size_t)(width * height), map->report);
    map->environment->width = (uint32_t)width;
    map->environment->height = (uint32_t)height;
    map->environment->texels = texels;
    return (float *)texels;
}

/* ---- Radiance .hdr ---- */

static bool read_hdr(MapFile *map, Bytes bytes, uint32_t threads) {
    if (!map->environment)
        return hdr_check_header(bytes, map->path, map->report);
    Arena scratch = {0};
    HdrFile file;
    Vec3 *texels = NULL;
    if (hdr_open(bytes, map->path, &file, &scratch, map->report))
        texels = (Vec3 *)allocate_map(map, file.width, file.height);
    bool ok = texels && hdr_decode(&file, thread_count(threads), texels, &scratch, map->report);
    arena_release(&scratch);
    return ok;
}

/* ---- OpenEXR ---- */

typedef struct Repair {
    float *values;
    atomic_size_t count;
} Repair;

static bool repair_values(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    Repair *repair = context;
    float *values = repair->values;
    size_t count = 0;
    for (size_t i = begin; i < end; i++) {
        bool sound = values[i] >= 0 && values[i] <= FLT_MAX;
        values[i] = sound ? values[i] : 0;
        count += !sound;
    }
    repair->count += count;
    return true;
}

static bool read_exr(MapFile *map, uint32_t threads) {
    char problem[EXR_PROBLEM_SIZE];
    if (!map->environment)
        return exr_check_header(map->path, problem) || report_fail(map->report, "%s: %s", map->path, problem);
    Repair repair = {exr_read_rgb(map->path, thread_count(threads), allocate_map, map, problem), 0};
    if (!repair.values)
        return report_fail(map->report, "%s: %s", map->path, problem);
    size_t value_count = 3 * (size_t)map->environment->width * map->environment->height;
    parallel_for(thread_count(threads), value_count, REPAIR_GRAIN, repair_values, &repair);
    return repair.count == 0 ||
           report_warn(map->report, "environment-bad-texels", "%s: %zu negative, infinite or NaN values were set to 0",
                       map->path, (size_t)repair.count);
}

/* ---- Either ---- */

static bool read_map(MapFile *map, uint32_t threads) {
    if (!map->path)
        return report_fail(map->report, "the environment's file is not named");
    Bytes file;
    int error = file_map(map->path, &file);
    if (error)
        return report_fail(map->report, "%s: cannot read the environment: %s", map->path, strerror(error));
    bool ok = false;
    if (bytes_have_mark(file, 0, "#?RADIANCE") || bytes_have_mark(file, 0, "#?RGBE"))
        ok = read_hdr(map, file, threads);
    else if (bytes_have_mark(file, 0, "v/1\x01"))
        ok = read_exr(map, threads);
    else
        report_set_error(map->report, "%s: an environment must be a Radiance .hdr or an OpenEXR file", map->path);
    file_unmap(&file);
    return ok;
}

/* ---- Shared skies ---- */

fluence_sky *fluence_sky_load(const char *file, uint32_t threads, fluence_report *report) {
    if (threads > FLUENCE_MAX_THREADS) {
        report_set_error(report, "%u threads are past the limit of %d", threads, FLUENCE_MAX_THREADS);
        return NULL;
    }
    fluence_sky *sky = calloc(1, sizeof *sky);
    if (!sky) {
        report_set_error(report, "out of memory");
        return NULL;
    }
    pthread_mutex_init(&sky->lock, NULL);
    if (read_map(&(MapFile){file, &sky->map, &sky->arena, report}, threads) &&
        (sky->path = arena_format(&sky->arena, report, "%s", file)))
        return sky;
    fluence_sky_destroy(sky);
    return NULL;
}

void fluence_sky_destroy(fluence_sky *sky) {
    if (!sky)
        return;
    pthread_mutex_destroy(&sky->lock);
    arena_release(&sky->table_arena);
    arena_release(&sky->arena);
    free(sky);
}

static bool borrow(fluence_sky *sky, SceneEnvironment *environment) {
    environment->width = sky->map.width;
    environment->height = sky->map.height;
    environment->texels = sky->map.texels;
    environment->shared = sky;
    return true;
}

/* It is a constant, made when it is first needed. */
static bool borrow_studio(SceneEnvironment *environment, Report *report) {
    static fluence_sky studio = {.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_mutex_lock(&studio.lock);
    bool ok = studio.map.texels || studio_create(&studio.map, &studio.arena, report);
    pthread_mutex_unlock(&studio.lock);
    return ok && borrow(&studio, environment);
}

/* ---- Any sky ---- */

const char *environment_file(const fluence_environment *sky) {
    return sky->kind != FLUENCE_ENVIRONMENT_FILE ? NULL : sky->sky ? sky->sky->path : sky->file;
}

bool environment_check_header(const fluence_environment *sky, Report *report) {
    return sky->kind != FLUENCE_ENVIRONMENT_FILE || sky->sky || read_map(&(MapFile){sky->file, .report = report}, 1);
}

static bool is_radiance(float value) {
    return value >= 0 && value <= FLT_MAX;
}

static bool fill_color(const float color[3], SceneEnvironment *environment, Arena *arena, Report *report) {
    if (!is_radiance(color[0]) || !is_radiance(color[1]) || !is_radiance(color[2]))
        return report_fail(report, "the environment's colour must be finite and not negative");
    if (color[0] == 0 && color[1] == 0 && color[2] == 0)
        return true;
    Vec3 *texel = ARENA_NEW(arena, Vec3, 1, report);
    if (!texel)
        return false;
    *texel = vec3(color[0], color[1], color[2]);
    environment->width = environment->height = 1;
    environment->texels = texel;
    return true;
}

bool environment_load(const fluence_environment *sky, uint32_t threads, SceneEnvironment *environment, Arena *arena,
                      Report *report) {
    float strength = sky->has_strength ? sky->strength : 1, degrees = sky->has_rotation ? sky->rotation : 0;
    if (!is_radiance(strength) || !isfinite(degrees))
        return report_fail(report, "the environment's strength must be 0 or more, and its rotation finite");
    *environment =
        (SceneEnvironment){.strength = strength, .rotation = (float)(fmodf(degrees, 360) * RADIANS_PER_DEGREE)};

    switch (sky->kind) {
    case FLUENCE_ENVIRONMENT_DEFAULT:
    case FLUENCE_ENVIRONMENT_NONE:
        return true;
    case FLUENCE_ENVIRONMENT_STUDIO:
        return borrow_studio(environment, report);
    case FLUENCE_ENVIRONMENT_COLOR:
        return fill_color(sky->color, environment, arena, report);
    case FLUENCE_ENVIRONMENT_FILE:
        return sky->sky ? borrow(sky->sky, environment)
                        : read_map(&(MapFile){sky->file, environment, arena, report}, threads);
    }
    return report_fail(report, "there is no environment of kind %d", (int)sky->kind);
}
