/* Ray queries through Embree 3 or 4. */
#pragma once

#include "base/arena.h"
#include "kernel/ray.h"

typedef struct Embree Embree;

/* Embree reads the scene's vertices and triangles in place. */
Embree *embree_create(const KernelScene *scene, uint32_t threads, Report *report);
void embree_destroy(Embree *embree);

Hit embree_closest(const Embree *embree, const Ray *ray);
/* The colour channels that stay clear. */
uint32_t embree_shadow(const Embree *embree, const Ray *ray);
