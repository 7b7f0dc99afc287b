/* Shapes and whole glTF files, each placed by a transform, to one scene. */
#pragma once

#include "import/gltf/gltf.h"

#define MODEL_OWN_MATERIALS UINT32_MAX

typedef struct Placement {
    Transform to_world;
    ShapeKind shape;
    uint32_t model;    /* Of a mesh. */
    uint32_t material; /* One that the scene already has, or MODEL_OWN_MATERIALS. */
    bool light_only;
} Placement;

typedef struct ModelFile {
    const char *path;
    bool both_sides;
    GltfFile *kept;
} ModelFile;

typedef struct Assembly {
    Placement *placements;
    ModelFile *model_files;
    uint32_t placement_count, model_count;
} Assembly;

/* The limit on the instances and lights of all placements, and on their meshes and materials. */
bool assembly_check_count(double count, const char *path, Report *report);

/* Loads each model once, sets the scene's meshes, instances and lights, and adds to its materials. Each
 * model file's both_sides replaces that of `options`, and so does its `kept` if they have one. */
bool assembly_build(const Assembly *assembly, const GltfOptions *options, Scene *scene, Report *report);
