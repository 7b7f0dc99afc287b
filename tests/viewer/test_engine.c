/* The render thread, driven as the panel drives it. */
#include "viewer/autosave.h"
#include "viewer/command.h"
#include "viewer/engine.h"
#include "viewer/refiner.h"
#include "viewer/scenes.h"

#include <semaphore.h>
#include <stb_image.h>
#include <time.h>

static sem_t has_news;
static Options options;
static Settings settings;
static Engine *engine;
static News latest;             /* Each kind of news, as it last came. */
static uint32_t fewest_samples; /* In a picture since the last submission. */

static void on_news(void) {
    sem_post(&has_news);
}

static void parse(const char *line) {
    static char text[512], *words[64] = {"fluence"};
    int count = 1;
    snprintf(text, sizeof text, "view --device cpu --spp 4 %s", line);
    while ((words[count] = strtok(count == 1 ? text : NULL, " ")))
        count++;
    write_ball("ball.json", "ball", "240, 160", "");
    write_slider("slider.gltf");
    assert_true(options_parse(&options, count, words));
    settings = settings_from(&options);
}

static void start(const char *line) {
    parse(line);
    engine = engine_start(&(EngineOptions){&options, .on_news = on_news}, &settings);
    assert_non_null(engine);
}

static int stop(void **state) {
    if (engine)
        engine_stop(engine);
    engine = NULL;
    options_release(&options);
    facts_clear(&latest.facts);
    latest = (News){0};
    return workspace_leave(state);
}

static void await_news(void) {
    assert_int_equal(sem_timedwait(&has_news, &(struct timespec){time(NULL) + 30, 0}), 0);
    News news = engine_news(engine);
    if (news.has_facts) {
        facts_clear(&latest.facts);
        latest.facts = news.facts;
    }
    latest.picture = news.picture ? news.picture : latest.picture;
    latest.error = news.error ? news.error : latest.error;
    latest.saved_path = news.saved_path ? news.saved_path : latest.saved_path;
    if (news.picture && news.picture->samples < fewest_samples)
        fewest_samples = news.picture->samples;
}

static const Picture *complete(void) {
    fewest_samples = UINT32_MAX;
    engine_submit(engine, &settings);
    while (!latest.picture || !settings_agree(&latest.picture->settings, &settings, CHANGE_ANY) ||
           latest.picture->samples < settings.frame.samples)
        await_news();
    return latest.picture;
}

static const char *await_error(void) {
    latest.error = NULL;
    engine_submit(engine, &settings);
    while (!latest.error)
        await_news();
    return latest.error;
}

static void assert_holds(const char *path, const Picture *picture) {
    int width = 0, height = 0;
    uint8_t *levels = stbi_load(path, &width, &height, NULL, 4);
    assert_non_null(levels);
    assert_int_equal(width, picture->width);
    assert_int_equal(height, picture->height);
    assert_memory_equal(levels, picture->canvas.levels, (size_t)4 * width * height);
    stbi_image_free(levels);
}

static const char *save(void) {
    latest.saved_path = NULL;
    engine_save(engine, &settings);
    while (!latest.saved_path)
        await_news();
    assert_holds(latest.saved_path, latest.picture);
    return latest.saved_path;
}

static void assert_reproducible(void) {
    complete();
    const char *path = save();
    Settings shown = latest.picture->settings;
    shown.output = latest.picture->output;
    char *command = command_line(&options, &shown);
    assert_command_gives(command, path);
    free(command);
}

static void a_new_look_or_limit_keeps_the_samples(void **state) {
    (void)state;
    start("ball.json");
    complete();
    settings.output = (fluence_output_options){FLUENCE_VIEW_NEUTRAL, .exposure = 1 / 3.0f};
    settings_touch(&settings, CHANGE_TONE);
    uint64_t rays = latest.picture->stats.rays;
    assert_int_equal(complete()->stats.rays, rays);
    assert_int_equal(fewest_samples, 4);
    settings.frame.samples = 7;
    settings_touch(&settings, CHANGE_LOOK);
    assert_int_equal(complete()->samples, 7);
    assert_true(fewest_samples >= 4);
    assert_reproducible();
}

