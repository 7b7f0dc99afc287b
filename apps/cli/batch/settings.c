#include "batch/settings.h"

#include "batch/record.h"
#include "console.h"
#include "flag.h"
#include "json.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

/* Sets errno if it fails. */
static bool hash_file(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char block[1 << 16];
    *hash = 0;
    while (!feof(file) && !ferror(file))
        *hash = XXH3_64bits_withSeed(block, fread(block, 1, sizeof block, file), *hash);
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}

static json_t *describe_value(const Options *options, const GivenFlag *given) {
    const char *value = given->value;
    if (!value)
        return json_true();
    bool is_file =
        value == options->scene.environment.file || value == options->batch.views_file || value == options->camera_file;
    bool may_be_file = value == options->frame.camera.lens_file;
    uint64_t hash = 0;
    if ((is_file || may_be_file) && hash_file(value, &hash))
        return json_pack("{ss}", "content", hex_from(hash).digits);
    if (!is_file)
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
