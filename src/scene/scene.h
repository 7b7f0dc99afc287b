/* The scene as its author means it. Importers validate it, so every index is in range and every number is finite, and
 * they apply the conventions of the file's format, so nothing later asks where it came from. */
#pragma once

#include "base/file.h"
#include "kernel/layers.h"
#include "kernel/texture_slot.h"
#include "scene/transform.h"

/* RGBA with straight alpha, top row first, as stored: the slot that reads it decides whether it is sRGB. */
typedef struct SceneImage {
    uint32_t width, height;
    bool sixteen_bit; /* Channels are uint16_t in place of uint8_t. */
    const void *texels;
} SceneImage;

typedef struct SceneTexture {
    const SceneImage *image; /* NULL for none. */
    TextureWrap wrap_u, wrap_v;
    bool nearest;
    uint32_t uv_set;          /* Index into SceneMesh.uvs. */
    float uv_transform[2][3]; /* Rows; acts on (u, v, 1). */
} SceneTexture;

typedef enum AlphaMode {
    ALPHA_OPAQUE,
    ALPHA_MASK,
    ALPHA_BLEND
} AlphaMode;

/* glTF's metallic-roughness model. Factors are linear and within the ranges that glTF allows. */
typedef struct SceneMaterial {
    Vec3 base_color;
    float alpha, alpha_cutoff;
    AlphaMode alpha_mode;
    float metallic, roughness, normal_scale;
    Vec3 emission; /* Radiance, with the strength multiplied in. */
    float specular;
    Vec3 specular_color;
    float mapped_glossiness; /* Roughness gains this times 1 - alpha of the specular colour's map. */
    float ior;               /* At least 1, or 0 for a Fresnel term of 1. */
    float transmission;
    bool solid;       /* Transmission refracts into a volume; otherwise it crosses a thin wall. */
    Vec3 absorption;  /* In that volume, per world unit. */
    float dispersion; /* 20 over its Abbe number. */
    Layers layers;
    bool double_sided, unlit;
    SceneTexture textures[SLOT_COUNT];
    uint32_t id; /* For labels: its place in the file, from 1. */
} SceneMaterial;

enum {
    SCENE_UV_SETS = 2
};

/* One glTF primitive, posed. It has at least one triangle. Arrays other than positions and indices may be NULL. */
typedef struct SceneMesh {
    uint32_t vertex_count, triangle_count;
    const uint32_t *indices; /* Three a triangle, anticlockwise seen from the front. */
    const Vec3 *positions;
    const Vec3 *normals;  /* Of any length. NULL means flat faces. */
    const Vec4 *tangents; /* Only beside normals. w is the sign of the bitangent. */
    const Vec2 *uvs[SCENE_UV_SETS];
    const Vec4 *colors;
} SceneMesh;

typedef enum ShapeKind {
    SHAPE_MESH,
    SHAPE_SPHERE, /* Radius 0.5 about the origin. */
    SHAPE_CUBE    /* From -0.5 to 0.5. */
} ShapeKind;

typedef struct SceneInstance {
    Transform to_world; /* May mirror or flatten. */
    ShapeKind shape;
    uint32_t mesh, material;
    uint32_t node_id;     /* For labels: the place in the file of its node or object, from 1. */
    uint32_t light_group; /* Of its emission: 0 to 31. */
    uint32_t light_mask;  /* Bit k: lit by group k. Bit 0 is always set. */
    bool light_only;      /* A lamp with no body: it stops no ray, and all but camera rays collect its emission. */
    bool ground;          /* Camera rays see only the shadows on it. */
} SceneInstance;

typedef enum PunctualKind {
    PUNCTUAL_POINT,
    PUNCTUAL_SPOT,
    PUNCTUAL_DIRECTIONAL
} PunctualKind;

typedef struct SceneLight {
    PunctualKind kind;
    Point position;
    Point direction;                /* Unit; the way the light travels. */
    Vec3 intensity;                 /* Radiant intensity, or irradiance if directional, with the light scale applied. */
    float range;                    /* 0 for no limit. */
    float inner_angle, outer_angle; /* Radians from the axis. */
    bool smoothstep_edge;           /* Otherwise glTF's squared ramp. */
    uint32_t light_group;
} SceneLight;

