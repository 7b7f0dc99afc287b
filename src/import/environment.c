#include "import/environment.h"

#include "base/file.h"
#include "base/threads.h"
#include "import/exr_reader.h"
#include "import/marks.h"
#include "scene/studio.h"

#include <float.h>
#include <stb_image.h>
#include <stdatomic.h>

enum {
    HDR_TEXELS_PER_BYTE = 16, /* The longest runs hold 127 texels in 8 bytes. */
    REPAIR_GRAIN = 1 << 20,
};

typedef struct MapFile {
    const char *path;
    SceneEnvironment *environment;
    Arena *arena;
    Report *report;
} MapFile;

static float *allocate_map(void *context, int64_t width, int64_t height) {
    MapFile *map = context;
    if (width < 1 || height < 1 || width > FLUENCE_MAX_IMAGE_SIDE || height > FLUENCE_MAX_IMAGE_SIDE) {
        report_set_error(map->report, "%s: the map is %lldx%lld, and each side must be from 1 to %d", map->path,
                         (long long)width, (long long)height, FLUENCE_MAX_IMAGE_SIDE);
        return NULL;
    }
    Vec3 *texels = ARENA_NEW(map->arena, Vec3, (size_t)(width * height), map->report);
    map->environment->width = (uint32_t)width;
    map->environment->height = (uint32_t)height;
    map->environment->texels = texels;
    return (float *)texels;
}

/* ---- Radiance .hdr ---- */

/* stb does not notice the end of a file: it reads zeros there, and in a run-length file does so for ever. So it reads
 * through this stream, which records the overrun and then gives bytes that end every loop. */
typedef struct HdrStream {
    Bytes rest;
    bool overran;
} HdrStream;

static int hdr_stream_read(void *context, char *data, int wanted) {
    HdrStream *stream = context;
    if (stream->rest.size == 0) {
        stream->overran = true;
        memset(data, 0xff, (size_t)wanted);
        return wanted;
    }
    size_t size = (size_t)wanted < stream->rest.size ? (size_t)wanted : stream->rest.size;
    memcpy(data, stream->rest.data, size);
    stream->rest = (Bytes){stream->rest.data + size, stream->rest.size - size};
    stream->overran = stream->overran || (size < (size_t)wanted && wanted <= 4); /* Part of a plain texel. */
    return (int)size;
}

static int hdr_stream_at_end(void *context) {
    return ((HdrStream *)context)->overran;
}

static bool read_hdr(MapFile *map, Bytes file) {
    int width = 0, height = 0;
    if (!stbi_info_from_memory(file.data, (int)(file.size < INT32_MAX ? file.size : INT32_MAX), &width, &height, NULL))
        return report_fail(map->report, "%s: the Radiance header is damaged, or is not for RGBE rows in -Y +X order",
                           map->path);
    if ((int64_t)width * height / HDR_TEXELS_PER_BYTE > (int64_t)file.size)
        return report_fail(map->report, "%s: the file is cut short", map->path);
    float *texels = allocate_map(map, width, height);
    if (!texels)
        return false;

    HdrStream stream = {file, false};
    stbi_io_callbacks callbacks = {.read = hdr_stream_read, .eof = hdr_stream_at_end};
    float *decoded = stbi_loadf_from_callbacks(&callbacks, &stream, &width, &height, NULL, 3);
    bool ok = decoded && !stream.overran;
    if (ok)
        memcpy(texels, decoded, (size_t)map->environment->width * map->environment->height * sizeof(Vec3));
    stbi_image_free(decoded);
    return ok || report_fail(map->report, "%s: %s", map->path,
                             stream.overran ? "the file is cut short" : stbi_failure_reason());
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
    Repair repair = {exr_read_rgb(map->path, thread_count(threads), allocate_map, map, problem), 0};
    if (!repair.values)
        return report_fail(map->report, "%s: %s", map->path, problem);
    size_t value_count = 3 * (size_t)map->environment->width * map->environment->height;
    parallel_for(thread_count(threads), value_count, REPAIR_GRAIN, repair_values, &repair);
    return repair.count == 0 ||
           report_warn(map->report, "environment-bad-texels", "%s: %zu negative, infinite or NaN values were set to 0",
                       map->path, (size_t)repair.count);
}

/* ---- Any sky ---- */

static bool read_map(MapFile *map, uint32_t threads) {
    Bytes file;
    int error = file_map(map->path, &file);
    if (error)
        return report_fail(map->report, "%s: cannot read the environment: %s", map->path, strerror(error));
    bool ok = false;
    if (bytes_have_mark(file, 0, "#?RADIANCE") || bytes_have_mark(file, 0, "#?RGBE"))
        ok = read_hdr(map, file);
    else if (bytes_have_mark(file, 0, "v/1\x01"))
        ok = read_exr(map, threads);
    else
        report_set_error(map->report, "%s: an environment must be a Radiance .hdr or an OpenEXR file", map->path);
    file_unmap(&file);
    return ok;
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
        return studio_create(environment, arena, report);
    case FLUENCE_ENVIRONMENT_COLOR:
        return fill_color(sky->color, environment, arena, report);
    case FLUENCE_ENVIRONMENT_FILE:
        return sky->file ? read_map(&(MapFile){sky->file, environment, arena, report}, threads)
                         : report_fail(report, "the environment's file is not named");
    }
    return report_fail(report, "there is no environment of kind %d", (int)sky->kind);
}
