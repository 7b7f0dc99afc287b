#include "batch/settings.h"

#include "batch/hashes.h"
#include "batch/record.h"
#include "console.h"
#include "flag.h"
#include "json.h"

#include <errno.h>
#include <limits.h>
#include <string.h>

/* The file that a flag's value stands for, or NULL if it is only text. */
static const char *file_of(const Options *options, const char *value, char lens[PATH_MAX]) {
    if (value == options->frame.camera.lens_file)
        return fluence_lens_path(value, lens, PATH_MAX);
    bool is_path =
        value == options->scene.environment.file || value == options->batch.views_file || value == options->camera_file;
    return is_path ? value : NULL;
}

static json_t *describe_value(const Options *options, const GivenFlag *given) {
    char lens[PATH_MAX];
    const char *file = file_of(options, given->value, lens);
    if (!file)
        return given->value ? json_from_text(given->value) : json_true();
    uint64_t hash = 0;
    if (input_hash(file, &hash))
        return json_pack("{ss}", "content", hex_from(hash).digits);
    (void)fail("%s: cannot read the file of %s: %s", file, given->flag->name, strerror(errno));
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
    for (const GivenFlag *given = options->given; given->flag; given++) {
        char lens[PATH_MAX];
        const char *file = file_of(options, given->value, lens);
        if (file)
            stamp = input_stamp(file, stamp);
    }
    return stamp;
}
