#include "import/gltf/animation.h"

#include "import/gltf/accessor.h"
#include "import/skim.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

typedef enum Interpolation {
    INTERPOLATION_LINEAR,
    INTERPOLATION_STEP,
    INTERPOLATION_CUBIC
} Interpolation;

typedef struct Curve {
    Interpolation interpolation;
    Elements times, values;
    size_t width; /* Numbers in one value. A cubic key has three values: in-tangent, value, out-tangent. */
    bool is_rotation;
} Curve;

/* The property that a channel drives. */
typedef struct Target {
    json_t *holder; /* An object, or an array with `key` in decimal. NULL if there is no such thing. */
    const char *key;
} Target;

/* ---- Curves ---- */

static Interpolation read_interpolation(Json json) {
    const char *name = json_read_string(json, "LINEAR");
    if (strcmp(name, "STEP") == 0)
        return INTERPOLATION_STEP;
    if (strcmp(name, "CUBICSPLINE") == 0)
        return INTERPOLATION_CUBIC;
    if (strcmp(name, "LINEAR") != 0)
        json_set_error(json, "expected LINEAR, STEP or CUBICSPLINE, found \"%s\"", name);
    return INTERPOLATION_LINEAR;
}

static bool read_curve(Document *document, Json sampler, Curve *curve) {
    Json input = json_required(json_member(sampler, "input")), output = json_required(json_member(sampler, "output"));
    curve->interpolation = read_interpolation(json_member(sampler, "interpolation"));
    if (!accessor_read(document, input, FORM_SCALAR, &document->scratch, &curve->times) ||
        !accessor_read(document, output, FORM_ANY, &document->scratch, &curve->values))
        return false;
    if (curve->times.had_non_finite || curve->values.had_non_finite)
        return json_fail(sampler, "a key is NaN or infinite");
    size_t needed = (size_t)curve->times.count * (curve->interpolation == INTERPOLATION_CUBIC ? 3 : 1);
    if (needed == 0 || curve->values.count == 0 || curve->values.count % needed)
        return json_fail(sampler, "%u values do not suit %u times", curve->values.count, curve->times.count);
    curve->width = curve->values.count / needed * curve->values.width;
    return true;
}

