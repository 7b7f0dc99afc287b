/* These hashes are stored. So that a later release finds the same ones, each value goes in under a label that never
 * changes, and zero goes in as nothing: a new field whose zero means "as before" then disturbs no old hash. */
#include "render/fingerprint.h"

#include <stdlib.h>
#include <xxhash.h>

static void mix_bytes(uint64_t *hash, const char *label, const void *bytes, size_t size) {
    if (bytes && size)
        *hash = XXH3_64bits_withSeed(bytes, size, XXH3_64bits_withSeed(label, strlen(label), *hash));
}

static void mix_unless_zero(uint64_t *hash, const char *label, const void *value, size_t size) {
    const uint8_t *bytes = value;
    if (bytes[0] || memcmp(bytes, bytes + 1, size - 1) != 0)
        mix_bytes(hash, label, value, size);
}

/* For a value without padding. */
#define MIX(label, value) mix_unless_zero(hash, label, &(value), sizeof(value))
#define MIX_ARRAY(label, pointer, count) mix_bytes(hash, label, pointer, (size_t)(count) * sizeof *(pointer))
/* Keeps one element's values apart from the next one's. */
#define MIX_ELEMENT(label, index) mix_bytes(hash, label, &(index), sizeof(index))

/* ---- Images: many slots may share one, which is read once ---- */

typedef struct ImageHash {
    const SceneImage *image;
    uint64_t hash;
} ImageHash;

typedef struct ImageHashes {
    ImageHash *entries;
    size_t count;
} ImageHashes;

static int compare_images(const void *first, const void *second) {
    uintptr_t a = (uintptr_t)((const ImageHash *)first)->image, b = (uintptr_t)((const ImageHash *)second)->image;
    return (a > b) - (a < b);
}

static void mix_image(uint64_t *hash, const SceneImage *image) {
    MIX("width", image->width);
    mix_bytes(hash, "texels", image->texels, (size_t)image->width * image->height * (image->sixteen_bit ? 8 : 4));
    MIX("height", image->height);
}

static bool hash_images(const Scene *scene, Arena *arena, ImageHashes *images, Report *report) {
    ImageHash *entries = ARENA_NEW(arena, ImageHash, (size_t)scene->material_count * SLOT_COUNT, report);
    if (!entries)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < scene->material_count; i++)
        for (int slot = 0; slot < SLOT_COUNT; slot++)
            if (scene->materials[i].textures[slot].image)
                entries[count++].image = scene->materials[i].textures[slot].image;
    qsort(entries, count, sizeof *entries, compare_images);
    for (size_t i = 0; i < count; i++) {
        if (i > 0 && entries[i].image == entries[i - 1].image)
            entries[i].hash = entries[i - 1].hash;
        else
            mix_image(&entries[i].hash, entries[i].image);
    }
    *images = (ImageHashes){entries, count};
    return true;
}

/* ---- The scene ---- */

static void mix_texture(uint64_t *hash, const SceneTexture *texture, const ImageHashes *images) {
    const ImageHash *found =
        bsearch(&(ImageHash){.image = texture->image}, images->entries, images->count, sizeof *found, compare_images);
    MIX("image", found->hash);
    MIX("wrap u", texture->wrap_u);
    MIX("wrap v", texture->wrap_v);
    MIX("nearest", texture->nearest);
    MIX("uv set", texture->uv_set);
    MIX("uv transform", texture->uv_transform);
}

static void mix_layers(uint64_t *hash, const Layers *layers) {
    MIX("coat", layers->coat);
    MIX("coat roughness", layers->coat_roughness);
    MIX("coat normal scale", layers->coat_normal_scale);
    MIX("sheen color", layers->sheen_color);
    MIX("sheen roughness", layers->sheen_roughness);
    MIX("anisotropy", layers->anisotropy);
    MIX("anisotropy direction", layers->anisotropy_direction);
    MIX("film", layers->film);
    MIX("film ior", layers->film_ior);
    MIX("film thickness", layers->film_thickness);
    MIX("film thinnest", layers->film_thinnest);
    MIX("translucency", layers->translucency);
    MIX("translucent color", layers->translucent_color);
}

static void mix_material(uint64_t *hash, const SceneMaterial *material, const ImageHashes *images) {
    MIX("base color", material->base_color);
    MIX("alpha", material->alpha);
    MIX("alpha cutoff", material->alpha_cutoff);
    MIX("alpha mode", material->alpha_mode);
    MIX("metallic", material->metallic);
    MIX("roughness", material->roughness);
    MIX("normal scale", material->normal_scale);
    MIX("emission", material->emission);
    MIX("specular", material->specular);
    MIX("specular color", material->specular_color);
    MIX("mapped glossiness", material->mapped_glossiness);
    MIX("ior", material->ior);
    MIX("transmission", material->transmission);
    MIX("solid", material->solid);
    MIX("absorption", material->absorption);
    MIX("dispersion", material->dispersion);
    MIX("double sided", material->double_sided);
    MIX("unlit", material->unlit);
    mix_layers(hash, &material->layers);
    for (uint32_t slot = 0; slot < SLOT_COUNT; slot++) {
        if (material->textures[slot].image) {
            MIX_ELEMENT("slot", slot);
            mix_texture(hash, &material->textures[slot], images);
        }
    }
}

