/* What scene/scene.h says that importers ensure. */
#pragma once

#include "scene/scene.h"

#include <stdio.h>
#include <stdlib.h>

/* Aborts, which is what a fuzzer takes for a finding. */
#define PROMISE(condition)                                                                                             \
    ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: broken promise: %s\n", __FILE__, __LINE__, #condition), abort()))

bool floats_are_finite(const void *floats, size_t size);
bool doubles_are_finite(const void *doubles, size_t size);

/* Every index is in range and every number is finite. */
void promise_valid_scene(const Scene *scene);
