/* The solids that a path is inside, by material. The one that it entered last fills the space.
 *
 * Where two solids touch, a tracer returns the front of the next and skips the back of the last. So on entering a
 * solid, a path forgets those that do not overlap it, which also ends a stay behind an open mesh. */
#pragma once

#include "kernel/kernel_scene.h"

enum {
    MEDIUM_BITS = 21,
    MOST_MEDIA = 3,
    MEDIUM_MASK = (1 << MEDIUM_BITS) - 1,
};

/* From the low end, MOST_MEDIA fields with a material's index plus 1, innermost first. The top bit says that the path
 * has taken the colour of its wavelength. */
typedef struct Media {
    uint64_t bits;
} Media;

#define MEDIA_COLORED (1ull << 63)

KERNEL Media media_none(void) {
    Media media = {0};
    return media;
}

/* The material `level` steps out from the innermost. NO_INDEX is air. */
KERNEL uint32_t media_material(Media media, uint32_t level) {
    return ((uint32_t)(media.bits >> MEDIUM_BITS * level) & MEDIUM_MASK) - 1;
}

KERNEL Media media_emptied(Media media) {
    media.bits &= MEDIA_COLORED;
    return media;
}

/* If there is no room, the outermost is forgotten. */
KERNEL Media media_pushed(Media media, uint32_t material) {
    media.bits = (media.bits & MEDIA_COLORED) | (media.bits << MEDIUM_BITS & ~MEDIA_COLORED) | (material + 1);
    return media;
}

KERNEL Media media_entered(const Material *materials, Media media, uint32_t material) {
    Media beyond = media_emptied(media);
    for (uint32_t level = MOST_MEDIA; level-- > 0;) {
        uint32_t outer = media_material(media, level);
        if (outer != NO_INDEX && (materials[outer].medium_bit & materials[material].overlapped_media))
            beyond = media_pushed(beyond, outer);
    }
    return media_pushed(beyond, material);
}

/* Where a material is listed. One that is not is taken for another face of the innermost solid. */
KERNEL uint32_t media_level(Media media, uint32_t material) {
    for (uint32_t level = 0; level < MOST_MEDIA; level++)
        if (media_material(media, level) == material)
            return level;
    return 0;
}

KERNEL Media media_left(Media media, uint32_t level) {
    uint64_t inner = (1ull << MEDIUM_BITS * level) - 1;
    media.bits = (media.bits & (MEDIA_COLORED | inner)) | ((media.bits & ~MEDIA_COLORED) >> MEDIUM_BITS & ~inner);
    return media;
}

KERNEL Vec3 media_transmittance(const KernelScene *scene, Media media, float distance, uint32_t features) {
    uint32_t material = media_material(media, 0);
    if (!(features & FEATURE_HISTORY) || material == NO_INDEX)
        return vec3_all(1.0f);
    Vec3 depth = vec3_scale(scene->materials[material].absorption, -distance);
    return vec3(expf(depth.x), expf(depth.y), expf(depth.z));
}
