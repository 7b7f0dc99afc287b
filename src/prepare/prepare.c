#include "prepare/stages.h"

#include "kernel/accumulate.h"

static float film_scale(double brightest) {
    int exponent = brightest > 0 ? ilogb(fmin(brightest, LARGEST_VALUE)) + 1 : 0;
    return (float)exp2(fmin(FILM_LIGHT_BITS - exponent, 120));
}

static bool prepare_layer(Preparation *preparation, SceneLayer layer) {
    bool ok = layer == LAYER_LOOK       ? prepare_materials(preparation) && prepare_environment(preparation)
              : layer == LAYER_GEOMETRY ? prepare_geometry(preparation) && prepare_media(preparation)
                                        : prepare_lights(preparation);
    PreparedScene *result = preparation->result;
    result->layers[layer] = (PreparedLayer){result->arena, result->kernel, preparation->instances,
                                            preparation->sky_radiance, preparation->brightest};
    result->arena = (Arena){0};
    return ok;
}

bool prepare_layers(const Scene *scene, const PrepareOptions *options, SceneLayer first, PreparedScene *prepared,
                    Report *report) {
    if (!(bounds_radius(scene->bounds) <= LARGEST_RADIUS))
        return report_fail(report, "%s: the scene's radius is %g units; the limit is %g", scene->path,
                           bounds_radius(scene->bounds), LARGEST_RADIUS);
    for (SceneLayer layer = first; layer < LAYER_COUNT; layer++)
        arena_release(&prepared->layers[layer].arena);
    if (first == LAYER_LOOK)
        *prepared = (PreparedScene){0};

    PreparedLayer kept = first ? prepared->layers[first - 1] : (PreparedLayer){.kernel.albedo = &albedo_tables};
    prepared->kernel = kept.kernel;
    prepared->origin = bounds_nearest(scene->bounds, (Point){0});
    Preparation preparation = {.scene = scene,
                               .options = options,
                               .result = prepared,
                               .report = report,
                               .instances = kept.instances,
                               .sky_radiance = kept.sky_radiance,
                               .brightest = kept.brightest};
    for (SceneLayer layer = first; layer < LAYER_COUNT; layer++)
        if (!prepare_layer(&preparation, layer))
            return false;
    prepared->kernel.film_scale = film_scale(preparation.brightest);
    return true;
}

bool prepare_scene(const Scene *scene, const PrepareOptions *options, PreparedScene *prepared, Report *report) {
    *prepared = (PreparedScene){0};
    return prepare_layers(scene, options, LAYER_LOOK, prepared, report);
}

void prepared_release(PreparedScene *prepared) {
    for (SceneLayer layer = 0; layer < LAYER_COUNT; layer++)
        arena_release(&prepared->layers[layer].arena);
    *prepared = (PreparedScene){0};
}
