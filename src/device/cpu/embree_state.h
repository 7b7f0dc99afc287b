/* What building Embree's scenes and querying them share. */
#pragma once

#include "device/cpu/embree.h"

#if FLUENCE_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
#else
#include <embree3/rtcore.h>
#endif

/* In the world scene, a geometry's id is the index of its instance. */
struct Embree {
    Arena arena;
    const KernelScene *scene;
    Report *report; /* While building. */
    bool failed;
    RTCDevice device;
    RTCScene world;
    RTCScene *shared_meshes;
    uint32_t shared_mesh_count; /* By the time they are released, `scene` may hold another pose. */
};

/* Callbacks for geometry. A shape's user data is its instance. */
void embree_filter_alpha(const struct RTCFilterFunctionNArguments *arguments);
void embree_filter_shadow(const struct RTCFilterFunctionNArguments *arguments);
void embree_intersect_shape(const struct RTCIntersectFunctionNArguments *arguments);
void embree_occlude_by_shape(const struct RTCOccludedFunctionNArguments *arguments);
