#include "import/gltf/hints.h"

#include "import/gltf/uri.h"

static void read_settings(Json render, GltfHints *hints) {
    Json resolution = json_member(render, "resolution");
    if (json_present(resolution)) {
        hints->width =
            (uint32_t)json_read_integer(json_required(json_item(resolution, 0)), 1, FLUENCE_MAX_IMAGE_SIDE, 0);
        hints->height =
            (uint32_t)json_read_integer(json_required(json_item(resolution, 1)), 1, FLUENCE_MAX_IMAGE_SIDE, 0);
    }
    /* PBRT counts bounces, not segments. */
    int64_t bounces = json_read_integer(json_member(render, "max_depth"), 0, INT32_MAX, -1);
    hints->depth = uint_min((uint32_t)(bounces + 1), FLUENCE_MAX_DEPTH);
}

/* PBRT's own map is an equal-area square. A lat-long copy of it is expected beside it. */
static const char *find_sky_file(Document *document, Json source, const char *name) {
    Report *report = document->source.report;
    int stem_length = (int)(path_extension(name) - name);
    const char *relative = arena_format(&document->scratch, report, "../source/%.*s.latlong.exr", stem_length, name);
    char resolved[PATH_MAX];
    int error = relative ? path_confine(document, source, relative, "source", resolved) : 0;
    if (error) {
        json_warn(source, "missing-sky", "cannot read \"%s\": %s", relative, strerror(error));
        return NULL;
    }
    const char *file = relative ? arena_format(&document->scene->arena, report, "%s", resolved) : NULL;
    if (!file)
        document->source.failed = true;
    return file;
}

static Vec3 read_radiance(Json light) {
    return read_color(json_member(light, "radiance_rgb"), 1, FACTOR_LIMIT);
}

static void read_sky(Document *document, Json light, GltfHints *hints) {
    Json source = json_member(light, "source");
    const char *name = json_read_string(source, NULL);
    hints->sky_color = read_radiance(light);
    hints->sky_file = name ? find_sky_file(document, source, name) : NULL;
    hints->has_sky = !name || hints->sky_file;
}

static SceneLight read_sun(Json light) {
    Point travel = point_sub(read_point(json_member(light, "to"), (Point){0, 0, 1}),
                             read_point(json_member(light, "from"), (Point){0}));
    double matrix[16] = {0};
    if (json_read_numbers(json_member(light, "pbrt_transform"), 16, matrix)) {
        Transform transform = transform_from_matrix(matrix);
        travel = transform_vector(&transform, travel);
    }
    return (SceneLight){.kind = PUNCTUAL_DIRECTIONAL,
                        .direction = point_normalize_or(travel, (Point){0, 0, 1}),
                        .intensity = read_radiance(light)};
}

bool hints_read(Document *document, GltfHints *hints) {
    Json pbrt = extra_of(document->root, "pbrt"), lights = json_member(pbrt, "light_sources");
    *hints = (GltfHints){.suns = SCENE_NEW(document, SceneLight, json_count(lights))};
    read_settings(json_member(pbrt, "render"), hints);
    bool seen_sky = false;
    for (uint32_t i = 0; i < json_count(lights) && document_ok(document); i++) {
        Json light = json_item(lights, i);
        const char *kind = json_read_string(json_member(light, "pbrt"), "");
        if (strcmp(kind, "distant") == 0) {
            hints->suns[hints->sun_count++] = read_sun(light);
        } else if (strcmp(kind, "infinite") == 0 && !seen_sky) {
            read_sky(document, light, hints);
            seen_sky = true;
        }
    }
    return document_ok(document);
}
