/* The stages of prepare_layers, in their order. Each fills its part of the KernelScene and adds its features. */
#pragma once

#include "prepare/prepare.h"
#include "scene/bounds.h"

/* Beyond this the products in the ray tests would overflow. */
#define LARGEST_RADIUS 1e13

typedef struct Preparation {
    const Scene *scene;
    const PrepareOptions *options;
    PreparedScene *result;
    Report *report;
    Instance *instances; /* The result's, still open to later stages. */
    double sky_radiance; /* The mean of what is sampled of it. */
    double brightest;    /* The most radiance that a pixel can be expected to hold. */
} Preparation;

bool prepare_materials(Preparation *preparation);
bool prepare_environment(Preparation *preparation);
bool prepare_geometry(Preparation *preparation);
bool prepare_media(Preparation *preparation);
bool prepare_lights(Preparation *preparation);
