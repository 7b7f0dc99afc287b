/* Whether any camera ray through a patch of the picture can meet the scene. Pixels that see only sky need no rays. */
#pragma once

#include "kernel/camera.h"
#include "kernel/wide_bvh.h"

enum {
    BEAM_PLANES = 4
};

/* The points p, measured from the eye, with dot(normal, p) >= offset on every side. */
typedef struct Beam {
    Vec3 eye;
    Vec3 normals[BEAM_PLANES];
    float offsets[BEAM_PLANES];
} Beam;

/* The rays of other cameras start all over a lens. */
KERNEL bool camera_has_beams(const Camera *camera) {
    return !camera->lens && camera->aperture == 0.0f;
}

KERNEL void beam_set_side(Beam *beam, uint32_t side, const Camera *camera, Vec3 inward, float edge) {
    beam->normals[side] = camera->orthographic ? inward : vec3_add_scaled(inward, camera->forward, -edge);
    beam->offsets[side] = camera->orthographic ? edge : 0.0f;
}

/* The corners are in pixels. */
KERNEL Beam camera_beam(const Camera *camera, Vec2 top_left, Vec2 bottom_right) {
    Vec3 first = camera_film_point(camera, top_left), last = camera_film_point(camera, bottom_right);
    Beam beam;
    beam.eye = camera->eye;
    beam_set_side(&beam, 0, camera, camera->right, float_min(first.x, last.x));
    beam_set_side(&beam, 1, camera, vec3_negate(camera->right), -float_max(first.x, last.x));
    beam_set_side(&beam, 2, camera, camera->up, float_min(first.y, last.y));
    beam_set_side(&beam, 3, camera, vec3_negate(camera->up), -float_max(first.y, last.y));
    return beam;
}

/* In doubt, it does. The margin is many times what rounding could do here, in the camera and in a ray's tests. */
KERNEL bool beam_meets_box(const Beam *beam, Vec3 low, Vec3 high) {
    float margin = 0x1p-17f * (vec3_sum(vec3_max(vec3_abs(low), vec3_abs(high))) + vec3_sum(vec3_abs(beam->eye)));
    bool meets = true;
    UNROLL
    for (uint32_t side = 0; side < BEAM_PLANES; side++) {
        Vec3 normal = beam->normals[side];
        Vec3 deepest =
            vec3_max(vec3_mul(normal, vec3_sub(low, beam->eye)), vec3_mul(normal, vec3_sub(high, beam->eye)));
        meets &= !(vec3_sum(deepest) + margin * vec3_sum(vec3_abs(normal)) < beam->offsets[side]);
    }
    return meets;
}

KERNEL Vec3 wide_corner(const WideNode *node, const uint32_t x[2], const uint32_t y[2], const uint32_t z[2],
                        uint32_t slot) {
    uint32_t word = slot / 4, shift = slot % 4 * 8;
    Vec3 bytes =
        vec3((float)(x[word] >> shift & 0xffu), (float)(y[word] >> shift & 0xffu), (float)(z[word] >> shift & 0xffu));
    Vec3 steps = vec3(bits_to_float(node->step_x_and_inner_mask), bits_to_float(node->step_y_and_primitive_mask),
                      bits_to_float(node->step_z));
    return vec3_add(node->origin, vec3_mul(bytes, steps));
}

/* Bit s: the beam meets the box in slot s. */
KERNEL uint32_t beam_node_hits(const Beam *beam, const WideNode *node) {
    uint32_t hits = 0;
    UNROLL
    for (uint32_t slot = 0; slot < WIDE_SLOTS; slot++)
        hits |= (uint32_t)beam_meets_box(beam, wide_corner(node, node->x.low, node->y.low, node->z.low, slot),
                                         wide_corner(node, node->x.high, node->y.high, node->z.high, slot))
                << slot;
    return hits;
}

/* Whether it meets the box of any leaf of the world's tree. */
KERNEL bool beam_meets_scene(const Beam *beam, const WideBvh *bvh) {
    uint32_t pending[WIDE_MAX_DEPTH * WIDE_SLOTS], count = 0;
    pending[count++] = 0;
    while (count) {
        WideNode node = LOAD(&bvh->nodes[pending[--count]]);
        uint32_t hits = beam_node_hits(beam, &node), inner = wide_inner_mask(&node);
        if (hits & wide_primitive_mask(&node))
            return true;
        for (uint32_t slot = 0; slot < WIDE_SLOTS; slot++)
            if ((hits & inner) >> slot & 1)
                pending[count++] = node.first_child + wide_rank(inner, slot);
    }
    return false;
}
