/* Devices, and frames on them. */
#ifndef FLUENCE_RENDER_H
#define FLUENCE_RENDER_H

#include <fluence/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FLUENCE_MAX_SAMPLES 4194304
#define FLUENCE_MAX_DEPTH 1023
#define FLUENCE_MAX_IMAGE_SIDE 32768
#define FLUENCE_MAX_THREADS 1024
#define FLUENCE_MAX_BLADES 32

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
/* Those that the driver shows. This starts none of them. */
uint32_t fluence_gpu_count(void);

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
    double fovy;         /* The full vertical angle, in degrees. */
    double ortho_height; /* In its place: makes the view orthographic, and this many scene units high. */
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

/* Called very often, and from any thread. Return true to give up the frame at once: the call then fails. */
typedef bool fluence_cancel_callback(void *user);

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
    FLUENCE_LAYER_INSTANCE = 1 << 9,
    FLUENCE_LAYER_NODE = 1 << 10,
    FLUENCE_LAYER_MATERIAL = 1 << 11,
    FLUENCE_LAYER_ERROR = 1 << 12,
    /* These hold uint32_t, and the rest floats. */
    FLUENCE_LAYERS_OF_IDS = FLUENCE_LAYER_INSTANCE | FLUENCE_LAYER_NODE | FLUENCE_LAYER_MATERIAL,
    FLUENCE_LAYERS_ALL = (1 << 13) - 1
} fluence_layer;

/* Such as "base-color". NULL for what is not one layer. */
const char *fluence_layer_name(fluence_layer layer);
/* The layer whose name is the `length` bytes at `name`, or 0. */
uint32_t fluence_layer_named(const char *name, size_t length);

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
    fluence_cancel_callback *is_cancelled;
    void *user; /* For both. */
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
 * fails fluence_renderer_set_scene. Calls on a renderer, and fluence_list_devices, change the calling thread's current
 * CUDA device. */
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

#ifdef __cplusplus
}
#endif

#endif
