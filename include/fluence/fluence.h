/* Fluence: a path tracer for glTF.
 *
 *     fluence_report *report = fluence_report_create(false);
 *     fluence_renderer *renderer = fluence_renderer_create(NULL, report);
 *     fluence_scene *scene = fluence_scene_load("model.glb", NULL, report);
 *     bool ok = renderer && scene && fluence_renderer_set_scene(renderer, scene, report) &&
 *               fluence_render(renderer, NULL, report) && fluence_write_image(renderer, "model.png", NULL, report);
 *
 * In every options struct zero means the default, and a NULL struct means all defaults. A call that fails returns
 * false or NULL and leaves the cause in its report. The library never prints or exits. Strings are UTF-8.
 */
#ifndef FLUENCE_H
#define FLUENCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FLUENCE_MAX_SAMPLES 4194304
#define FLUENCE_MAX_DEPTH 1023
#define FLUENCE_MAX_IMAGE_SIDE 32768
#define FLUENCE_MAX_THREADS 1024
#define FLUENCE_MAX_BLADES 32

const char *fluence_version(void);

/* ---- Errors, warnings and notes ---- */

typedef struct fluence_report fluence_report;

typedef enum fluence_message_kind {
    FLUENCE_NOTE,   /* A choice that was made for the user. */
    FLUENCE_WARNING /* The picture may not be what the file's author meant. */
} fluence_message_kind;

typedef struct fluence_message {
    fluence_message_kind kind;
    const char *code; /* Stable across versions. A report holds one message for each code. */
    const char *text; /* One line. */
    uint64_t count;   /* How often it arose. */
} fluence_message;

/* With `strict`, a call that would warn fails instead. NULL when out of memory. */
fluence_report *fluence_report_create(bool strict);
void fluence_report_destroy(fluence_report *report);
/* The first failure, as one line that names the file, the element and the cause. NULL if there was none. */
const char *fluence_report_error(const fluence_report *report);
size_t fluence_report_message_count(const fluence_report *report);
fluence_message fluence_report_message(const fluence_report *report, size_t index);

/* ---- Scenes ---- */

typedef struct fluence_scene fluence_scene;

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
    float rotation; /* Degrees about +Y; 90 brings the map's centre from +X to +Z. */
} fluence_environment;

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
    uint32_t threads; /* Default: every core. */
} fluence_scene_options;

typedef struct fluence_scene_info {
    const char *path;   /* The file that the name led to. */
    const char *name;   /* The stem for automatic output names. */
    uint64_t triangles; /* As drawn: each instance counts. */
    uint64_t distinct_triangles;
    uint32_t meshes, instances, spheres, cubes, materials, images, punctual_lights, cameras;
    uint32_t width, height, depth;
    uint32_t samples; /* 0 where the file leaves it to the device. */
    double bounds_min[3], bounds_max[3];
} fluence_scene_info;

/* `name` is a .gltf, .glb or .json file, or a scene name: scenes/NAME.json or a key of scenes/catalog.json. */
fluence_scene *fluence_scene_load(const char *name, const fluence_scene_options *options, fluence_report *report);
void fluence_scene_destroy(fluence_scene *scene);
/* Moves an animated scene to another time, without reading or decoding again what stays as it was. The sky and the
 * automatic framing remain those of the load. After a failure the scene keeps its last pose for good. */
bool fluence_scene_pose(fluence_scene *scene, double time, fluence_report *report);
fluence_scene_info fluence_scene_describe(const fluence_scene *scene);
/* Whether `path` leads to the scene's own file, or to a model, buffer, image, sky or lens that it names. */
bool fluence_scene_has_input(const fluence_scene *scene, const char *path);
/* Empty for a camera with no name. */
const char *fluence_scene_camera_name(const fluence_scene *scene, uint32_t index);

/* Calls `visit` for each scene name under the working directory, in order. */
typedef void fluence_scene_visitor(void *user, const char *name, const char *path, bool present);
bool fluence_list_scenes(fluence_scene_visitor *visit, void *user, fluence_report *report);

/* ---- Devices ---- */

typedef enum fluence_device_kind {
    FLUENCE_DEVICE_AUTO,
    FLUENCE_DEVICE_CPU,
    FLUENCE_DEVICE_CUDA
} fluence_device_kind;

typedef enum fluence_tracer {
    FLUENCE_TRACER_AUTO,
    FLUENCE_TRACER_OPTIX,
    FLUENCE_TRACER_WIDE,
    FLUENCE_TRACER_EMBREE,
    FLUENCE_TRACER_BRUTE
} fluence_tracer;

