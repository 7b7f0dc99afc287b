#include "prepare/stages.h"

#include "kernel/accumulate.h"

/* Beyond this the products in the ray tests would overflow. */
#define LARGEST_RADIUS 1e13

static Point nearest_to_zero(Bounds bounds) {
    return (Point){fmin(fmax(0, bounds.min.x), bounds.max.x), fmin(fmax(0, bounds.min.y), bounds.max.y),
                   fmin(fmax(0, bounds.min.z), bounds.max.z)};
}

static float film_scale(double brightest) {
    int exponent = brightest > 0 ? ilogb(brightest) + 1 : 0;
    return (float)exp2(fmin(fmax(FILM_LIGHT_BITS - exponent, -120), 120));
}

bool prepare_scene(const Scene *scene, const PrepareOptions *options, PreparedScene *prepared, Report *report) {
    *prepared = (PreparedScene){.origin = nearest_to_zero(scene->bounds), .kernel.albedo = &albedo_tables};
    if (!(scene_radius(scene) <= LARGEST_RADIUS))
        return report_fail(report, "%s: the scene's radius is %g units; the limit is %g", scene->path,
                           scene_radius(scene), LARGEST_RADIUS);

    Preparation preparation = {.scene = scene, .options = options, .result = prepared, .report = report};
    if (!prepare_materials(&preparation) || !prepare_geometry(&preparation) || !prepare_media(&preparation) ||
        !prepare_environment(&preparation) || !prepare_lights(&preparation))
        return false;
    prepared->kernel.film_scale = film_scale(preparation.brightest);
    return true;
}

void prepared_release(PreparedScene *prepared) {
    arena_release(&prepared->arena);
    *prepared = (PreparedScene){0};
}
