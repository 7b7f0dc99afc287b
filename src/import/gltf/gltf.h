/* glTF 2.0, as .gltf or .glb, to a validated scene. */
#pragma once

#include "base/file.h"
#include "scene/scene.h"

/* A file that stays open between loads, with all that was decoded of it. */
typedef struct Document GltfFile;

typedef struct GltfOptions {
    /* Unless its data is NULL, the file itself, which must last while the file is open. The path then only names it,
     * and its folder is not allowed. */
    Bytes contents;
    bool solid_glass;      /* Transmission refracts even without a volume. */
    bool both_sides;       /* Every material is double-sided. */
    bool smoothstep_spots; /* In place of glTF's squared ramp. */
    float light_scale;     /* Multiplies punctual lights. It has no default: 0 darkens them. */
    bool skip_materials;   /* The caller replaces them all: every instance gets one default, and no image is read. */
    bool keep_uvs;         /* Read TEXCOORD_0 where the material reads no set. */
    bool ground;           /* Not for the reader: whoever completes the scene adds it. */
    const char *const *allowed_paths; /* Folders that the file may read from besides its own. */
    size_t allowed_path_count;
    uint32_t threads;
    const char *scene;     /* A name or decimal index. NULL for the file's default. */
    const char *animation; /* Likewise. NULL for all of them, played together. */
    const char *variant;   /* Likewise. NULL for the primitives' own materials. */
    bool posed;            /* Play the animation up to `time`. Naming one implies it. */
    double time;           /* Seconds. */
    /* Unless NULL, the first load leaves the file here, even if it fails. Later ones may differ only in `time`, and
     * reuse what that does not change. Their scenes all point into the file. */
    GltfFile **kept;
} GltfOptions;

/* What the root's extras.pbrt asks for. Zero where it is silent. */
typedef struct GltfHints {
    uint32_t width, height;
    uint32_t depth; /* In ray segments. */
    bool has_sky;
    Vec3 sky_color;
    const char *sky_file; /* An existing map that the file may read, or NULL for a sky of sky_color. */
    SceneLight *suns;     /* Not among the scene's lights, since they are not photometric. */
    uint32_t sun_count;
} GltfHints;

static inline bool path_is_gltf(const char *path) {
    return path_has_extension(path, ".gltf") || path_has_extension(path, ".glb");
}

/* Fills the meshes, instances, materials, lights, cameras, inputs and image_count of a scene, allocating in its arena,
 * which the caller releases on failure too. Cameras are in depth-first order of their nodes. A file with nothing to
 * draw is no error here. With NULL `hints`, extras.pbrt is ignored. */
bool gltf_load(const char *path, const GltfOptions *options, Scene *scene, GltfHints *hints, Report *report);
/* Holds a file against the limits without loading it, and gives the instances and lights of all its nodes. */
bool gltf_count_placed(const char *path, const GltfOptions *options, double *count, Report *report);
/* Does nothing to NULL. */
void gltf_close(GltfFile *file);