/* "auto", "optix", "wide", "embree" or "brute"; NULL past the last. */
const char *fluence_tracer_name(fluence_tracer tracer);

typedef struct fluence_device_info {
    char id[32]; /* "cpu", "cuda:0"; or "cuda" or "optix" for a part that is missing. */
    bool usable;
    char description[512]; /* The hardware and its tracers; or why it cannot be used, and the fix. */
} fluence_device_info;

typedef void fluence_device_visitor(void *user, const fluence_device_info *device);
void fluence_list_devices(fluence_device_visitor *visit, void *user);

/* ---- Rendering ---- */

typedef struct fluence_renderer fluence_renderer;

typedef struct fluence_renderer_options {
    fluence_device_kind device;
    uint32_t device_index;
    fluence_tracer tracer;
    uint32_t threads;    /* Default: every core. */
    uint64_t max_memory; /* Bytes of GPU memory to stay within. Default: what is free. */
    bool validate_optix;
    bool no_environment_compensation; /* Sample the map without first subtracting its mean. */
    bool no_light_tree;               /* Pick lights by their power alone. */
} fluence_renderer_options;

typedef enum fluence_lens {
    FLUENCE_LENS_DEFAULT,
    FLUENCE_LENS_PINHOLE,
    FLUENCE_LENS_THIN,
    FLUENCE_LENS_REAL /* That of `lens_file`. */
} fluence_lens;

typedef enum fluence_camera_weight {
    FLUENCE_WEIGHT_SIMPLE,  /* The centre is about as bright as a pinhole's, at any f-stop. */
    FLUENCE_WEIGHT_PHYSICAL /* Pixels hold the irradiance on the film. */
} fluence_camera_weight;

typedef enum fluence_axes {
    FLUENCE_AXES_OPENGL, /* x right, y up, looking along -z. */
    FLUENCE_AXES_OPENCV  /* x right, y down, looking along +z. */
} fluence_axes;

/* In pixels from the picture's top left corner, so that the first pixel's centre is at (0.5, 0.5). */
typedef struct fluence_intrinsics {
    double fx, fy, cx, cy;
} fluence_intrinsics;

typedef struct fluence_camera_options {
    const char *name; /* One of the scene's cameras, by name or decimal index. Default: the first. */
    bool has_eye, has_look_at;
    double eye[3], look_at[3];
    double fovy; /* The full vertical angle, in degrees. */
    fluence_lens lens;
    double aperture; /* The thin lens's radius, in scene units. */
    double focus;    /* Distance to the sharp plane, in scene units. */

    fluence_intrinsics intrinsics; /* In place of `fovy`. */
    bool has_pose;
    double pose[3][4]; /* Camera to world, by rows. The eye and look_at then move it. */
    fluence_axes axes; /* The camera's own, in `pose`. */

    /* For a real lens. */
    const char *lens_file;  /* A .json file, a name under scenes/lenses, or a shipped lens. */
    double units_per_meter; /* Default: the scene's, or 1. */
    double f_stop;          /* Default: wide open. */
    bool has_blades;
    uint32_t blades; /* Of the iris, in place of the lens's own. 0 is round. */
    fluence_camera_weight weight;
    bool no_exit_pupil; /* Aim rays at the whole rear element. */
} fluence_camera_options;

typedef enum fluence_brdf {
    FLUENCE_BRDF_CONSERVING, /* Neither gains nor loses energy. */
    FLUENCE_BRDF_GLTF        /* Appendix B of the glTF specification. */
} fluence_brdf;

typedef struct fluence_progress {
    uint32_t samples_done, samples_total;
    double seconds;
    uint32_t samples_resumed; /* Those of the done that came from a checkpoint, and took none of the seconds. */
} fluence_progress;

/* Called on the rendering thread several times a second. Return false to stop and keep the samples so far. */
typedef bool fluence_progress_callback(void *user, const fluence_progress *progress);

