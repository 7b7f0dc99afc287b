/* A map that many scenes share. */
#pragma once

#include "kernel/environment.h"
#include "scene/scene.h"

#include <pthread.h>

/* A map as kernels read it, at one strength. */
typedef struct SkyTables {
    Environment environment; /* Not yet turned. */
    double sampled_radiance, brightest;
    float strength;
    bool is_compensated;
} SkyTables;

struct fluence_sky {
    Arena arena;
    const char *path; /* NULL for the studio. */
    SceneEnvironment map;

    /* The first renderer to need tables leaves them here, and they never change afterwards. */
    pthread_mutex_t lock;
    Arena table_arena;
    SkyTables tables;
    uint64_t table_id; /* 0 until then. No two skies have the same, not even one after the other. */
};
