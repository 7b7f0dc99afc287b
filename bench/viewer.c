/* viewer_speed SCENE... [FLAG...]: the viewer's render thread without its window. It takes the flags of `fluence view`.
 * Prints the time from a camera move to its picture in host memory, in the last scene, and the memory in use while
 * it switches among them all, 200 times or as often as the variable SWITCHES says. */
#include "cli/cameras.h"
#include "cli/clock.h"
#include "viewer/engine.h"

#include <semaphore.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    MOVES = 21,
    WARM_UP_MOVES = 3,
    USUAL_SWITCHES = 200,
    MEMORY_LINES = 5
};

static const double MOST_FULL_SIZE_SECONDS = 10;

static sem_t has_news;

static void on_news(void) {
    sem_post(&has_news);
}

/* The first picture of these settings with at least `samples`. */
static const Picture *await_picture(Engine *engine, const Settings *settings, uint32_t samples) {
    engine_submit(engine, settings);
    for (;;) {
        sem_wait(&has_news);
        News news = engine_news(engine);
        facts_clear(&news.facts);
        if (news.error)
            _Exit(EXIT_FAILURE);
        if (news.picture && settings_agree(&news.picture->settings, settings, CHANGE_FRAME) &&
            news.picture->samples >= samples)
            return news.picture;
    }
}

static int compare_seconds(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void print_times(const char *what, uint32_t width, uint32_t height, double *seconds, int count) {
    qsort(seconds, (size_t)count, sizeof *seconds, compare_seconds);
    printf("%-32s %4ux%-4u  median %7.1f ms, most %7.1f ms, of %d\n", what, width, height, 1e3 * seconds[count / 2],
           1e3 * seconds[count - 1], count);
}

static void turn(Settings *settings, const fluence_camera_info *camera, int move) {
    controller_drag(&settings->controller, HELD_RIGHT, move % 2 ? 5 : -5, 0, 0);
    settings_move_camera(settings, camera);
}

/* Each move comes `pause` microseconds after the last picture, when the render thread has gone on to other work. */
static void time_moves(Engine *engine, Settings *settings, const fluence_camera_info *camera, const char *what,
                       useconds_t pause) {
    double seconds[WARM_UP_MOVES + MOVES];
    const Picture *picture = NULL;
    for (int move = 0; move < WARM_UP_MOVES + MOVES; move++) {
        usleep(pause + pause * (useconds_t)move / MOVES);
        turn(settings, camera, move);
        picture = await_picture(engine, settings, 0);
        seconds[move] = monotonic_seconds() - settings->changed_at;
    }
    print_times(what, picture->width, picture->height, seconds + WARM_UP_MOVES, MOVES);
}

/* The three calls alone, whatever they take. */
static bool time_full_size(const Options *options, Settings settings, const fluence_camera_info *camera,
                           fluence_report *report) {
    fluence_renderer *renderer = fluence_renderer_create(&options->renderer, report);
    fluence_scene *scene = fluence_scene_load(settings.scene_name, &settings.scene, report);
    uint8_t *levels = calloc((size_t)settings.frame.width * settings.frame.height, 4);
    bool ok = renderer && scene && levels && fluence_renderer_set_scene(renderer, scene, report) &&
              fluence_begin_frame(renderer, &settings.frame, report) &&
              fluence_settle_output(renderer, &settings.output, report);
    double seconds[MOVES], total = 0;
    int count = 0;
    while (ok && count < MOVES && total < MOST_FULL_SIZE_SECONDS) {
        turn(&settings, camera, count);
        ok = fluence_begin_frame(renderer, &settings.frame, report) && fluence_add_samples(renderer, 1, report) &&
             fluence_show_frame(renderer, &settings.output, levels, report);
        total += seconds[count++] = monotonic_seconds() - settings.changed_at;
    }
    if (ok)
        print_times("begin, one sample and show", settings.frame.width, settings.frame.height, seconds, count);
    free(levels);
    fluence_renderer_destroy(renderer);
    fluence_scene_destroy(scene);
    return ok;
}

static double resident_megabytes(void) {
    char line[256] = "", *resident = NULL;
    FILE *file = fopen("/proc/self/statm", "r");
    if (!file)
        return 0;
    bool ok = fgets(line, sizeof line, file) && strtod(line, &resident) > 0;
    fclose(file);
    return ok ? 1e-6 * strtod(resident, NULL) * (double)sysconf(_SC_PAGESIZE) : 0;
}

/* Round all the scenes that were named. */
static void watch_switches(Engine *engine, const Options *options, Settings *settings) {
    const PathList *scenes = &options->arguments;
    const char *asked = getenv("SWITCHES");
    size_t switches = asked ? strtoul(asked, NULL, 10) : USUAL_SWITCHES;
    for (size_t count = 1; count <= switches; count++) {
        settings_open_scene(settings, options, scenes->paths[(count - 1) % scenes->count]);
        uint64_t on_gpu = await_picture(engine, settings, 0)->stats.peak_device_bytes;
        if (count * MEMORY_LINES % switches < MEMORY_LINES)
            printf("after %3zu scene switches: %.0f MB resident, and a peak of %.0f MB on a GPU\n", count,
                   resident_megabytes(), 1e-6 * (double)on_gpu);
    }
}

static bool measure(const Options *options, Messages *messages) {
    Settings settings = settings_from(options);
    settings.frame.samples = FLUENCE_MAX_SAMPLES;
    EngineOptions engine_options = {options, .on_news = on_news};
    Engine *engine = engine_start(&engine_options, &settings);
    if (!engine)
        return false;
    const Picture *picture = await_picture(engine, &settings, 1);
    const fluence_camera_info camera = picture->camera;
    printf("%s on %s, %s\n", settings.scene_name, picture->stats.device_name,
           fluence_tracer_name(picture->stats.tracer));
    frame_resize(&settings.frame, camera.width, camera.height);
    settings.controller = controller_start(camera.pose, camera.target_distance, 1);
    time_moves(engine, &settings, &camera, "move to picture, while moving", 0);
    time_moves(engine, &settings, &camera, "move to picture, while refining", 500000);
    Settings last = settings;
    watch_switches(engine, options, &settings);
    engine_stop(engine);
    return end_stage(messages, time_full_size(options, last, &camera, messages->report));
}

int main(int argc, char **argv) {
    setlinebuf(stdout);
    sem_init(&has_news, 0, 0);
    Options options;
    Messages messages = {.report = fluence_report_create(false)};
    bool ok = options_parse(&options, argc, argv) && messages.report &&
              (options.scene_name || fail("give a scene, and any flags of `fluence view`")) &&
              cameras_read(&options, &messages) && measure(&options, &messages);
    fluence_report_destroy(messages.report);
    options_release(&options);
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
}