/* What a frame can hold beside its light. See docs/film.md. */
typedef enum fluence_layer {
    FLUENCE_LAYER_DEPTH = 1 << 0,
    FLUENCE_LAYER_DISTANCE = 1 << 1,
    FLUENCE_LAYER_POSITION = 1 << 2,
    FLUENCE_LAYER_GEOMETRIC_NORMAL = 1 << 3,
    FLUENCE_LAYER_NORMAL = 1 << 4,
    FLUENCE_LAYER_BASE_COLOR = 1 << 5,
    FLUENCE_LAYER_ROUGHNESS = 1 << 6,
    FLUENCE_LAYER_METALNESS = 1 << 7,
    FLUENCE_LAYER_UV = 1 << 8,
    FLUENCE_LAYER_INSTANCE = 1 << 9, /* This and the next two hold uint32_t, and the rest floats. */
    FLUENCE_LAYER_NODE = 1 << 10,
    FLUENCE_LAYER_MATERIAL = 1 << 11,
    FLUENCE_LAYER_ERROR = 1 << 12,
    FLUENCE_LAYERS_ALL = (1 << 13) - 1
} fluence_layer;

/* Such as "base-color". NULL for what is not one layer. */
const char *fluence_layer_name(fluence_layer layer);

/* See docs/checkpoints.md. */
typedef struct fluence_checkpoint_options {
    const char *path;                  /* Resumed if it is there. Saved at intervals, and whenever sampling stops. */
    double seconds;                    /* Between saves. Default: 60. */
    uint32_t first_sample, end_sample; /* With an end, the frame is a part: these samples, the end not among them. */
    const struct fluence_output_options *output; /* What a merge's images have by default. */
} fluence_checkpoint_options;

typedef struct fluence_frame_options {
    uint32_t width, height;
    uint32_t samples;
    uint32_t depth; /* Most ray segments in a path, the camera ray included. */
    uint32_t seed;
    fluence_camera_options camera;
    /* Sampling stops at the first limit reached. With either of these, `samples` has no default. */
    double seconds;
    float noise;      /* The root mean square of the pixels' relative errors. Samples then go where they help most. */
    float clamp;      /* The most that one ray of scattered light may add to a sample. This darkens the picture. */
    bool transparent; /* Camera rays that leave the scene give alpha 0 in place of the sky. */
    uint32_t layers;  /* A set of fluence_layer. */
    bool denoise;     /* See docs/denoising.md. A part leaves this to the merge. */
    fluence_checkpoint_options checkpoint;
    fluence_brdf brdf;
    bool no_antialiasing, no_roulette, no_light_sampling, no_environment_sampling;
    bool no_compaction, sort_by_material; /* These change the schedule and never the picture. */
    bool time_stages;                     /* Fill fluence_stats.bounces. Slower: bounces then run in lockstep. */
    fluence_progress_callback *on_progress;
    void *user;
} fluence_frame_options;

/* Means for one sample of the whole frame. Shading compacts as it writes, so that has no time of its own. */
typedef struct fluence_bounce_stats {
    double alive_in, alive_out;
    double intersect_ms, sort_ms, shade_ms;
} fluence_bounce_stats;

typedef struct fluence_stats {
    const char *device;      /* "cpu" or "cuda:N". */
    const char *device_name; /* The hardware. */
    fluence_tracer tracer;
    uint32_t width, height, depth;
    uint32_t samples;         /* Those finished, in the pixels that have the most. */
    uint32_t samples_resumed; /* Those of them that came from checkpoints. Rays and times are of the rest. */
    double mean_samples;
    double noise; /* As estimated, with a noise limit or the error layer; otherwise 0. */
    uint64_t rays;
    uint64_t peak_device_bytes;
    double prepare_seconds, render_seconds;
    double generate_ms; /* With time_stages: making camera rays, a sample. */
    const fluence_bounce_stats *bounces;
    uint32_t bounce_count;
} fluence_stats;

/* Returns at once while the device starts in the background, so load the scene next. A device that cannot be had
 * fails fluence_renderer_set_scene. */
fluence_renderer *fluence_renderer_create(const fluence_renderer_options *options, fluence_report *report);
void fluence_renderer_destroy(fluence_renderer *renderer);
/* Builds the acceleration structures and fills the device. The scene must outlive its use by the renderer. */
bool fluence_renderer_set_scene(fluence_renderer *renderer, const fluence_scene *scene, fluence_report *report);
/* Follows fluence_scene_pose: rebuilds what has changed and keeps the rest, and any exposure metered so far. */
bool fluence_renderer_update_scene(fluence_renderer *renderer, fluence_report *report);
/* Renders a new frame. Stopping through the progress callback is not a failure. */
bool fluence_render(fluence_renderer *renderer, const fluence_frame_options *options, fluence_report *report);
/* Makes a frame of the checkpoints of its parts, in any order. It needs no scene. Overlaps fail, and gaps warn. */
bool fluence_merge(fluence_renderer *renderer, const char *const *paths, size_t count, fluence_report *report);
/* Both describe the last frame and last until the next. Pixels are linear RGB, top row first. */
const float *fluence_renderer_pixels(const fluence_renderer *renderer);
fluence_stats fluence_renderer_stats(const fluence_renderer *renderer);
/* Likewise, and NULL where the frame has none. The pixels are premultiplied by the alpha. */
const float *fluence_renderer_alpha(const fluence_renderer *renderer);
const void *fluence_renderer_layer(const fluence_renderer *renderer, fluence_layer layer);

