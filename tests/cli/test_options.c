#include "cli/flag.h"
#include "support/workspace.h"

static Options options;

/* Splits at spaces. The options last until the next call. */
static bool parse(const char *line) {
    static char text[1024];
    char *words[128] = {"fluence"};
    int count = 1;
    snprintf(text, sizeof text, "%s", line);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    options_release(&options);
    return options_parse(&options, count, words);
}

static void values_reach_their_fields(void **state) {
    (void)state;
    assert_true(parse("render a.glb --res=640x480 --spp 7 --depth 3 --seed 4294967295 --tonemap aces-hill "
                      "--exposure 2.5 --eye -1,2e1,3 --fovy 30 --lens thin --aperture 0.5 --focus 4 --env 1,0.5,0 "
                      "--env-rotation -90 --light-scale 0 --glass solid --sides both --scene 1 --animation Walk "
                      "--frame-time 0 --threads 3 --device cuda:2 --no-optix --max-memory 1.5G --brdf gltf"));
    const fluence_frame_options *frame = &options.frame;
    assert_true(frame->width == 640 && frame->height == 480 && frame->samples == 7 && frame->depth == 3);
    assert_true(frame->seed == UINT32_MAX && frame->brdf == FLUENCE_BRDF_GLTF);
    assert_true(options.output.view_transform == FLUENCE_VIEW_ACES_HILL && options.output.exposure == 2.5f);
    const fluence_camera_options *camera = &frame->camera;
    assert_true(camera->has_eye && !camera->has_look_at && camera->eye[0] == -1 && camera->eye[1] == 20);
    assert_true(camera->fovy == 30 && camera->lens == FLUENCE_LENS_THIN && camera->aperture == 0.5);
    assert_true(camera->focus == 4);
    const fluence_environment *sky = &options.scene.environment;
    assert_true(sky->kind == FLUENCE_ENVIRONMENT_COLOR && sky->color[1] == 0.5f);
    assert_true(sky->has_rotation && sky->rotation == -90.0f && !sky->has_strength);
    assert_true(options.scene.has_light_scale && options.scene.has_time);
    assert_true(options.scene.glass == FLUENCE_GLASS_SOLID && options.scene.sides == FLUENCE_SIDES_BOTH);
    assert_string_equal(options.scene.scene, "1");
    assert_string_equal(options.scene.animation, "Walk");
    const fluence_renderer_options *renderer = &options.renderer;
    assert_true(options.scene.threads == 3 && renderer->threads == 3 && renderer->max_memory == 3u << 29);
    assert_true(renderer->device == FLUENCE_DEVICE_CUDA && renderer->device_index == 2);
    assert_int_equal(renderer->tracer, FLUENCE_TRACER_WIDE);
}

static void the_last_repeat_counts_but_paths_add_up(void **state) {
    (void)state;
    assert_true(parse("a.glb b.glb --headless --sort --no-sort --env sky.hdr --env none --device cuda:1 --device cuda "
                      "--no-optix --tracer brute -o 1.png --out=2.exr --allow-path x --allow-path y"));
    assert_int_equal(options.command, COMMAND_RENDER);
    assert_string_equal(options.scene_name, "b.glb");
    assert_false(options.frame.sort_by_material);
    assert_true(options.scene.environment.kind == FLUENCE_ENVIRONMENT_NONE && !options.scene.environment.file);
    assert_true(options.renderer.device_index == 0 && options.renderer.tracer == FLUENCE_TRACER_BRUTE);
    assert_true(options.images.count == 2 && options.scene.allowed_path_count == 2);
    assert_string_equal(options.images.paths[1], "2.exr");
}

static void two_dashes_end_the_flags(void **state) {
    (void)state;
    assert_true(parse("--json info -- --odd.glb"));
    assert_string_equal(options.scene_name, "--odd.glb");
}

static void bad_values_are_refused(void **state) {
    (void)state;
    char flags[] =
        "--spp 0;--spp 4x;--spp 1.5;--spp 4194305;--spp;--spp=;--sp 4;--depth -3;--seed 4294967296;"
        "--seed 99999999999999999999999;--res 0x8;--res 8;--res 8x;--res 8x8x8;--res 32769x1;--fovy 180;"
        "--fovy nan;--exposure 0;--exposure inf;--exposure 1e39;--exposure 1e-60;--focus -1;"
        "--aperture -1;--tonemap sepia;--eye 1,2;--eye 1,2,3,4;--eye 1,,3;--env 1,2;--env -1,0,0;--env=;"
        "--device cuda:;--device cuda:-1;--device gpu;--max-memory 0;--max-memory 2X;--max-memory 1e30G;"
        "--threads 0;--lens=;--pose 1,0,0;--intrinsics 0,1,2,3;--denoise=1;--strict=no;--json;-o --strict;--out=;-x";
    char *rest = flags;
    for (const char *flag; (flag = strsep(&rest, ";"));) {
        char line[128];
        snprintf(line, sizeof line, "render a.glb %s", flag);
        if (parse(line))
            fail_msg("%s was accepted", flag);
    }
}

static void commands_take_only_what_is_theirs(void **state) {
    (void)state;
    const char *const lines[] = {"",
                                 "render",
                                 "info",
                                 "view",
                                 "devices a.glb",
                                 "info a.glb --spp 4",
                                 "render a.glb --views 2",
                                 "batch a.glb --out-dir d --frames 0:1",
                                 "view a.glb --time 1",
                                 "view a.glb --checkpoint c",
                                 "a.glb --stats s.json"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++)
        assert_false(parse(lines[i]));
    assert_true(parse("a.glb") && parse("view a.glb --spp 4") && parse("batch --from list --out-dir d --spp 4"));
    assert_true(parse("devices") && parse("render --help") && parse("-h") && parse("--list") && parse("--version"));
}

static void the_manual_has_every_flag(void **state) {
    (void)state;
    static char manual[1 << 16];
    workspace_read(MANUAL, manual, sizeof manual);
    for (const FlagGroup *group = FLAG_GROUPS; group->title; group++)
        for (const Flag *flag = group->flags; flag->name; flag++)
            if (!strstr(manual, flag->name))
                fail_msg("%s is not in %s", flag->name, MANUAL);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_reach_their_fields),         cmocka_unit_test(the_last_repeat_counts_but_paths_add_up),
        cmocka_unit_test(two_dashes_end_the_flags),          cmocka_unit_test(bad_values_are_refused),
        cmocka_unit_test(commands_take_only_what_is_theirs), cmocka_unit_test(the_manual_has_every_flag),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
