#include "scene/prescription.h"

static const double FARTHEST_FOCUS = 1e7; /* Past 10 km the table's own distances hold. */

enum {
    BISECTIONS = 50
};

typedef struct ParaxialRay {
    double height, slope;
} ParaxialRay;

/* From the plane of the front vertex to just behind surface `last`. */
static ParaxialRay trace_to(const Prescription *lens, uint32_t last, ParaxialRay ray) {
    double ior = 1;
    for (uint32_t i = 0; i <= last; i++) {
        const LensSurface *surface = &lens->surfaces[i];
        ray.slope = (ior * ray.slope - ray.height * surface->curvature * (surface->ior - ior)) / surface->ior;
        ray.height += i < last ? ray.slope * surface->thickness : 0;
        ior = surface->ior;
    }
    return ray;
}

static ParaxialRay trace_through(const Prescription *lens, ParaxialRay ray) {
    return trace_to(lens, lens->surface_count - 1, ray);
}

static double height_on_film(const Prescription *lens, ParaxialRay behind) {
    return behind.height + behind.slope * lens->surfaces[lens->surface_count - 1].thickness;
}

FirstOrder prescription_first_order(const Prescription *lens) {
    const ParaxialRay parallel = {1, 0}, tilted = {0, 1};
    double stop_scale = trace_to(lens, lens->stop, parallel).height;
    double pupil_depth = trace_to(lens, lens->stop, tilted).height / stop_scale;
    ParaxialRay marginal = trace_through(lens, parallel), chief = trace_through(lens, (ParaxialRay){-pupil_depth, 1});
    return (FirstOrder){.focal_length = -1 / (marginal.slope * lens->surfaces[lens->surface_count - 1].ior),
                        .back_focus = -marginal.height / marginal.slope,
                        .pupil_depth = pupil_depth,
                        .image_scale = height_on_film(lens, chief)};
}

/* A ray from the axis at `distance`, behind the lens. */
static ParaxialRay ray_from_subject(const Prescription *lens, double distance) {
    return trace_through(lens, (ParaxialRay){1 - prescription_first_order(lens).pupil_depth / distance, 1 / distance});
}

static double blur_with_gap(Prescription *lens, double gap, double distance) {
    lens->surfaces[lens->focusing_surface].thickness = gap;
    return height_on_film(lens, ray_from_subject(lens, distance));
}

static void set_focusing_gap(Prescription *lens, double distance) {
    double far = lens->surfaces[lens->focusing_surface].thickness, near = lens->closest_gap;
    double far_blur = blur_with_gap(lens, far, distance), near_blur = blur_with_gap(lens, near, distance);
    for (int i = 0; i < BISECTIONS && far_blur * near_blur < 0; i++) {
        double middle = (far + near) / 2;
        *(blur_with_gap(lens, middle, distance) * far_blur > 0 ? &far : &near) = middle;
    }
    lens->surfaces[lens->focusing_surface].thickness = fabs(far_blur) < fabs(near_blur) ? far : near;
}

bool prescription_focus(Prescription *lens, double distance) {
    if (distance > FARTHEST_FOCUS)
        return true;
    if (lens->closest_gap > 0)
        set_focusing_gap(lens, distance);
    ParaxialRay ray = ray_from_subject(lens, distance);
    LensSurface *rear = &lens->surfaces[lens->surface_count - 1];
    rear->thickness = -ray.height / ray.slope;
    return distance > prescription_first_order(lens).pupil_depth && ray.slope < 0 &&
           rear->thickness > fmax(surface_rim_sag(rear), 0);
}

double surface_rim_sag(const LensSurface *surface) {
    double c = surface->curvature, squared = surface->rim * surface->rim;
    double sag = c * squared / (1 + sqrt(1 - (1 + surface->conic) * c * c * squared));
    for (uint32_t i = 0; i < surface->term_count; i++)
        sag += surface->aspheric[i] * pow(squared, i + 2);
    return sag;
}
