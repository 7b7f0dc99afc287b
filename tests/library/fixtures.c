#include "fixtures.h"

const float SQUARE_POSITIONS[12] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0}, SQUARE_UVS[8] = {0, 1, 1, 1, 1, 0, 0, 0};
const uint32_t SQUARE_INDICES[6] = {0, 1, 2, 0, 2, 3};

void write_square_gltf(const char *path, const char *members) {
    FILE *file = fopen("square.bin", "wb");
    assert_non_null(file);
    fwrite(SQUARE_POSITIONS, sizeof SQUARE_POSITIONS, 1, file);
    fwrite(SQUARE_INDICES, sizeof SQUARE_INDICES, 1, file);
    fwrite(SQUARE_UVS, sizeof SQUARE_UVS, 1, file);
    assert_int_equal(fclose(file), 0);

    char text[4096];
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'buffers': [{'uri': 'square.bin', 'byteLength': 104}],"
             " 'bufferViews': [{'buffer': 0, 'byteLength': 104}], 'accessors': ["
             " {'bufferView': 0, 'componentType': 5126, 'count': 4, 'type': 'VEC3'},"
             " {'bufferView': 0, 'byteOffset': 48, 'componentType': 5125, 'count': 6, 'type': 'SCALAR'},"
             " {'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 4, 'type': 'VEC2'},"
             " {'bufferView': 0, 'byteOffset': 72, 'componentType': 5126, 'count': 2, 'type': 'SCALAR'},"
             " {'bufferView': 0, 'componentType': 5126, 'count': 2, 'type': 'VEC3'}], %s}",
             members);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    workspace_write(path, text);
}

Pixels picture_of(const fluence_scene *scene, const fluence_report *loading) {
    if (!scene)
        fail_msg("%s", fluence_report_error(loading));
    fluence_report *report = fluence_report_create(true);
    fluence_renderer *renderer =
        fluence_renderer_create(&(fluence_renderer_options){FLUENCE_DEVICE_CPU, .threads = 2}, report);
    fluence_frame_options frame = {.width = SIDE, .height = SIDE, .samples = 16};
    if (!fluence_renderer_set_scene(renderer, scene, report) || !fluence_render(renderer, &frame, report))
        fail_msg("%s", fluence_report_error(report));
    Pixels pixels;
    memcpy(pixels.values, fluence_renderer_pixels(renderer), sizeof pixels.values);
    fluence_renderer_destroy(renderer);
    fluence_report_destroy(report);
    return pixels;
}

double relative_difference(const Pixels *a, const Pixels *b) {
    double difference = 0, sum = 0;
    for (int i = 0; i < VALUE_COUNT; i++) {
        difference += fabsf(a->values[i] - b->values[i]);
        sum += a->values[i];
    }
    assert_true(sum > 0);
    return difference / sum;
}
