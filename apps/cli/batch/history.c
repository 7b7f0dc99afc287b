#include "batch/history.h"

#include "batch/hashes.h"

/* Models and their textures are often deleted once they are rendered, so that is not a change. */
static bool has_changed(History *history, const char *path, uint64_t earlier_stamp) {
    uint64_t stamp = input_stamp(path, 0);
    if (!stamp && earlier_stamp && !*history->lost)
        path_format(history->lost, "%s", path);
    return stamp && stamp != earlier_stamp;
}

void history_recall(History *history, const Record *record, const char *input, const json_t *settings) {
    *history = (History){.files = record->files, .succeeded = record->succeeded};
    /* A new model may well name other files. */
    if (has_changed(history, input, record->stamp))
        return;
    bool changed = false;
    const char *path = NULL;
    const json_t *stamp = NULL;
    json_object_foreach(record->also_read, path, stamp) {
        changed |= has_changed(history, path, hex_value(json_string_value(stamp)));
    }
    history->is_current = !changed && json_equal(record->settings, settings);
}

json_t *history_stamp_files(const json_t *paths) {
    json_t *stamps = json_array_size(paths) ? json_object() : NULL;
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        json_object_set_new(stamps, path, json_string(hex_from(input_stamp(path, 0)).digits));
    }
    return stamps;
}