/* ---- Cameras ---- */

/* As traced, in millimetres. */
typedef struct fluence_lens_info {
    const char *name;
    uint32_t surfaces; /* 0 without a real lens. */
    double focal_length, open_f_number;
    double f_number;      /* As stopped down. */
    double film_distance; /* From the rear vertex, as focused. */
    double blocked_share; /* Of camera rays. */
    uint32_t pupil_rings; /* Entries of the exit pupil's table. */
    double build_seconds;
} fluence_lens_info;

typedef struct fluence_camera_info {
    uint32_t width, height;
    fluence_intrinsics intrinsics; /* Zero if orthographic. For a real lens, those of the nearest pinhole. */
    double pose[3][4];             /* Camera to world, in OpenGL's axes. */
    fluence_lens_info lens;
} fluence_camera_info;

/* That of the last frame. The lens's name lasts until the next. */
fluence_camera_info fluence_renderer_camera(const fluence_renderer *renderer);
/* The names of the lenses that need no file. NULL past the last. */
const char *fluence_shipped_lens(uint32_t index);
/* Whether `path` leads to the file that the lens `name` is read from. */
bool fluence_lens_has_input(const char *name, const char *path);
/* Sets the pose and the intrinsics from a frame of a NeRF-style transforms.json, by file_path or decimal index; NULL is
 * the first. A size that `frame` already has is kept, and the intrinsics are scaled to it. */
bool fluence_read_camera(const char *path, const char *name, fluence_frame_options *frame, fluence_report *report);
/* Writes such a file, with a frame for each camera and the path of its image. */
bool fluence_write_cameras(const char *path, const fluence_camera_info *cameras, const char *const *images,
                           size_t count, fluence_report *report);
/* Fails or warns now, before a long render, as writing such a frame's camera to `path` would. */
bool fluence_check_camera(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                          fluence_report *report);

/* ---- Output ---- */

typedef enum fluence_view_transform {
    FLUENCE_VIEW_DEFAULT, /* The scene's own, or else punchy AgX. */
    FLUENCE_VIEW_AGX_PUNCHY,
    FLUENCE_VIEW_AGX,
    FLUENCE_VIEW_ACES,
    FLUENCE_VIEW_ACES_HILL,
    FLUENCE_VIEW_NEUTRAL,
    FLUENCE_VIEW_SRGB,
    FLUENCE_VIEW_NONE
} fluence_view_transform;

/* The view transform and the exposure apply to 8-bit files. Linear files hold the plain mean. */
typedef struct fluence_output_options {
    fluence_view_transform view_transform;
    float exposure; /* A linear factor. Default: the scene's own; metered for a glTF with punctual lights; else 1. */
    bool has_background;
    uint8_t background[3]; /* sRGB levels to put behind a transparent frame. */
} fluence_output_options;

/* Whether `path` ends in the extension of a format that can be written. */
bool fluence_is_image_path(const char *path);
/* Fails now, before a long render, where a later write to `path` is sure to. */
bool fluence_check_writable(const char *path, fluence_report *report);
/* Likewise where the format that `path` names cannot hold such a frame of that scene. */
bool fluence_check_image(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                         fluence_report *report);
/* Writes the last frame in the format that the extension names. Files appear whole or not at all, and missing
 * folders are created. */
bool fluence_write_image(fluence_renderer *renderer, const char *path, const fluence_output_options *options,
                         fluence_report *report);
/* An EXR holds the frame's layers. For an image in another format, this writes STEM.LAYER.npy and STEM.ids.json. */
bool fluence_write_layers(const fluence_renderer *renderer, const char *image_path, fluence_report *report);
/* Writes any bytes in the same way. */
bool fluence_write_file(const char *path, const void *bytes, size_t size, fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
