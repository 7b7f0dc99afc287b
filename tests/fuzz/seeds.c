#include "fuzz/seeds.h"

#include "fuzz/promises.h"
#include "fuzz/stand_ins.h"

#include <ftw.h>
#include <stb_image_write.h>
#include <sys/stat.h>

enum {
    LONGEST_TEXT = 4096
};

void seed_write(const char *path, const void *data, size_t size) {
    Report *report = fluence_report_create(true);
    PROMISE(fluence_write_file(path, data, size, report));
    fluence_report_destroy(report);
}

static int copy_typed_seed(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)place;
    char text[LONGEST_TEXT];
    FILE *file = kind == FTW_F ? fopen(path, "r") : NULL;
    if (file) {
        seed_write(path + strlen(TYPED_SEEDS "/"), text, fread(text, 1, sizeof text, file));
        fclose(file);
    }
    return 0;
}

static void write_images(void) {
    float light[9 * 2 * 3];
    uint8_t levels[3 * 2 * 4];
    for (size_t i = 0; i < sizeof light / sizeof *light; i++)
        light[i] = i < 24 ? 1 : (float)i;
    for (size_t i = 0; i < sizeof levels; i++)
        levels[i] = (uint8_t)(11 * i);
    PROMISE(mkdir("png", S_IRWXU) == 0 && mkdir("radiance", S_IRWXU) == 0);
    PROMISE(stbi_write_hdr("radiance/packed", 9, 2, 3, light) && stbi_write_hdr("radiance/flat", 2, 3, 3, light));
    PROMISE(stbi_write_png("png/rgba", 3, 2, 4, levels, 0) && stbi_write_png("png/rgb", 2, 3, 3, levels, 0));
    PROMISE(stbi_write_png("png/grey", 4, 3, 2, levels, 0));
    PROMISE(stbi_write_hdr("sky.hdr", 2, 2, 3, light) && stbi_write_png("image.png", 2, 2, 4, levels, 0));
}

static void write_checkpoint(const char *path, bool ground, fluence_frame_options frame) {
    Report *report = fluence_report_create(false);
    fluence_renderer_options device = {FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_WIDE, .threads = 1};
    fluence_scene_options options = {.environment = {FLUENCE_ENVIRONMENT_COLOR, .color = {1, 1, 1}}, .ground = ground};
    fluence_renderer *renderer = fluence_renderer_create(&device, report);
    fluence_scene *scene = fluence_scene_load("model.glb", &options, report);
    frame.width = 2;
    frame.height = 1;
    frame.samples = 4;
    frame.checkpoint.path = path;
    PROMISE(renderer && scene && fluence_renderer_set_scene(renderer, scene, report) &&
            fluence_render(renderer, &frame, report));
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    fluence_report_destroy(report);
}

static void write_checkpoints(void) {
    fluence_output_options backdrop = {FLUENCE_VIEW_ACES, 2, true, {10, 20, 30}};
    write_checkpoint("checkpoint/first", false, (fluence_frame_options){.checkpoint = {.end_sample = 2}});
    write_checkpoint("second.sums", false, (fluence_frame_options){.checkpoint = {.first_sample = 2, .end_sample = 4}});
    write_checkpoint("checkpoint/layers", false,
                     (fluence_frame_options){.layers = FLUENCE_LAYERS_ALL, .transparent = true});
    write_checkpoint("checkpoint/ground", true, (fluence_frame_options){.checkpoint = {.output = &backdrop}});
}

void seeds_write(void) {
    PROMISE(nftw(TYPED_SEEDS, copy_typed_seed, 4, 0) == 0);
    /* Loading asks whether its file exists before it maps it. */
    seed_write(INPUT_STEM ".gltf", "", 0);
    seed_write(INPUT_STEM ".json", "", 0);
    write_images();
    gltf_seeds_write();
    write_checkpoints();
}
