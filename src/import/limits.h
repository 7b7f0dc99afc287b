/* How much a file may ask for. Each is checked before the work that it bounds, and docs/limits.md lists them. */
#pragma once

#include <stdint.h>

#define MAX_JSON_BYTES (UINT64_C(1) << 30)
#define MAX_JSON_ITEMS (UINT64_C(1) << 22)  /* Of one array or object: nodes, accessors, camera frames. */
#define MAX_JSON_VALUES (UINT64_C(1) << 25) /* Keys included. */

#define MAX_MESHES (UINT64_C(1) << 20)
#define MAX_MATERIALS (UINT64_C(1) << 20) /* Of one file. */
#define MAX_IMAGES (UINT64_C(1) << 15)

/* These are totals for a glTF, or for an assembly of them. */
#define MAX_INSTANCES (UINT64_C(1) << 27)
#define MAX_PRIMITIVES (UINT64_C(1) << 22)
#define MAX_PRIMITIVE_PARTS (UINT64_C(1) << 26) /* Attributes and morph targets. */
#define MAX_VERTICES (UINT64_C(1) << 30)
#define MAX_TRIANGLES (UINT64_C(1) << 30)
#define MAX_MORPHED_VERTICES (UINT64_C(1) << 32) /* Vertices times the targets that move them. */
#define MAX_ACCESSOR_NUMBERS (UINT64_C(1) << 32)
#define MAX_MESHOPT_BYTES (UINT64_C(1) << 34)
#define MAX_ANIMATED_NUMBERS (UINT64_C(1) << 24) /* Those that one pose sets. */
#define MAX_TEXELS (UINT64_C(1) << 33)

/* No bytes in the file vouch for the count of an accessor that has no view. */
#define MAX_IMPLICIT_COUNT (UINT64_C(1) << 24)
#define MAX_ACCESSOR_COUNT INT32_MAX
#define MAX_MESHOPT_RATIO 1024 /* Two bits for each byte of a block of 256 equal vertices. */

#define MAX_LENS_BYTES (UINT64_C(1) << 20)
#define MAX_MAP_TEXELS (UINT64_C(1) << 29) /* The widest lat-long map. */
#define MAX_EXR_CHANNELS 256
#define MAX_JPEG_SCANS 256 /* Each is a pass over the whole image, and encoders write about ten. */
