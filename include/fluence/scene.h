/* Loading a scene, and what is in it. */
#ifndef FLUENCE_SCENE_H
#define FLUENCE_SCENE_H

#include <fluence/report.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fluence_scene fluence_scene;
typedef struct fluence_sky fluence_sky;

/* Transmission without a volume. By default thin in a glTF and solid in a scene JSON. */
typedef enum fluence_glass {
    FLUENCE_GLASS_DEFAULT,
    FLUENCE_GLASS_THIN,
    FLUENCE_GLASS_SOLID
} fluence_glass;

/* Backs of one-sided faces. By default as glTF has them in a glTF, and like their fronts in a scene JSON. */
typedef enum fluence_sides {
    FLUENCE_SIDES_DEFAULT,
    FLUENCE_SIDES_GLTF,
    FLUENCE_SIDES_BOTH
} fluence_sides;

typedef enum fluence_environment_kind {
    FLUENCE_ENVIRONMENT_DEFAULT, /* The scene's own, or the studio for a bare model. */
    FLUENCE_ENVIRONMENT_NONE,
    FLUENCE_ENVIRONMENT_STUDIO,
    FLUENCE_ENVIRONMENT_COLOR,
    FLUENCE_ENVIRONMENT_FILE
} fluence_environment_kind;

typedef struct fluence_environment {
    fluence_environment_kind kind;
    const char *file; /* A lat-long .hdr or .exr. */
    float color[3];   /* Linear radiance. */
    bool has_strength, has_rotation;
    float strength;
    float rotation;   /* Degrees about +Y; 90 brings the map's centre from +X to +Z. */
    fluence_sky *sky; /* For FLUENCE_ENVIRONMENT_FILE, in place of `file`. */
} fluence_environment;

/* Decodes a lat-long .hdr or .exr once, for any number of scenes on any threads. It must outlive them. Those of the
 * strength that is rendered first also share its sampling tables, whatever their rotation. 0 threads is every core. */
fluence_sky *fluence_sky_load(const char *file, uint32_t threads, fluence_report *report);
void fluence_sky_destroy(fluence_sky *sky);

typedef struct fluence_scene_options {
    fluence_environment environment;
    fluence_glass glass;
    fluence_sides sides;
    bool has_light_scale;
    float light_scale;                /* Replaces the factor on punctual lights: 1 in a glTF, 1/683 in a scene JSON. */
    const char *const *allowed_paths; /* Folders that a glTF may read from besides its own. */
    size_t allowed_path_count;
    const char *scene;     /* One of a glTF's scenes, by name or decimal index. Default: the file's choice. */
    const char *animation; /* One of a glTF's animations, likewise. */
    const char *variant;   /* One of a glTF's material variants, likewise. */
    bool has_time;
    double time;   /* Seconds into the animation. */
    bool ground;   /* Add a floor under it, of which the camera sees only the shadows. Frames are then transparent. */
    bool keep_uvs; /* Read UVs that no texture needs, for FLUENCE_LAYER_UV. */
    bool animated; /* Keep its files open for fluence_scene_pose. The strings here must then outlive the scene. */
    /* Centre the posed model on the origin and scale its longest side to 1. Its lights, volumes and cameras follow,
     * so that its picture stays the same. Labels and the caller's cameras are in the new units. */
    bool normalize;
    uint32_t threads; /* Default: every core. */
} fluence_scene_options;

typedef struct fluence_scene_info {
    const char *path;   /* The file that the name led to. */
    const char *name;   /* For automatic output names. It comes from the file, so it may hold any text. */
    uint64_t triangles; /* As drawn: each instance counts. */
    uint64_t distinct_triangles;
    uint32_t meshes, instances, spheres, cubes, materials, images, punctual_lights, cameras;
    uint32_t width, height, depth;
    uint32_t samples; /* 0 where the file leaves it to the device. */
    double bounds_min[3], bounds_max[3];
    double scale, offset[3]; /* A point p of the file is at scale * p + offset. Only `normalize` changes them. */
    uint32_t variants, animations;
    double animation_seconds; /* When the chosen animations end; 0 without one. */
    bool has_light;           /* A lamp, an emitter or a sky. */
} fluence_scene_info;

/* `name` is a .gltf, .glb or .json file, or a scene name: scenes/NAME.json or a key of scenes/catalog.json. */
fluence_scene *fluence_scene_load(const char *name, const fluence_scene_options *options, fluence_report *report);
/* The bytes of a .glb or .gltf, which only an `animated` scene needs afterwards. It may read no file outside
 * `allowed_paths`. `name`, or NULL, stands for its path: in messages, and as the start of relative URIs. */
fluence_scene *fluence_scene_from_memory(const void *bytes, size_t size, const char *name,
                                         const fluence_scene_options *options, fluence_report *report);
void fluence_scene_destroy(fluence_scene *scene);
/* Moves an animated scene to another time, without reading or decoding again what stays as it was. The sky and the
 * automatic framing remain those of the load. After a failure the scene keeps its last pose for good. */
bool fluence_scene_pose(fluence_scene *scene, double time, fluence_report *report);
fluence_scene_info fluence_scene_describe(const fluence_scene *scene);
/* Whether `path` leads to the scene's own file, or to a model, buffer, image, sky or lens that it names. */
bool fluence_scene_has_input(const fluence_scene *scene, const char *path);
/* Calls `visit` for each of those paths, whether or not a file is there. */
typedef void fluence_path_visitor(void *user, const char *path);
void fluence_scene_list_inputs(const fluence_scene *scene, fluence_path_visitor *visit, void *user);
/* Each is empty where there is no name. */
const char *fluence_scene_camera_name(const fluence_scene *scene, uint32_t index);
const char *fluence_scene_variant_name(const fluence_scene *scene, uint32_t index);
const char *fluence_scene_animation_name(const fluence_scene *scene, uint32_t index);

/* Calls `visit` for each scene name under the working directory, in order. */
typedef void fluence_scene_visitor(void *user, const char *name, const char *path, bool present);
bool fluence_list_scenes(fluence_scene_visitor *visit, void *user, fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
