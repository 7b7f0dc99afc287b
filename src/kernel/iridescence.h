/* Interference in a thin film, as in KHR_materials_iridescence: Belcour and Barla 2017, "A Practical Extension to
 * Microfacet Theory for the Modeling of Varying Iridescence", with Schlick's formula at both faces of the film. */
#pragma once

#include "kernel/fresnel.h"

/* The Fourier transform of one Gaussian in the eye's response over wavenumber. Units are micrometres. */
KERNEL float response_transform(float phase, float mean, float variance) {
    return cosf(mean * phase) * expf(-variance * square(phase));
}

/* The mean of cos(2 pi delay / wavelength) over the spectrum of each Rec. 709 primary. `delay` is in nanometres. */
KERNEL Vec3 interference_color(float delay) {
    float phase = 2e-3f * PI * delay;
    Vec3 xyz = vec3(0.8462f * response_transform(phase, 1.6810f, 4.3278e-3f) +
                        0.1538f * response_transform(phase, 2.2399f, 4.5282e-3f),
                    response_transform(phase, 1.7953f, 9.3046e-3f), response_transform(phase, 2.2084f, 6.6121e-3f));
    /* Each row sums to 1, so that a flat spectrum stays grey. */
    return vec3(vec3_dot(xyz, vec3(2.6897f, -1.2759f, -0.4138f)), vec3_dot(xyz, vec3(-1.0221f, 1.9783f, 0.0438f)),
                vec3_dot(xyz, vec3(0.0612f, -0.2245f, 1.1633f)));
}

typedef struct FilmPath {
    float ior;
    float top;          /* The reflectance of the film's upper face. */
    float lower_weight; /* Schlick's, at its lower face. */
    Vec3 once, twice;   /* The interference after that many round trips. */
} FilmPath;

KERNEL FilmPath film_path(float ior, float thickness, float cosine) {
    float inner_cosine = refracted_cosine(cosine, ior), delay = 2.0f * ior * thickness * inner_cosine;
    FilmPath path = {ior, float_mix(square(index_contrast(ior)), 1.0f, schlick_weight(cosine)),
                     schlick_weight(inner_cosine), interference_color(delay), interference_color(2.0f * delay)};
    return path;
}

/* Airy's sum to the second order, in one channel. */
KERNEL float film_channel(const FilmPath *path, float base_f0, float once, float twice) {
    float base_contrast = sqrtf(float_min(base_f0, 0.9999f));
    float contrast = index_contrast((1.0f + base_contrast) / ((1.0f - base_contrast) * path->ior));
    float lower = float_mix(square(contrast), 1.0f, path->lower_weight);
    float round_trip = float_min(path->top * lower, 0.9999f), passed = 1.0f - path->top;
    float from_below = square(passed) * lower / (1.0f - round_trip);
    /* Reflection off a denser medium turns the phase by pi. */
    float amplitude = copysignf(sqrtf(round_trip), -contrast);
    return saturate(path->top + from_below + 2.0f * (from_below - passed) * amplitude * (once + amplitude * twice));
}

/* Of the film over a base that would reflect `base_f0` in air. */
KERNEL Vec3 film_reflectance(const FilmPath *path, Vec3 base_f0) {
    return vec3(film_channel(path, base_f0.x, path->once.x, path->twice.x),
                film_channel(path, base_f0.y, path->once.y, path->twice.y),
                film_channel(path, base_f0.z, path->once.z, path->twice.z));
}

/* A film's colour is taken at one angle for all facets. That keeps the albedo tables exact under it. */
KERNEL Fresnel fresnel_with_film(Fresnel bare, Vec3 reflectance, float weight) {
    return fresnel_between(vec3_mix(bare.f0, reflectance, weight), vec3_mix(bare.f90, reflectance, weight));
}
