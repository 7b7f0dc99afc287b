/* One glTF file while it is being read: what every part of the importer shares. */
#pragma once

#include "base/file.h"
#include "base/threads.h"
#include "import/gltf/base64.h"
#include "import/gltf/gltf.h"
#include "import/json_read.h"

#define NO_INDEX UINT32_MAX

typedef struct Document {
    JsonSource source;
    Json root;
    const GltfOptions *options;
    uint32_t threads;
    Scene *scene;
    /* A file may be posed many times. What one pose needs goes in the scene's arena, or here if the scene will not
     * point to it. */
    Arena scratch;
    Arena *lasting; /* What every pose's scene may point to: `kept`, or the scene's arena if there is only one pose. */
    Arena cache;    /* What only the reading of later poses needs. */
    Arena kept;
    Bytes file;
    bool in_memory;     /* The caller owns `file`. */
    LiftedRuns lifted;  /* Of its JSON. */
    Bytes binary_chunk; /* A GLB's. Its data is NULL if there is none. */
    struct Demand *demand;
    /* Filled on first use, so that what the scene does not draw is never read. */
    struct Buffer *buffers;
    uint32_t buffer_count;
    struct BufferView *views;
    struct Accessor *accessors;
    SceneImage *image_slots;
    struct ImageUse *image_uses;
    struct RigidMesh **rigid_meshes; /* For each of the file's meshes, one for each primitive. */
} Document;

/* Lets the first thread that needs a result make it while the others wait. Zero is ready for use. */
typedef struct Once {
    pthread_mutex_t lock;
    bool begun;
} Once;

/* True for the one caller that must do the work and then call once_end. Later callers return after that. */
bool once_begin(Once *once);
void once_end(Once *once);

static inline bool document_ok(const Document *document) {
    return json_ok(document->root);
}

/* Like arena_allocate, but a failure also fails the document. */
void *document_allocate(Document *document, Arena *arena, size_t count, size_t size);
#define SCRATCH_NEW(document, Type, count)                                                                             \
    ((Type *)document_allocate(document, &(document)->scratch, count, sizeof(Type)))
#define CACHE_NEW(document, Type, count) ((Type *)document_allocate(document, &(document)->cache, count, sizeof(Type)))
#define LASTING_NEW(document, Type, count)                                                                             \
    ((Type *)document_allocate(document, (document)->lasting, count, sizeof(Type)))
#define SCENE_NEW(document, Type, count)                                                                               \
    ((Type *)document_allocate(document, &(document)->scene->arena, count, sizeof(Type)))

/* One of the root's arrays. */
Json document_list(const Document *document, const char *name);
/* The item of that array whose index `reference` holds. Absent if the reference is, or if it is wrong. */
Json document_follow(const Document *document, Json reference, const char *name);

Json list_follow(Json list, Json reference);
/* Likewise, but never fails the load: NULL if the reference is absent or wrong. */
const json_t *list_peek(const json_t *list, const json_t *reference);
/* The item that the user picks by name or decimal index. Fails, listing the names, if there is none. */
Json list_choose(Json list, const char *choice);

/* Fails at one of the root's arrays, as in "nodes: 12 instances are past the limit of 10". */
bool list_within(const Document *document, const char *name, double amount, uint64_t limit, const char *what);

/* Where an item stands in its array. */
static inline uint32_t item_index(Json item) {
    return (uint32_t)item.steps[item.step_count - 1].index;
}

Json extension_of(Json object, const char *name);
/* A member of `extras`, which applications may fill with anything. */
Json extra_of(Json object, const char *key);

/* A number of bytes. */
size_t read_size(Json json, size_t fallback);
Point read_point(Json json, Point fallback);
/* Sixteen numbers by columns, of which the last row is ignored. */
Transform transform_from_matrix(const double matrix[16]);

/* The largest factor that is kept: products of a few such values and a colour must still fit in a float. */
#define FACTOR_LIMIT 1e30

/* Values outside the range are brought into it, with a warning unless rounding explains them. */
float read_factor(Json json, double fallback, double low, double high);
/* Each channel from 0 to `high`. */
Vec3 read_color(Json json, float fallback, double high);
float clamp_factor(Json json, double value, double low, double high);
/* color x factor, no brighter than FACTOR_LIMIT. */
Vec3 color_scale(Vec3 color, double factor);