typedef struct SceneCamera {
    const char *name; /* Never NULL. */
    Point eye;
    Point right, up, forward; /* Orthonormal. Right is forward x up, or its opposite in a mirrored camera. */
    double fovy;              /* The full vertical angle in radians. 0 when orthographic. */
    double half_height;       /* Of an orthographic view. */
    double aspect;            /* Width over height. 0 if not stated. */
    bool thin_lens;
    double aperture;        /* Radius. */
    double focus;           /* Distance to the sharp plane. 0 if not stated. */
    const char *lens_file;  /* NULL unless the file asks for a real lens. */
    double target_distance; /* To the point that it looks at. 0 if not stated. */
    Point vertical;         /* What stays upright when it is aimed anew. Zero means +Y. */
    double units_per_meter; /* Sizes a real lens. 0 if not stated. */
} SceneCamera;

/* A lat-long map of linear RGB, top row first, finite and not negative. A constant sky is one texel. */
typedef struct SceneEnvironment {
    uint32_t width, height;
    const Vec3 *texels; /* NULL for a black sky. */
    float strength;
    float rotation;      /* Radians. */
    fluence_sky *shared; /* Owns the texels, if other scenes have them too. */
} SceneEnvironment;

typedef struct Bounds {
    Point min, max;
} Bounds;

/* From a file's coordinates to the scene's. Zero where they are the same. */
typedef struct Rescaling {
    Point centre; /* Becomes the origin. */
    double unit;  /* The length that becomes 1. */
} Rescaling;

/* A file that the scene names, whether or not it had to be read. */
typedef struct SceneInput {
    const char *path;
    FileId file;
    const struct SceneInput *next;
} SceneInput;

/* What a new pose can change. All that is built from a scene is built in this order, each layer on those before it. */
typedef enum SceneLayer {
    LAYER_LOOK,     /* Materials, textures and the sky. */
    LAYER_GEOMETRY, /* Meshes and instances. */
    LAYER_LIGHTS,
    LAYER_COUNT
} SceneLayer;

/* What an animated scene keeps, to be posed again. */
typedef struct SceneMotion {
    void (*close)(struct SceneMotion *motion);
    Bounds first_bounds;             /* Before any rescaling. Automatic framing stays on these. */
    uint64_t revisions[LAYER_COUNT]; /* How many poses had their first change in each layer. */
} SceneMotion;

/* Of the ids from 1 to `count`. Each is UTF-8, or NULL. */
typedef struct SceneNames {
    const char **names;
    uint32_t count;
} SceneNames;

typedef struct fluence_scene {
    Arena arena;             /* Owns all that the scene points to, but for the sky. */
    Arena environment_arena; /* Apart, since a model has `arena` to itself while it loads. */
    const char *path, *name;
    const SceneInput *inputs;
    SceneMotion *motion; /* NULL unless it is animated. */
    SceneMesh *meshes;
    SceneInstance *instances;
    SceneMaterial *materials;
    SceneLight *lights;
    SceneCamera *cameras;
    uint32_t mesh_count, instance_count, material_count, light_count, camera_count, image_count;
    SceneNames node_names, material_names, variant_names, animation_names;
    double animation_seconds; /* When the chosen animations end. */
    SceneEnvironment environment;
    Bounds bounds;          /* Of all instances, in world space. */
    Rescaling rescaling;    /* Applied to each pose. */
    uint32_t width, height; /* 0 where they follow from the camera. */
    uint32_t depth;
    uint32_t samples;              /* 0 where the file leaves it to the device. */
    bool meter_exposure;           /* Its lights are in photometric units, so 8-bit output needs metering. */
    fluence_output_options output; /* Zero where the file does not say. */
} Scene;

/* glTF's defaults: white, fully metallic, fully rough, one-sided. */
SceneMaterial scene_default_material(void);

/* The slot whose UV set a material's tangents follow. NULL if it needs none. The slot may be empty. */
const SceneTexture *scene_tangent_slot(const SceneMaterial *material);

/* Empty where there is none. */
static inline const char *scene_name_of(const SceneNames *names, uint32_t id) {
    return id >= 1 && id <= names->count && names->names[id - 1] ? names->names[id - 1] : "";
}

/* Does nothing for a NULL path. */
bool scene_add_input(Scene *scene, const char *path, Report *report);

/* Whether any light or instance shines. The environment does not count. */
bool scene_has_light(const Scene *scene);
/* Here it does. */
bool scene_is_lit(const Scene *scene);

/* Fills in a width or height of 0, from the scene's size or else from a camera's aspect. */
void scene_frame_size(const Scene *scene, double camera_aspect, uint32_t *width, uint32_t *height);