static void assert_its_command_gives(const Picture *picture) {
    Settings shown = picture->settings;
    shown.frame.samples = picture->samples;
    char *command = command_line(&options, &shown);
    assert_int_equal(shell("%s -o again.png >again.log 2>&1", command), 0);
    assert_holds("again.png", picture);
    free(command);
}

/* Whichever thread gives the picture its tone. On one thread these samples are slow. */
static void a_tone_that_changes_during_samples_loses_none(void **state) {
    (void)state;
    start("ball.json --res 900x600 --threads 1 --spp 100000");
    while (!latest.picture || latest.picture->samples == 0)
        await_news();
    for (int change = 1; change <= 8; change++) {
        uint32_t samples = latest.picture->samples;
        settings.output.exposure = 0.5f * (float)change;
        settings_touch(&settings, CHANGE_TONE);
        engine_submit(engine, &settings);
        while (!settings_agree(&latest.picture->settings, &settings, CHANGE_TONE))
            await_news();
        assert_true(latest.picture->samples >= samples);
        while (change % 4 == 1 && latest.picture->samples == samples)
            await_news();
        assert_near(latest.picture->output.exposure, settings.output.exposure, 0);
    }
    assert_its_command_gives(latest.picture);
}

static void a_negative_outlasts_the_next_sample(void **state) {
    (void)state;
    parse("ball.json --res 33x21 --transparent");
    fluence_report *report = fluence_report_create(false);
    Refiner refiner = {.stage.renderer = fluence_renderer_create(&options.renderer, report)};
    Picture picture = {0};
    assert_true(
        stage_replace(&refiner.stage, fluence_scene_load("ball.json", NULL, report), &(KeptSky){0}, &settings, report));
    refiner_follow(&refiner, &settings);
    assert_int_equal(refiner_step(&refiner, &picture, report), STEP_SHOWED);
    refiner.pace.sample_seconds = 1e-3;
    assert_false(refiner_keep_negative(&refiner, report));
    refiner.pace.sample_seconds = 5;
    assert_true(refiner_keep_negative(&refiner, report));
    refiner_step(&refiner, &picture, report);
    assert_int_equal(refiner.samples, 2);

    settings.output = (fluence_output_options){FLUENCE_VIEW_ACES, .exposure = 3};
    settings_touch(&settings, CHANGE_TONE);
    assert_true(negative_show(&refiner.negative, &settings, &picture));
    assert_int_equal(picture.samples, 1);
    assert_its_command_gives(&picture);
    free(picture.canvas.levels);
    negative_clear(&refiner.negative);
    stage_close(&refiner.stage);
    fluence_report_destroy(report);
}

static void only_the_first_picture_and_slow_ones_are_saved_unasked(void **state) {
    (void)state;
    parse("ball.json");
    Autosave autosave = autosave_start(&options, &settings);
    Picture picture = {.settings = settings, .samples = 3, .sample_limit = 4, .stats.render_seconds = 3};
    assert_false(autosave_is_due(&autosave, &picture) || autosave_is_due_on_closing(&autosave, &picture));
    picture.samples = 4;
    assert_true(autosave_is_due(&autosave, &picture) && autosave_is_due_on_closing(&autosave, &picture));
    autosave_note(&autosave, &picture);
    assert_false(autosave_is_due(&autosave, &picture));

    settings_touch(&picture.settings, CHANGE_FRAME);
    assert_false(autosave_is_due(&autosave, &picture) || autosave_is_due_on_closing(&autosave, &picture));
    picture.stats.render_seconds = 31;
    picture.sample_limit = 5;
    assert_true(!autosave_is_due(&autosave, &picture) && autosave_is_due_on_closing(&autosave, &picture));
    picture.samples = 5;
    assert_true(autosave_is_due(&autosave, &picture));
    autosave_note(&autosave, &picture);
    assert_false(autosave_is_due(&autosave, &picture) || autosave_is_due_on_closing(&autosave, &picture));

    picture.samples = picture.sample_limit = 10;
    picture.stats.render_seconds = 62;
    assert_true(autosave_is_due(&autosave, &picture));
    autosave.is_on = false;
    assert_false(autosave_is_due(&autosave, &picture) || autosave_is_due_on_closing(&autosave, &picture));
}