static void mix_mesh(uint64_t *hash, const SceneMesh *mesh) {
    MIX_ARRAY("indices", mesh->indices, (size_t)3 * mesh->triangle_count);
    MIX_ARRAY("positions", mesh->positions, mesh->vertex_count);
    MIX_ARRAY("normals", mesh->normals, mesh->vertex_count);
    MIX_ARRAY("tangents", mesh->tangents, mesh->vertex_count);
    MIX_ARRAY("uv 0", mesh->uvs[0], mesh->vertex_count);
    MIX_ARRAY("uv 1", mesh->uvs[1], mesh->vertex_count);
    MIX_ARRAY("colors", mesh->colors, mesh->vertex_count);
}

static void mix_instance(uint64_t *hash, const SceneInstance *instance) {
    MIX("to world", instance->to_world);
    MIX("shape", instance->shape);
    MIX("mesh", instance->mesh);
    MIX("material", instance->material);
    MIX("light group", instance->light_group);
    MIX("light mask", instance->light_mask);
    MIX("light only", instance->light_only);
    MIX("ground", instance->ground);
}

static void mix_light(uint64_t *hash, const SceneLight *light) {
    MIX("kind", light->kind);
    MIX("position", light->position);
    MIX("direction", light->direction);
    MIX("intensity", light->intensity);
    MIX("range", light->range);
    MIX("inner angle", light->inner_angle);
    MIX("outer angle", light->outer_angle);
    MIX("smoothstep edge", light->smoothstep_edge);
    MIX("light group", light->light_group);
}

static void mix_sky(uint64_t *hash, const SceneEnvironment *sky) {
    MIX("sky width", sky->width);
    MIX_ARRAY("sky", sky->texels, (size_t)sky->width * sky->height);
    MIX("sky strength", sky->strength);
    MIX("sky rotation", sky->rotation);
}

bool fingerprint_scene(const Scene *scene, uint64_t *hash, Report *report) {
    Arena arena = {0};
    ImageHashes images;
    if (!hash_images(scene, &arena, &images, report))
        return false;
    *hash = 0;
    for (uint32_t i = 0; i < scene->material_count; i++) {
        MIX_ELEMENT("materials", i);
        mix_material(hash, &scene->materials[i], &images);
    }
    for (uint32_t i = 0; i < scene->mesh_count; i++) {
        MIX_ELEMENT("meshes", i);
        mix_mesh(hash, &scene->meshes[i]);
    }
    for (uint32_t i = 0; i < scene->instance_count; i++) {
        MIX_ELEMENT("instances", i);
        mix_instance(hash, &scene->instances[i]);
    }
    for (uint32_t i = 0; i < scene->light_count; i++) {
        MIX_ELEMENT("lights", i);
        mix_light(hash, &scene->lights[i]);
    }
    mix_sky(hash, &scene->environment);
    arena_release(&arena);
    return true;
}

/* ---- The settings ---- */

static void mix_lens(uint64_t *hash, const Prescription *lens, const fluence_camera_options *options) {
    for (uint32_t i = 0; i < lens->surface_count; i++) {
        const LensSurface *surface = &lens->surfaces[i];
        MIX_ELEMENT("surfaces", i);
        MIX("curvature", surface->curvature);
        MIX("thickness", surface->thickness);
        MIX("ior", surface->ior);
        MIX("rim", surface->rim);
        MIX("conic", surface->conic);
        MIX_ARRAY("aspheric", surface->aspheric, surface->term_count);
    }
    MIX("stop", lens->stop);
    MIX("sensor height", lens->sensor_height);
    MIX("focusing surface", lens->focusing_surface);
    MIX("closest gap", lens->closest_gap);
    MIX("blades", *(options->has_blades ? &options->blades : &lens->blades));
    MIX("f-stop", options->f_stop);
    MIX("weight", options->weight);
    MIX("no exit pupil", options->no_exit_pupil);
}

static void mix_view(uint64_t *hash, const View *view) {
    const SceneCamera *camera = &view->camera;
    MIX("width", view->width);
    MIX("height", view->height);
    MIX("stretch", view->stretch);
    MIX("shift", view->shift);
    MIX("eye", camera->eye);
    MIX("right", camera->right);
    MIX("up", camera->up);
    MIX("forward", camera->forward);
    MIX("fovy", camera->fovy);
    MIX("half height", camera->half_height);
    MIX("aperture", camera->aperture);
    if (camera->aperture > 0 || view->lens)
        MIX("focus", camera->focus);
    if (view->lens)
        MIX("units per mm", view->lens->units_per_mm);
}

uint64_t fingerprint_settings(const fluence_renderer *renderer) {
    const fluence_frame_options *options = &renderer->frame_options;
    uint64_t result = 0, *hash = &result;
    mix_view(hash, &renderer->view);
    if (renderer->view.lens)
        mix_lens(hash, &renderer->mounted.prescription, &options->camera);
    MIX("depth", renderer->frame.depth);
    MIX("seed", options->seed);
    MIX("noise", options->noise);
    MIX("clamp", options->clamp);
    MIX("brdf", options->brdf);
    MIX("no antialiasing", options->no_antialiasing);
    MIX("no roulette", options->no_roulette);
    MIX("no light sampling", options->no_light_sampling);
    MIX("no sky sampling", options->no_environment_sampling);
    MIX("no sky compensation", renderer->options.no_environment_compensation);
    MIX("no light tree", renderer->options.no_light_tree);
    MIX("planes", renderer->frame.film.planes);
    MIX("measures noise", renderer->frame.film.measures_noise);
    return result;
}
