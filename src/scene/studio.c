#include "scene/studio.h"

enum {
    WIDTH = 512,
    HEIGHT = 256
};

/* A glowing rectangle at distance 1 that faces the origin. */
typedef struct Softbox {
    float azimuth, elevation; /* Degrees, from +Z toward +X and from the horizon. */
    float half_width, half_height;
    float radiance;
    float soft_edge; /* The share of the half size over which it fades. */
} Softbox;

/* They go all the way round, so that metal has something to show from every side. The bright ones hang above what a
 * level camera sees, and the fill is too soft to distract when it is in the picture. */
static const Softbox SOFTBOXES[] = {
    {-36, 42, 0.48f, 0.36f, 6.5f, 0.3f},  /* Key. */
    {48, 8, 0.75f, 0.75f, 1.0f, 0.9f},    /* Fill. */
    {122, 42, 0.26f, 0.36f, 6.0f, 0.3f},  /* Rim. */
    {-126, 40, 0.36f, 0.26f, 4.0f, 0.3f}, /* Second rim. */
};

enum {
    SOFTBOX_COUNT = sizeof SOFTBOXES / sizeof *SOFTBOXES
};

static const float FLOOR_RADIANCE = 0.22f, CEILING_RADIANCE = 0.44f;

/* The axes are divided by the half sizes, so that the box's edges lie at 1. */
typedef struct SoftboxFrame {
    Vec3 toward, across, up;
} SoftboxFrame;

static SoftboxFrame softbox_frame(const Softbox *box) {
    float azimuth = box->azimuth * PI / 180, elevation = box->elevation * PI / 180;
    Vec3 toward = vec3(sinf(azimuth) * cosf(elevation), sinf(elevation), cosf(azimuth) * cosf(elevation));
    Vec3 across = vec3(cosf(azimuth), 0, -sinf(azimuth));
    return (SoftboxFrame){toward, vec3_scale(across, 1 / box->half_width),
                          vec3_scale(vec3_cross(toward, across), 1 / box->half_height)};
}

static float smooth_ramp(float share) {
    float t = saturate(share);
    return t * t * (3 - 2 * t);
}

static float softbox_radiance(const Softbox *box, const SoftboxFrame *frame, Vec3 direction) {
    float depth = vec3_dot(direction, frame->toward);
    if (depth <= 0)
        return 0;
    float x = fabsf(vec3_dot(direction, frame->across)) / depth, y = fabsf(vec3_dot(direction, frame->up)) / depth;
    return box->radiance * smooth_ramp((1 - x) / box->soft_edge) * smooth_ramp((1 - y) / box->soft_edge);
}

bool studio_create(SceneEnvironment *environment, Arena *arena, Report *report) {
    Vec3 *texels = ARENA_NEW(arena, Vec3, WIDTH * HEIGHT, report);
    if (!texels)
        return false;
    SoftboxFrame frames[SOFTBOX_COUNT];
    for (int i = 0; i < SOFTBOX_COUNT; i++)
        frames[i] = softbox_frame(&SOFTBOXES[i]);
    Vec2 headings[WIDTH];
    for (int x = 0; x < WIDTH; x++) {
        float angle = 2 * PI * (((float)x + 0.5f) / WIDTH - 0.5f);
        headings[x] = vec2(cosf(angle), sinf(angle));
    }

    for (int y = 0; y < HEIGHT; y++) {
        float polar = PI * ((float)y + 0.5f) / HEIGHT, height = cosf(polar), radius = sinf(polar);
        float backdrop = float_mix(FLOOR_RADIANCE, CEILING_RADIANCE, smooth_ramp(0.5f + 0.7f * height));
        for (int x = 0; x < WIDTH; x++) {
            Vec3 direction = vec3(radius * headings[x].x, height, radius * headings[x].y);
            float radiance = backdrop;
            for (int i = 0; i < SOFTBOX_COUNT; i++)
                radiance += softbox_radiance(&SOFTBOXES[i], &frames[i], direction);
            texels[y * WIDTH + x] = vec3_all(radiance);
        }
    }
    environment->width = WIDTH;
    environment->height = HEIGHT;
    environment->texels = texels;
    return true;
}