static void the_command_keeps_every_flag(void **state) {
    (void)state;
    start("ball.json -o a.png --res 60x40 --depth 5 --seed=3 --no-rr --no-nee --background 336699 --env 0.1,0.2,0.7 "
          "--env-rotation -20 --env-strength 1.1 --eye 1,0.3333333333333333,7 --look-at 0,0.1,0 --fovy 31.7 "
          "--lens thin --aperture 0.1 --focus 4.4 --brdf gltf --timing");
    assert_reproducible();
    settings_set_lens(&settings, fluence_shipped_lens(0));
    settings.frame.camera.f_stop = 5.6;
    settings.frame.camera.no_exit_pupil = true;
    settings.frame.camera.weight = FLUENCE_WEIGHT_PHYSICAL;
    settings.output.exposure = 40;
    assert_reproducible();
    assert_true(latest.picture->camera.lens.surfaces > 0);
}

static void a_calibrated_camera_keeps_its_angle_at_any_size(void **state) {
    (void)state;
    start("ball.json --res 60x40 --intrinsics 50,55,20,25 --pose 1,0,0,0,0,-1,0,0,0,0,-1,6 --pose-axes opencv");
    assert_reproducible();
    frame_resize(&settings.frame, 120, 80);
    settings_touch(&settings, CHANGE_FRAME);
    assert_reproducible();
    assert_near(latest.picture->camera.intrinsics.fy, 110, 1e-9);
    assert_near(latest.picture->camera.intrinsics.cx, 40, 1e-9);
}

static void a_metered_exposure_holds_while_the_model_changes_its_pose(void **state) {
    (void)state;
    start("slider.gltf --res 48x48");
    assert_reproducible();
    assert_true(latest.picture->output.exposure != 1);
    assert_near(latest.facts.info.animation_seconds, 1, 0);

    settings.scene.variant = names_value(&latest.facts.variants, 1);
    settings.scene.animated = settings.scene.has_time = true;
    settings_touch(&settings, CHANGE_SCENE);
    fluence_camera_info camera = complete()->camera;
    float exposure = latest.picture->output.exposure;
    settings.controller = controller_start(camera.pose, camera.target_distance, 1);
    controller_scroll(&settings.controller, 0, 3);
    settings_move_camera(&settings, &camera);
    settings.scene.time = 0.7;
    assert_near(complete()->output.exposure, exposure, 0);
    assert_reproducible();
}

static void each_layer_is_shown_and_saved(void **state) {
    (void)state;
    start("ball.json --res 33x21 -o shot.exr");
    complete();
    for (fluence_layer layer = 1; layer < FLUENCE_LAYERS_ALL; layer *= 2) {
        settings_show_layer(&settings, layer);
        const uint8_t *middle = complete()->canvas.levels + (size_t)4 * (33 * 10 + 16);
        if (layer == FLUENCE_LAYER_NORMAL)
            assert_true(abs(middle[0] - 128) <= 1 && abs(middle[1] - 128) <= 1 && middle[2] == 255);
        if (layer == FLUENCE_LAYER_DEPTH)
            assert_int_equal(middle[0], 255);
        if (layer != FLUENCE_LAYER_ERROR)
            assert_memory_equal(latest.picture->canvas.levels, ((uint8_t[]){0, 0, 0, 255}), 4);
        assert_contains(save(), fluence_layer_name(layer));
    }
}

static void a_failure_leaves_the_last_scene_usable(void **state) {
    (void)state;
    start("ball.json");
    complete();
    Settings good = settings;
    /* This one fails only once it is on the device. */
    write_ball("blind.json", "blind", "8, 8", "'LENS': 'absent-lens',");
    settings_open_scene(&settings, &options, "blind.json");
    assert_contains(await_error(), "absent-lens");
    settings = good;
    settings_set_lens(&settings, "another-lens");
    assert_contains(await_error(), "another-lens");
    settings = good;
    settings_touch(&settings, CHANGE_FRAME);
    assert_reproducible();

    good = settings;
    assert_true(settings_set_environment(&settings, "absent.hdr"));
    assert_contains(await_error(), "absent.hdr");
    settings = good;
    settings_touch(&settings, CHANGE_LOOK);
    complete();
    assert_int_equal(fewest_samples, 4);
}

static bool change_stage(Stage *stage) {
    fluence_report *report = fluence_report_create(false);
    KeptSky sky;
    fluence_scene *scene = stage_load(stage, &settings, &sky, report);
    bool ok = scene && stage_replace(stage, scene, &sky, &settings, report);
    fluence_report_destroy(report);
    return ok;
}

