#include "fuzz/targets.h"

#include "bvh/bvh.h"
#include "fuzz/promises.h"
#include "fuzz/stand_ins.h"
#include "import/environment.h"
#include "import/gltf/gltf.h"
#include "import/image.h"
#include "import/lens_file.h"
#include "prepare/frame.h"
#include "prepare/lens.h"

#include <xxhash.h>

enum {
    WIDTH = 8,
    HEIGHT = 6,
    MOST_PREPARED = 1 << 12 /* Triangles and instances. More are legal, and only slow. */
};

static const fluence_frame_options SMALL_FRAME = {.width = WIDTH, .height = HEIGHT, .samples = 2, .depth = 4};
static const fluence_environment GREY_SKY = {FLUENCE_ENVIRONMENT_COLOR, .color = {1, 1, 1}};

/* The options follow from the input, so that a finding needs nothing else to repeat. */
static uint64_t choices;

static bool one_in(uint32_t count) {
    bool chosen = choices % count == 0;
    choices /= count;
    return chosen;
}

/* ---- Scenes ---- */

static bool render(fluence_renderer *renderer, const Scene *scene, const fluence_frame_options *frame, Report *report) {
    if (!fluence_renderer_set_scene(renderer, scene, report) || !fluence_render(renderer, frame, report))
        return false;
    PROMISE(floats_are_finite(fluence_renderer_pixels(renderer), sizeof(Vec3) * WIDTH * HEIGHT));
    return true;
}

static bool prepare(const Scene *scene, Report *report) {
    PrepareOptions options = {
        .threads = 1, .flatten_budget = one_in(2) ? 0 : MOST_PREPARED, .compensate_environment = true};
    PreparedScene prepared;
    Arena arena = {0};
    View view;
    bool ok = prepare_scene(scene, &options, &prepared, report) && view_resolve(scene, NULL, 0, 0, &view, report) &&
              (!one_in(8) || bvh_build(&prepared.kernel.geometry, 1, &arena, &(WideBvh){0}, report));
    if (ok)
        PROMISE(isnormal(prepare_frame(&prepared, &view, scene->depth, &SMALL_FRAME).film.scale));
    arena_release(&arena);
    prepared_release(&prepared);
    return ok;
}

static bool use_scene(const Scene *scene, fluence_renderer *renderer, Report *report) {
    promise_valid_scene(scene);
    if (fluence_scene_describe(scene).triangles + scene->instance_count > MOST_PREPARED)
        return true;
    return renderer ? render(renderer, scene, &SMALL_FRAME, report) : prepare(scene, report);
}

static void promise_all_was_counted(const char *path, const Scene *scene, bool has_ground, Report *report) {
    double declared = 0;
    PROMISE(!path_has_extension(path, ".gltf") || (gltf_count_placed(path, &(GltfOptions){0}, &declared, report) &&
                                                   scene->instance_count <= declared + has_ground));
}

static bool parse_scene(const char *path, fluence_scene_options options, fluence_renderer *renderer, Report *report) {
    options.threads = 1;
    options.ground = one_in(8);
    options.normalize = one_in(8);
    options.keep_uvs = one_in(8);
    options.animated = one_in(8);
    options.has_time = one_in(2);
    options.time = 0.25;
    Scene *scene = fluence_scene_load(path, &options, report);
    if (scene)
        promise_all_was_counted(path, scene, options.ground, report);
    bool ok =
        scene && (!options.animated || fluence_scene_pose(scene, 1.5, report)) && use_scene(scene, renderer, report);
    fluence_scene_destroy(scene);
    return ok;
}

static bool parse_gltf(fluence_renderer *renderer, Report *report) {
    fluence_scene_options options = {.environment = GREY_SKY};
    options.variant = one_in(16) ? "0" : NULL;
    options.animation = one_in(32) ? "0" : NULL;
    options.scene = one_in(32) ? "0" : NULL;
    return parse_scene(INPUT_STEM ".gltf", options, renderer, report);
}

static bool parse_scene_json(fluence_renderer *renderer, Report *report) {
    return parse_scene(INPUT_STEM ".json", (fluence_scene_options){0}, renderer, report);
}

static const Scene *plain_scene(void) {
    static const Scene *scene;
    if (!scene) {
        Report *report = fluence_report_create(false);
        scene =
            fluence_scene_load("model.glb", &(fluence_scene_options){.environment = GREY_SKY, .threads = 1}, report);
        fluence_report_destroy(report);
    }
    PROMISE(scene);
    return scene;
}

static bool parse_sky(fluence_renderer *renderer, Report *report) {
    fluence_environment sky = {FLUENCE_ENVIRONMENT_FILE, .file = INPUT_STEM ".hdr"};
    Scene scene = *plain_scene();
    Arena arena = {0};
    bool ok = environment_load(&sky, 1, &scene.environment, &arena, report) && use_scene(&scene, renderer, report);
    arena_release(&arena);
    return ok;
}

