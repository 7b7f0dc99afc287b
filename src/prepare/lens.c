#include "prepare/lens.h"

#include "base/clock.h"
#include "prepare/exit_pupil.h"

enum {
    BISECTIONS = 50
};

/* The kernel's z runs the other way, so sags change sign. */
static void reverse_surfaces(const Prescription *prescription, Lens *lens) {
    lens->face_count = prescription->surface_count;
    lens->iris.face = lens->face_count - 1 - prescription->stop;
    for (uint32_t i = 0; i < lens->face_count; i++) {
        const LensSurface *surface = &prescription->surfaces[lens->face_count - 1 - i];
        double ior_ahead = surface == prescription->surfaces ? 1 : surface[-1].ior;
        double rim_squared = surface->rim * surface->rim;
        lens->faces[i] = (LensFace){(float)surface->thickness, (float)-surface->curvature, (float)rim_squared,
                                    (float)(surface->ior / ior_ahead)};
        lens->figures[i] = (LensFigure){.conic = (float)surface->conic, .term_count = surface->term_count};
        for (uint32_t k = 0; k < surface->term_count; k++)
            lens->figures[i].terms[k] = (float)(-surface->aspheric[k] * pow(rim_squared, k + 2));
        lens->aspheres |= (uint64_t)(surface->conic != 0 || surface->term_count) << i;
    }
}

/* The share of a unit circle that straight blades at `apothem` leave open. */
static double open_share(uint32_t blades, double apothem) {
    double half_sector = M_PI / blades, half_edge = fmin(acos(apothem), half_sector);
    return (apothem * apothem * tan(half_edge) + half_sector - half_edge) / half_sector;
}

/* Leaves `share` of the stop's area open. Blades come in from the rim, so near full aperture the corners are round. */
static void close_iris(Lens *lens, uint32_t blades, double share) {
    float *rim_squared = &lens->faces[lens->iris.face].rim_squared;
    if (blades == 0) {
        *rim_squared *= (float)share;
        return;
    }
    double narrow = 0, wide = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double middle = (narrow + wide) / 2;
        *(open_share(blades, middle) < share ? &narrow : &wide) = middle;
    }
    lens->iris.blades = blades;
    lens->iris.apothem = (float)wide * sqrtf(*rim_squared);
    lens->iris.turn = vec2((float)cos(2 * M_PI / blades), (float)sin(2 * M_PI / blades));
    *rim_squared *= fminf(square((float)(wide / cos(M_PI / blades))), 1);
}

typedef struct Marginal {
    double pupil_radius, stop_height;
} Marginal;

/* The widest ray from the centre of the film that gets through within `limit` of the entrance pupil's centre. A real
 * ray, since a fast lens's paraxial pupil is several percent off. */
static Marginal marginal_ray(const Lens *lens, double limit) {
    Marginal found = {0};
    float inside = 0, outside = PI / 2;
    for (int i = 0; i < BISECTIONS; i++) {
        float angle = (inside + outside) / 2;
        LensRay ray = {.direction = {sinf(angle), 0, cosf(angle)}};
        bool passes = lens_trace(lens, &ray);
        double radius = fabsf(ray.origin.x - (ray.origin.z + lens->pupil_depth) * ray.direction.x / ray.direction.z);
        *(passes && radius <= limit ? &inside : &outside) = angle;
        found.pupil_radius = inside == angle ? radius : found.pupil_radius;
    }
    Lens rear_half = *lens;
    rear_half.face_count = lens->iris.face + 1;
    LensRay ray = {.direction = {sinf(inside), 0, cosf(inside)}};
    lens_trace(&rear_half, &ray);
    found.stop_height = fabsf(ray.origin.x);
    return found;
}

/* The share of the stop's area that `f_stop` leaves open. F-numbers hold at infinity focus. */
static double rate_lens(const Prescription *prescription, double f_stop, fluence_lens_info *info) {
    FirstOrder optics = prescription_first_order(prescription);
    Lens lens = {.pupil_depth = (float)optics.pupil_depth};
    reverse_surfaces(prescription, &lens);
    lens.faces[0].gap = (float)optics.back_focus;
    info->focal_length = optics.focal_length;
    info->open_f_number = optics.focal_length / (2 * marginal_ray(&lens, INFINITY).pupil_radius);
    info->f_number = fmax(f_stop, info->open_f_number);
    if (f_stop <= info->open_f_number)
        return 1;
    double height = marginal_ray(&lens, optics.focal_length / (2 * f_stop)).stop_height;
    return height * height / lens.faces[lens.iris.face].rim_squared;
}

static void stop_down(Lens *lens, const Prescription *prescription, const fluence_camera_options *options, double share,
                      Report *report) {
    if (share < 1)
        close_iris(lens, options->has_blades ? options->blades : prescription->blades, share);
    else if (options->f_stop > 0 || options->has_blades)
        report_note(report, "lens-wide-open", "%s is wide open, with a round stop; a larger --f-stop closes it",
                    prescription->name);
}

static bool find_pupils(Lens *lens, const Prescription *prescription, const fluence_camera_options *options,
                        uint32_t threads, Report *report) {
    const LensSurface *rear = &prescription->surfaces[prescription->surface_count - 1];
    if (options->no_exit_pupil)
        exit_pupil_cover_rear(lens, (float)surface_rim_sag(rear));
    else
        exit_pupil_tabulate(lens, (float)surface_rim_sag(rear), threads);
    double area = exit_pupil_area(lens);
    lens->weight_per_area = (float)(1 / (options->weight == FLUENCE_WEIGHT_PHYSICAL ? pow(rear->thickness, 2) : area));
    return (area > 0 && isnormal(lens->weight_per_area)) ||
           report_fail(report, "%s: no light reaches the centre of the film", prescription->name);
}

bool prepare_lens(Prescription *prescription, const fluence_camera_options *options, uint32_t threads, View *view,
                  Lens *lens, fluence_lens_info *info, Report *report) {
    double start = clock_seconds(), units_per_mm = view->camera.units_per_meter / 1000;
    *info = (fluence_lens_info){.name = prescription->name,
                                .surfaces = prescription->surface_count,
                                .pupil_rings = options->no_exit_pupil ? 0 : LENS_PUPIL_RINGS};
    double open = rate_lens(prescription, options->f_stop, info);
    if (!prescription_focus(prescription, view->camera.focus / units_per_mm))
        return report_fail(report, "%s cannot focus as near as %.3g mm; raise --focus or lower --units-per-meter",
                           prescription->name, view->camera.focus / units_per_mm);
    FirstOrder focused = prescription_first_order(prescription);
    info->film_distance = prescription->surfaces[prescription->surface_count - 1].thickness;

    memset(lens, 0, sizeof *lens);
    double film_radius = prescription->sensor_height / 2 * hypot((double)view->width / view->height, 1);
    lens->rings_per_mm = (float)(LENS_PUPIL_RINGS / film_radius);
    lens->image_scale = (float)focused.image_scale;
    lens->pupil_depth = (float)focused.pupil_depth;
    lens->units_per_mm = (float)units_per_mm;
    reverse_surfaces(prescription, lens);
    stop_down(lens, prescription, options, open, report);
    if (!find_pupils(lens, prescription, options, threads, report))
        return false;
    view->lens = lens;
    view->camera.fovy = 2 * atan(prescription->sensor_height / 2 / focused.image_scale);
    info->build_seconds = clock_seconds() - start;
    return true;
}