static void a_sky_is_read_again_only_once_its_file_changes(void **state) {
    (void)state;
    workspace_write("sky.hdr", "#?RADIANCE\n\n-Y 1 +X 2\nabc\x80xyz\x80");
    parse("ball.json --env sky.hdr");
    fluence_report *report = fluence_report_create(false);
    Stage stage = {.renderer = fluence_renderer_create(&options.renderer, report)};
    assert_true(change_stage(&stage));
    const fluence_sky *first = stage.sky.map;
    assert_non_null(first);
    settings_open_scene(&settings, &options, "absent.json");
    assert_false(change_stage(&stage));
    settings_open_scene(&settings, &options, "slider.gltf");
    assert_true(change_stage(&stage));
    assert_ptr_equal(stage.sky.map, first);

    workspace_write("new.hdr", "#?RADIANCE\n\n-Y 1 +X 2\nxyz\x80xyz\x80");
    assert_int_equal(rename("new.hdr", "sky.hdr"), 0);
    assert_true(change_stage(&stage));
    assert_ptr_not_equal(stage.sky.map, first);
    assert_true(settings_set_environment(&settings, "none"));
    assert_true(change_stage(&stage));
    assert_null(stage.sky.map);
    stage_close(&stage);
    fluence_report_destroy(report);
}

static void a_missing_denoiser_costs_no_samples(void **state) {
    (void)state;
    setenv("FLUENCE_OIDN", "absent.so", 1);
    start("ball.json");
    complete();
    settings.frame.denoise = true;
    settings_touch(&settings, CHANGE_LOOK);
    assert_contains(await_error(), "denoiser");
    settings.frame.denoise = false;
    settings_touch(&settings, CHANGE_LOOK);
    complete();
    assert_int_equal(fewest_samples, 4);
    assert_reproducible();
}

static void a_save_that_fails_says_so(void **state) {
    (void)state;
    start("ball.json -o ball.json/shot.png");
    complete();
    engine_save(engine, &settings);
    assert_contains(await_error(), "ball.json/shot.png cannot be saved");
}

static void only_a_slow_device_has_previews(void **state) {
    (void)state;
    const double pixels = 1920 * 1080;
    assert_int_equal(pace_first_divisor(&(Pace){.first_seconds = 0.01 / pixels}, 1920, 1080), 1);
    Pace slow = {.first_seconds = 2 / pixels};
    uint32_t divisor = pace_first_divisor(&slow, 1920, 1080);
    assert_in_range(2000 / (divisor * divisor), 10, 33);
    slow.first_seconds *= 1.1;
    assert_int_equal(pace_first_divisor(&slow, 1920, 1080), divisor);
    assert_int_equal(pace_divide(1080, pace_first_divisor(&(Pace){.first_seconds = 1}, 1920, 1080)), 36);
    assert_int_equal(pace_first_divisor(&(Pace){0}, 1, 1), 1);
    assert_int_equal(pace_batch(&(Pace){.sample_seconds = 1e-9}, 1000, 1003), 3);
    assert_int_equal(pace_batch(&(Pace){.sample_seconds = 5}, 1000, 2000), 1);
}

#define engine_test(test) cmocka_unit_test_setup_teardown(test, workspace_enter, stop)

int main(void) {
    sem_init(&has_news, 0, 0);
    const struct CMUnitTest tests[] = {
        engine_test(a_new_look_or_limit_keeps_the_samples),
        engine_test(a_tone_that_changes_during_samples_loses_none),
        engine_test(a_negative_outlasts_the_next_sample),
        engine_test(only_the_first_picture_and_slow_ones_are_saved_unasked),
        engine_test(the_command_keeps_every_flag),
        engine_test(a_calibrated_camera_keeps_its_angle_at_any_size),
        engine_test(a_metered_exposure_holds_while_the_model_changes_its_pose),
        engine_test(each_layer_is_shown_and_saved),
        engine_test(a_failure_leaves_the_last_scene_usable),
        engine_test(a_sky_is_read_again_only_once_its_file_changes),
        engine_test(a_missing_denoiser_costs_no_samples),
        engine_test(a_save_that_fails_says_so),
        cmocka_unit_test(only_a_slow_device_has_previews),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
