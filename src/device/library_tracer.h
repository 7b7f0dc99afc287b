/* Embree and OptiX only find the nearest face in an interval. This repeats such a search, in the rare case that it ends
 * on a back, until the answer follows ray_offer's rules for backs. */
#pragma once

#include "kernel/ray.h"

typedef struct LibraryHit {
    Hit hit;
    float t;
    uint32_t back_flags; /* The instance's flags if the face is a back, and otherwise 0. */
} LibraryHit;

typedef struct LibrarySearch {
    Hit hit;
    float from, to;
    uint32_t culled; /* The next search ignores backs on instances with any of these flags. */
} LibrarySearch;

KERNEL LibrarySearch library_search_begin(const Ray *ray) {
    LibrarySearch search = {hit_none(), 0.0f, ray->t_max, 0};
    return search;
}

/* True if there must be another search. */
KERNEL bool library_search_accept(LibrarySearch *search, const Ray *ray, LibraryHit found) {
    if (found.hit.instance == NO_INDEX)
        return false;
    float tie = ray_tie_distance(ray, found.t);
    search->from = float_max(found.t - tie, 0.0f);
    if (ray->from_camera && (found.back_flags & INSTANCE_ONE_SIDED & ~search->culled)) {
        search->culled = INSTANCE_ONE_SIDED;
        return true;
    }
    search->hit = found.hit;
    if (!(found.back_flags & INSTANCE_BACK_YIELDS & ~search->culled))
        return false;
    search->to = found.t + tie;
    search->culled |= INSTANCE_BACK_YIELDS;
    return true;
}
