/* The memory that rendering a scene is certain to take on the host. */
#pragma once

#include "scene/scene.h"

/* Fails if the instances and the kernel's copy of the meshes would by themselves exceed `memory` bytes. */
bool footprint_check(const Scene *scene, double memory, Report *report);
