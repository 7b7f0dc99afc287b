#include "prepare/textures.h"

#include "kernel/view_transform.h"

#include <stdlib.h>

enum {
    LEVELS = 256,
    WIDE_LEVELS = 65536
};

/* One filled slot. Slots with the same image and reading share a texture. */
typedef struct TextureUse {
    const SceneTexture *source;
    bool srgb;
    TextureHandle *handle;
} TextureUse;

typedef struct Decoding {
    float srgb[LEVELS], linear[LEVELS];
    uint16_t *wide_srgb;      /* Made when it is first needed. */
    const SceneImage *copied; /* Uses are sorted by image, so only the last copy can serve again. */
    uint16_t *copy;
} Decoding;

static int reading(const TextureUse *use) {
    return (int)texture_reading(use->source->wrap_u, use->source->wrap_v, use->source->nearest, use->srgb);
}

static int compare_sizes(const SceneImage *a, const SceneImage *b) {
    if (a->width != b->width)
        return a->width < b->width ? -1 : 1;
    return a->height != b->height ? (a->height < b->height ? -1 : 1) : a->sixteen_bit - b->sixteen_bit;
}

static int compare_uses(const void *first, const void *second) {
    const TextureUse *a = first, *b = second;
    int by_size = compare_sizes(a->source->image, b->source->image);
    if (by_size)
        return by_size;
    uintptr_t image_a = (uintptr_t)a->source->image, image_b = (uintptr_t)b->source->image;
    return image_a != image_b ? (image_a < image_b ? -1 : 1) : reading(a) - reading(b);
}

static uint16_t *wide_srgb_levels(Arena *arena, Report *report) {
    uint16_t *levels = ARENA_NEW(arena, uint16_t, WIDE_LEVELS, report);
    for (int i = 0; levels && i < WIDE_LEVELS; i++)
        levels[i] = (uint16_t)lrintf(srgb_to_linear((float)i / (WIDE_LEVELS - 1)) * (WIDE_LEVELS - 1));
    return levels;
}

/* Texture units decode sRGB from 8 bits only. */
static const uint16_t *linear_copy(const SceneImage *image, Decoding *decoding, Arena *arena, Report *report) {
    if (decoding->copied == image)
        return decoding->copy;
    if (!decoding->wide_srgb)
        decoding->wide_srgb = wide_srgb_levels(arena, report);
    size_t count = (size_t)4 * image->width * image->height;
    const uint16_t *levels = decoding->wide_srgb;
    uint16_t *copy = ARENA_NEW(arena, uint16_t, count, report);
    if (!levels || !copy)
        return NULL;
    const uint16_t *texels = image->texels;
    for (size_t i = 0; i < count; i++)
        copy[i] = i % 4 == 3 ? texels[i] : levels[texels[i]];
    decoding->copied = image;
    return decoding->copy = copy;
}

static Texture make_texture(const TextureUse *use, Decoding *decoding, Arena *arena, Report *report) {
    const SceneImage *image = use->source->image;
    return (Texture){.texels =
                         use->srgb && image->sixteen_bit ? linear_copy(image, decoding, arena, report) : image->texels,
                     .levels = use->srgb ? decoding->srgb : decoding->linear,
                     .width = image->width,
                     .height = image->height,
                     .wrap_u = use->source->wrap_u,
                     .wrap_v = use->source->wrap_v,
                     .sixteen_bit = image->sixteen_bit,
                     .srgb = use->srgb && !image->sixteen_bit,
                     .nearest = use->source->nearest};
}

static size_t list_uses(const Scene *scene, Material *materials, TextureUse *uses) {
    size_t count = 0;
    for (uint32_t i = 0; i < scene->material_count; i++)
        for (TextureSlot slot = 0; slot < SLOT_COUNT; slot++)
            if (materials[i].values.flags & slot_flag(slot)) {
                bool srgb = slot == SLOT_BASE_COLOR || slot == SLOT_EMISSION || slot == SLOT_SPECULAR_COLOR ||
                            slot == SLOT_SHEEN_COLOR || slot == SLOT_TRANSLUCENT_COLOR;
                uses[count++] = (TextureUse){&scene->materials[i].textures[slot], srgb, &materials[i].textures[slot]};
            }
    qsort(uses, count, sizeof *uses, compare_uses);
    return count;
}

static bool assign_textures(PreparedScene *result, const TextureUse *uses, size_t count, Report *report) {
    Texture *textures = ARENA_NEW(&result->arena, Texture, count, report);
    Decoding *decoding = ARENA_NEW(&result->arena, Decoding, 1, report);
    if (!textures || !decoding)
        return false;
    for (int i = 0; i < LEVELS; i++) {
        decoding->linear[i] = (float)i / (LEVELS - 1);
        decoding->srgb[i] = srgb_to_linear(decoding->linear[i]);
    }

    result->textures = textures;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || compare_uses(&uses[i - 1], &uses[i]) != 0)
            textures[result->texture_count++] = make_texture(&uses[i], decoding, &result->arena, report);
        uses[i].handle->texture = &textures[result->texture_count - 1];
        if (!uses[i].handle->texture->texels)
            return false;
    }
    return true;
}

bool prepare_textures(Preparation *preparation, Material *materials) {
    const Scene *scene = preparation->scene;
    Arena scratch = {0};
    TextureUse *uses = ARENA_NEW(&scratch, TextureUse, (size_t)scene->material_count * SLOT_COUNT, preparation->report);
    bool ok =
        uses && assign_textures(preparation->result, uses, list_uses(scene, materials, uses), preparation->report);
    arena_release(&scratch);
    return ok;
}
