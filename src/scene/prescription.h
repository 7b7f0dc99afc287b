/* A real lens as its designer tabulates it, and its first-order optics. Lengths are millimetres, and surfaces run from
 * the scene to the film. */
#pragma once

#include "kernel/lens.h"

enum {
    LENS_NAME_SIZE = 128
};

typedef struct LensSurface {
    double curvature; /* Positive when its centre is on the film side. */
    double thickness; /* To the next vertex, or to the film at infinity focus. */
    double ior;       /* On the film side. */
    double rim;       /* The clear radius, over all of which the surface exists. */
    double conic;
    double aspheric[LENS_MAX_TERMS]; /* A4, A6, ... */
    uint32_t term_count;
} LensSurface;

/* The importer ensures that it forms a real image of a distant scene, and has an entrance pupil. */
typedef struct Prescription {
    char name[LENS_NAME_SIZE];
    LensSurface surfaces[LENS_MAX_SURFACES];
    uint32_t surface_count;
    uint32_t stop;   /* Flat, with one medium on both sides. */
    uint32_t blades; /* Of the iris. 0 if it is round. */
    double sensor_height;
    uint32_t focusing_surface; /* Its thickness runs to `closest_gap` as the lens focuses. */
    double closest_gap;        /* 0 if the lens moves as a whole. */
} Prescription;

typedef struct FirstOrder {
    double focal_length;
    double back_focus;  /* From the rear vertex to the image of a distant point. */
    double pupil_depth; /* Of the entrance pupil, behind the front vertex. */
    double image_scale; /* The film height of a ray through the pupil's centre, over its slope. */
} FirstOrder;

FirstOrder prescription_first_order(const Prescription *lens);

/* Makes the plane at `distance` from the entrance pupil sharp: by the focusing gap as far as that goes, and then by the
 * last thickness. False if no film behind the lens could show it. */
bool prescription_focus(Prescription *lens, double distance);

/* Of the rim from the vertex, towards the film. */
double surface_rim_sag(const LensSurface *surface);
