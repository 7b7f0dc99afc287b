/* A scene from the caller's arrays. They mean what they would in a glTF, and are checked as one is. */
#ifndef FLUENCE_ARRAYS_H
#define FLUENCE_ARRAYS_H

#include <fluence/scene.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FLUENCE_NO_TEXTURE UINT32_MAX

/* Arrays are packed. All but the positions may be NULL. */
typedef struct fluence_mesh {
    uint32_t vertex_count, triangle_count;
    const float *positions;  /* x, y, z. */
    const uint32_t *indices; /* Three a triangle, anticlockwise seen from the front. Default: 0, 1, 2, ... */
    const float *normals;    /* x, y, z. Default: flat faces. */
    const float *uvs;        /* u, v, from the texture's top left corner. */
    const float *colors;     /* Linear RGBA, which multiplies the base colour. */
} fluence_mesh;

typedef enum fluence_wrap {
    FLUENCE_WRAP_REPEAT,
    FLUENCE_WRAP_CLAMP,
    FLUENCE_WRAP_MIRROR
} fluence_wrap;

/* sRGB as a base colour or an emission, and otherwise linear. */
typedef struct fluence_texture {
    uint32_t width, height;
    const void *texels; /* RGBA with straight alpha, top row first. */
    bool sixteen_bit;   /* Channels are uint16_t in place of uint8_t. */
    bool nearest;       /* In place of bilinear filtering. */
    fluence_wrap wrap;
} fluence_texture;

typedef enum fluence_alpha_mode {
    FLUENCE_ALPHA_OPAQUE,
    FLUENCE_ALPHA_MASK,
    FLUENCE_ALPHA_BLEND
} fluence_alpha_mode;

/* Start from fluence_default_material. Colours are linear. */
typedef struct fluence_material {
    float base_color[4];
    fluence_alpha_mode alpha_mode;
    float alpha_cutoff;
    float metallic, roughness, specular, ior;
    float emission[3]; /* Radiance. */
    float transmission;
    bool solid;          /* Transmission refracts into a volume; otherwise it crosses a thin wall. */
    float absorption[3]; /* In that volume, per unit of length. */
    bool double_sided, unlit;
    /* Indices of textures, or FLUENCE_NO_TEXTURE. Roughness is in green and metalness in blue. */
    uint32_t base_color_texture, metallic_roughness_texture, normal_texture, emission_texture;
} fluence_material;

/* White, half rough, two-sided plastic. */
fluence_material fluence_default_material(void);

typedef struct fluence_instance {
    uint32_t mesh, material;
    double transform[3][4]; /* Mesh to world, by rows. */
} fluence_instance;

typedef struct fluence_arrays {
    const fluence_mesh *meshes;
    const fluence_instance *instances;
    const fluence_material *materials;
    const fluence_texture *textures;
    uint32_t mesh_count, instance_count, material_count, texture_count;
} fluence_arrays;

/* Copies all that it needs. In the layers of ids, an instance, its node and a material are their index plus 1. */
fluence_scene *fluence_scene_from_arrays(const fluence_arrays *arrays, const fluence_scene_options *options,
                                         fluence_report *report);

#ifdef __cplusplus
}
#endif

#endif