/* ---- Cameras ---- */

/* Tabulating the exit pupil takes a million rays, so few inputs have it done. */
static bool parse_lens(fluence_renderer *renderer, Report *report) {
    fluence_frame_options frame = SMALL_FRAME;
    fluence_camera_options *camera = &frame.camera;
    *camera = (fluence_camera_options){.lens = FLUENCE_LENS_REAL, .lens_file = INPUT_STEM ".json"};
    camera->no_exit_pupil = !one_in(512);
    camera->f_stop = one_in(2) ? 8 : 0;
    camera->focus = one_in(2) ? 0.5 : 1e5;
    if (renderer)
        return render(renderer, plain_scene(), &frame, report);
    Prescription prescription;
    View view;
    Lens lens;
    return lens_file_read(camera->lens_file, &prescription, report) &&
           view_resolve(plain_scene(), camera, WIDTH, HEIGHT, &view, report) &&
           prepare_lens(&prescription, camera, 1, &view, &lens, &(fluence_lens_info){0}, report);
}

static void resolve_camera(void *report, const fluence_frame_options *frame) {
    View view;
    if (view_resolve(plain_scene(), &frame->camera, frame->width, frame->height, &view, report))
        PROMISE(view.camera.fovy > 0 && isfinite(view.stretch + view.shift[0] + view.shift[1]));
}

static bool parse_cameras(fluence_renderer *renderer, Report *report) {
    fluence_frame_options frame = SMALL_FRAME;
    frame.width = renderer || one_in(2) ? WIDTH : 0;
    frame.height = renderer || one_in(2) ? HEIGHT : 0;
    if (one_in(2))
        return fluence_read_cameras(INPUT_STEM ".json", &frame, resolve_camera, report, report) &&
               !fluence_report_error(report);
    if (!fluence_read_camera(INPUT_STEM ".json", one_in(2) ? NULL : one_in(2) ? "1" : "r_0", &frame, report))
        return false;
    resolve_camera(report, &frame);
    return !fluence_report_error(report) && (!renderer || render(renderer, plain_scene(), &frame, report));
}

/* ---- Checkpoints and images ---- */

static fluence_renderer *merger(Report *report) {
    static fluence_renderer *renderer;
    fluence_renderer_options options = {FLUENCE_DEVICE_CPU, .tracer = FLUENCE_TRACER_WIDE, .threads = 1};
    return renderer = renderer ? renderer : fluence_renderer_create(&options, report);
}

static bool parse_checkpoint(fluence_renderer *renderer, Report *report) {
    (void)renderer;
    const char *const parts[] = {INPUT_STEM ".sums", "second.sums"};
    if (!fluence_merge(merger(report), parts, one_in(4) ? 2 : 1, report))
        return false;
    fluence_stats stats = fluence_renderer_stats(merger(report));
    size_t count = (size_t)stats.width * stats.height;
    PROMISE(floats_are_finite(fluence_renderer_pixels(merger(report)), count * sizeof(Vec3)) && isfinite(stats.noise));
    const float *alpha = fluence_renderer_alpha(merger(report));
    for (size_t i = 0; alpha && i < count; i++)
        PROMISE(alpha[i] >= 0 && alpha[i] <= 1);
    return !one_in(16) || fluence_write_image(merger(report), "/dev/null", NULL, report);
}

static bool parse_image(fluence_renderer *renderer, Report *report) {
    (void)renderer;
    Bytes file;
    PROMISE(file_map(INPUT_STEM ".png", &file) == 0);
    Arena arena = {0};
    SceneImage image;
    char problem[IMAGE_PROBLEM_SIZE];
    bool ok = image_decode(file, &image, problem, &arena, report) || report_fail(report, "%s", problem);
    uint64_t texel_count = 0;
    if (ok)
        PROMISE(image.texels && image_measure(file, file.size, &texel_count, problem) &&
                texel_count == (uint64_t)image.width * image.height);
    arena_release(&arena);
    file_unmap(&file);
    return ok;
}

const Target TARGETS[] = {{"gltf", parse_gltf, mutate_gltf},
                          {"scene", parse_scene_json, mutate_json},
                          {"lens", parse_lens, mutate_json},
                          {"cameras", parse_cameras, mutate_json},
                          {"checkpoint", parse_checkpoint, mutate_checkpoint},
                          {"radiance", parse_sky, mutate_bytes},
                          {"png", parse_image, mutate_png},
                          {0}};

bool target_run(const Target *target, Bytes input, fluence_renderer *renderer) {
    choices = XXH3_64bits(input.data, input.size);
    set_input_file(input);
    Report *report = fluence_report_create(one_in(32));
    bool ok = target->parse(renderer, report);
    const char *error = fluence_report_error(report);
    PROMISE(ok ? !error : error && !strchr(error, '\n'));
    fluence_report_destroy(report);
    return ok;
}
