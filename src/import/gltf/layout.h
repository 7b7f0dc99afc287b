/* How numbers lie in memory before they are converted. The Draco shim reads this as C++. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With glTF's codes. */
typedef enum ComponentType {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8 = 5121,
    COMPONENT_INT16 = 5122,
    COMPONENT_UINT16 = 5123,
    COMPONENT_INT32 = 5124,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT = 5126
} ComponentType;

typedef struct Layout {
    const uint8_t *data; /* Of any alignment. NULL stands for zeros. */
    size_t stride;
    uint32_t count;
    uint32_t width; /* Components in an element. */
    ComponentType type;
    bool normalized;
} Layout;
