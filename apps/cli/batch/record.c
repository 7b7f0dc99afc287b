#include "batch/record.h"

#include "batch/names.h"
#include "json.h"
#include "options.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

Hex hex_from(uint64_t value) {
    Hex hex;
    snprintf(hex.digits, sizeof hex.digits, "%016" PRIx64, value);
    return hex;
}

uint64_t hex_value(const char *digits) {
    return digits ? strtoull(digits, NULL, 16) : 0;
}

static uint32_t read_layers(const json_t *names) {
    uint32_t layers = 0;
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        layers |= name ? fluence_layer_named(name, strlen(name)) : 0;
    }
    return layers;
}

static bool read_files(json_t *json, FileSet *files) {
    json_int_t views = 0;
    int has_cameras = 0;
    const char *format = NULL;
    json_t *layers = NULL;
    if (json_unpack(json, "{sI ss so sb}", "views", &views, "format", &format, "layers", &layers, "transforms",
                    &has_cameras) != 0)
        return false;
    *files = (FileSet){(uint32_t)views, read_layers(layers), .has_cameras = has_cameras};
    snprintf(files->format, sizeof files->format, "%s", format);
    return views >= 1 && views <= MAX_VIEWS && name_is_safe(files->format);
}

bool record_read(json_t *line, Record *record) {
    *record = (Record){0};
    json_int_t version = 0;
    const char *id = NULL, *status = NULL, *stamp = NULL;
    if (json_unpack(line, "{sI ss ss ss ss so ss s?o}", "version", &version, "name", &record->name, "status", &status,
                    "input", &record->input, "id", &id, "settings", &record->settings, "stamp", &stamp, "also_read",
                    &record->also_read) != 0)
        return false;
    record->id = hex_value(id);
    record->stamp = hex_value(stamp);
    record->succeeded = strcmp(status, "ok") == 0;
    json_t *files = json_object_get(line, "files");
    return version == RECORD_VERSION && name_is_safe(record->name) &&
           (files ? read_files(files, &record->files) : !record->succeeded);
}

static json_t *files_to_json(const FileSet *files) {
    json_t *layers = json_array();
    for (uint32_t layer = 1; layer <= files->layers; layer *= 2)
        if (files->layers & layer)
            json_array_append_new(layers, json_string(fluence_layer_name(layer)));
    return json_pack("{si ss so sb}", "views", (int)files->views, "format", files->format, "layers", layers,
                     "transforms", files->has_cameras);
}

json_t *record_write(const Record *record, json_t *details) {
    char when[32];
    struct tm utc;
    strftime(when, sizeof when, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&(time_t){time(NULL)}, &utc));
    json_t *line = json_pack("{si ss ss so}", "version", RECORD_VERSION, "name", record->name, "status",
                             record->succeeded ? "ok" : "failed", "input", json_from_text(record->input));
    int failed = json_object_update(line, details);
    failed |= json_object_update_new(line, json_pack("{so* ss ss sO ss ss sO*}", "files",
                                                     record->files.views ? files_to_json(&record->files) : NULL,
                                                     "finished", when, "fluence", fluence_version(), "settings",
                                                     record->settings, "id", hex_from(record->id).digits, "stamp",
                                                     hex_from(record->stamp).digits, "also_read", record->also_read));
    if (failed)
        json_decref(line);
    return failed ? NULL : line;
}