/* The last key at or before `time`, or else the first. */
static size_t find_key(const Elements *times, float time) {
    size_t low = 0, high = times->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (times->floats[middle] <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* A sampled value is a weighted sum of at most four consecutive stored ones. */
typedef struct Blend {
    const float *first;
    double weights[4];
    size_t count;
} Blend;

static Blend spherical_blend(const float *a, double t) {
    const float *b = a + 4;
    double cosine = 0;
    for (int i = 0; i < 4; i++)
        cosine += (double)a[i] * b[i];
    double sign = cosine < 0 ? -1 : 1, angle = acos(fmin(fabs(cosine), 1));
    if (angle < 1e-4)
        return (Blend){a, {1 - t, sign * t}, 2};
    return (Blend){a, {sin((1 - t) * angle) / sin(angle), sign * sin(t * angle) / sin(angle)}, 2};
}

/* Appendix C of the specification. Outside its keys a curve holds still. */
static Blend blend_at(const Curve *curve, double time) {
    /* Times are stored as floats: asking for a key's time must find that key. */
    size_t key = find_key(&curve->times, (float)time);
    bool cubic = curve->interpolation == INTERPOLATION_CUBIC;
    const float *value = curve->values.floats + (cubic ? 3 * key + 1 : key) * curve->width;
    double start = curve->times.floats[key];
    if (curve->interpolation == INTERPOLATION_STEP || key + 1 == curve->times.count || time <= start)
        return (Blend){value, {1}, 1};
    double span = curve->times.floats[key + 1] - start, t = (time - start) / span;
    if (!cubic)
        return curve->is_rotation ? spherical_blend(value, t) : (Blend){value, {1 - t, t}, 2};
    double ease = t * t * (3 - 2 * t);
    return (Blend){value, {1 - ease, span * t * (1 - t) * (1 - t), span * t * t * (t - 1), ease}, 4};
}

static double blend_component(const Blend *blend, size_t width, size_t component) {
    double sum = 0;
    for (size_t i = 0; i < blend->count; i++)
        sum += blend->weights[i] * blend->first[i * width + component];
    return sum;
}

/* NULL when out of memory. */
static json_t *sample(const Curve *curve, const char *key, double time) {
    Blend blend = blend_at(curve, time);
    if (strcmp(key, "visible") == 0)
        return json_boolean(blend_component(&blend, curve->width, 0) != 0);
    if (curve->width == 1 && strcmp(key, "weights") != 0)
        return json_real(blend_component(&blend, 1, 0));
    json_t *array = json_array();
    for (size_t i = 0; i < curve->width; i++)
        if (json_array_append_new(array, json_real(blend_component(&blend, curve->width, i))) != 0) {
            json_decref(array);
            return NULL;
        }
    return array;
}

/* ---- Channels ---- */

static size_t decimal_index(const char *token) {
    char *end = NULL;
    size_t index = strtoul(token, &end, 10);
    return *end || !isdigit((unsigned char)*token) ? SIZE_MAX : index;
}

/* None of these can be animated, and the limits have already been checked against them. A skim reads no longer text. */
static bool is_fixed(const char *pointer) {
    static const char *const PATTERNS[] = {
        "/accessors*",           "/animations*",  "/buffer*",      "/images*",
        "/meshes/*/primitives*", "/nodes/*/mesh", "/nodes/*/skin", "/nodes/*/EXT_mesh_gpu_instancing*"};
    bool fixed = strlen(pointer) >= SKIM_TEXT_SIZE;
    for (size_t i = 0; !fixed && i < sizeof PATTERNS / sizeof *PATTERNS; i++)
        fixed = fnmatch(PATTERNS[i], pointer, 0) == 0;
    return fixed;
}

/* No property that can be animated has a name that a JSON pointer would escape. */
static Target follow_pointer(Document *document, const char *pointer) {
    char *tokens = SCRATCH_NEW(document, char, strlen(pointer) + 1);
    if (!tokens || pointer[0] != '/' || is_fixed(pointer))
        return (Target){0};
    stpcpy(tokens, pointer + 1);
    json_t *holder = document->root.value;
    while (strchr(tokens, '/')) {
        const char *token = strsep(&tokens, "/");
        holder = json_is_array(holder) ? json_array_get(holder, decimal_index(token)) : json_object_get(holder, token);
    }
    /* Tables are already sized by the root's arrays, so those must stay. */
    bool exists = json_is_object(holder) || json_array_get(holder, decimal_index(tokens));
    return (Target){exists && holder != document->root.value ? holder : NULL, tokens};
}

static Target find_target(Document *document, Json json) {
    const char *path = json_read_string(json_required(json_member(json, "path")), "");
    if (strcmp(path, "pointer") == 0) {
        Json pointer = json_required(json_member(extension_of(json, "KHR_animation_pointer"), "pointer"));
        return follow_pointer(document, json_read_string(pointer, ""));
    }
    json_t *node = document_follow(document, json_member(json, "node"), "nodes").value;
    bool moves = strcmp(path, "translation") == 0 || strcmp(path, "rotation") == 0 || strcmp(path, "scale") == 0;
    if (moves)
        json_object_del(node, "matrix");
    return (Target){json_is_object(node) && (moves || strcmp(path, "weights") == 0) ? node : NULL, path};
}

static bool apply_channel(Document *document, Json channel, Json samplers) {
    Target target = find_target(document, json_required(json_member(channel, "target")));
    if (!target.holder)
        return json_warn(channel, "bad-animation-target", "it drives nothing that the file has");
    Curve curve;
    if (!read_curve(document, list_follow(samplers, json_required(json_member(channel, "sampler"))), &curve))
        return false;
    curve.is_rotation = curve.width == 4 && strcmp(target.key, "rotation") == 0;
    json_t *value = sample(&curve, target.key, document->options->time);
    int status = json_is_array(target.holder) ? json_array_set_new(target.holder, decimal_index(target.key), value)
                                              : json_object_set_new(target.holder, target.key, value);
    return status == 0 || json_fail(channel, "its value is not finite, or memory ran out");
}

static bool apply_animation(Document *document, Json animation) {
    Json channels = json_member(animation, "channels"), samplers = json_member(animation, "samplers");
    for (uint32_t i = 0; i < json_count(channels); i++)
        if (!apply_channel(document, json_item(channels, i), samplers))
            return false;
    return document_ok(document);
}

/* From the greatest time that each curve's accessor declares, so that no key is read unless it is played. */
static void extend_duration(const Document *document, const json_t *animation) {
    const json_t *accessors = json_object_get(document->root.value, "accessors");
    const json_t *samplers = json_object_get(animation, "samplers");
    for (size_t i = 0; i < json_array_size(samplers); i++) {
        const json_t *times = list_peek(accessors, json_object_get(json_array_get(samplers, i), "input"));
        double end = json_number_value(json_array_get(json_object_get(times, "max"), 0));
        document->scene->animation_seconds = fmax(document->scene->animation_seconds, end);
    }
}

bool animation_apply(Document *document) {
    const GltfOptions *options = document->options;
    Json animations = document_list(document, "animations");
    if (options->animation) {
        Json chosen = list_choose(animations, options->animation);
        extend_duration(document, chosen.value);
        return apply_animation(document, chosen);
    }
    for (size_t i = 0; i < json_array_size(animations.value); i++)
        extend_duration(document, json_array_get(animations.value, i));
    /* Exporters write one animation for each moving object, so all play. Going backwards lets the first one win where
     * they are alternatives for the same property. */
    for (uint32_t i = options->posed ? json_count(animations) : 0; i-- > 0;)
        if (!apply_animation(document, json_item(animations, i)))
            return false;
    return true;
}
