#include "batch/settings.h"

#include "batch/hashes.h"
#include "batch/record.h"
#include "console.h"
#include "flag.h"
#include "json.h"

#include <errno.h>
#include <string.h>

static bool must_be_file(const Options *options, const char *value) {
    return value == options->scene.environment.file || value == options->batch.views_file ||
           value == options->camera_file;
}

static bool may_be_file(const Options *options, const char *value) {
    return value && (must_be_file(options, value) || value == options->frame.camera.lens_file);
}

static json_t *describe_value(const Options *options, const GivenFlag *given) {
    const char *value = given->value;
    if (!value)
        return json_true();
    uint64_t hash = 0;
    if (may_be_file(options, value) && input_hash(value, &hash))
        return json_pack("{ss}", "content", hex_from(hash).digits);
    if (!must_be_file(options, value))
        return json_from_text(value);
    (void)fail("%s: cannot read the file of %s: %s", value, given->flag->name, strerror(errno));
    return NULL;
}

json_t *settings_describe(const Options *options) {
    json_t *settings = json_object();
    for (const GivenFlag *given = options->given; given->flag; given++) {
        if (!given->flag->keeps_pictures &&
            json_object_set_new(settings, given->flag->name + strlen("--"), describe_value(options, given)) != 0) {
            json_decref(settings);
            return NULL;
        }
    }
    return settings;
}

uint64_t settings_stamp(const Options *options) {
    uint64_t stamp = 0;
    for (const GivenFlag *given = options->given; given->flag; given++)
        if (may_be_file(options, given->value))
            stamp = input_stamp(given->value, stamp);
    return stamp;
}
