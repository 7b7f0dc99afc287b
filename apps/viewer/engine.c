#include "engine.h"

#include "cli/clock.h"
#include "refiner.h"
#include "save.h"

#include <malloc.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

enum {
    PICTURE_COUNT = 4
};

struct Engine {
    EngineOptions options;
    pthread_t thread;

    /* The render thread's own. */
    Refiner refiner;
    Outputs outputs;
    Names printed_codes;
    uint64_t refused_any, refused_scene; /* Revisions that have failed, and would again. */
    Picture *drawn;

    /* Those of the thread that tones the negative, while there is one. */
    Picture *toned;
    bool has_toned;

    pthread_mutex_t lock; /* Over the rest. */
    pthread_cond_t asked;
    Settings wanted, to_save;
    bool stops, is_in_slow_step;
    News news;
    Picture *ready, *taken, pictures[PICTURE_COUNT];
};

typedef struct Task {
    Settings settings;
    bool saves;
} Task;

static void swap(Picture **a, Picture **b) {
    Picture *first = *a;
    *a = *b;
    *b = first;
}

/* ---- With the lock held ---- */

static const Settings *next_settings(const Engine *engine) {
    return engine->news.is_saving ? &engine->to_save : &engine->wanted;
}

static void announce_settings(Engine *engine) {
    for (Change change = CHANGE_ANY; change < CHANGE_COUNT; change++)
        engine->refiner.wanted[change] = next_settings(engine)->revisions[change];
    pthread_cond_broadcast(&engine->asked);
}

static double next_due(const Engine *engine) {
    const Settings *next = next_settings(engine);
    if (engine->stops || engine->news.is_saving)
        return 0;
    if (next->revisions[CHANGE_ANY] == engine->refused_any || next->revisions[CHANGE_SCENE] == engine->refused_scene)
        return INFINITY;
    return settings_agree(next, &engine->refiner.settings, CHANGE_ANY) ? refiner_next_due(&engine->refiner) : 0;
}

/* ---- The render thread ---- */

static bool await_task(Engine *engine, Task *task) {
    pthread_mutex_lock(&engine->lock);
    for (double due = 0; (due = next_due(engine)) > monotonic_seconds();) {
        double whole = 0, part = modf(fmin(due, INT32_MAX), &whole);
        struct timespec until = {(time_t)whole, (long)(1e9 * part)};
        pthread_cond_clockwait(&engine->asked, &engine->lock, CLOCK_MONOTONIC, &until);
    }
    *task = (Task){*next_settings(engine), engine->news.is_saving};
    bool goes_on = !engine->stops || task->saves;
    pthread_mutex_unlock(&engine->lock);
    return goes_on;
}

/* Adds to the news. With `ends_save`, later settings come into force. */
static void publish(Engine *engine, News news, bool ends_save) {
    News *all = &engine->news;
    pthread_mutex_lock(&engine->lock);
    if (news.picture) {
        swap(news.picture == engine->toned ? &engine->toned : &engine->drawn, &engine->ready);
        all->picture = engine->ready;
    }
    if (news.has_facts) {
        facts_clear(&all->facts);
        all->facts = news.facts;
        all->has_facts = true;
    }
    if (news.error) {
        all->error = news.error;
        all->failed_scene = news.failed_scene;
    }
    if (news.saved_path)
        all->saved_path = news.saved_path;
    all->is_saving = all->is_saving && !ends_save;
    announce_settings(engine);
    pthread_mutex_unlock(&engine->lock);
    engine->options.on_news();
}

/* Every step begins with an empty report, and a scene's notes and warnings are wanted once. */
static void print_new_messages(Engine *engine, fluence_report *report) {
    Names *printed = &engine->printed_codes;
    size_t known = printed->count;
    for (size_t i = 0; i < fluence_report_message_count(report); i++)
        if (names_find(printed, fluence_report_message(report, i).code) == printed->count)
            names_add(printed, fluence_report_message(report, i).code, false);
    if (printed->count > known)
        end_stage(&(Messages){.report = report}, true);
}

static void choose_route(Engine *engine) {
    const GlBridge *gl = engine->options.gl;
    if (!gl)
        return;
    gl->enter(gl->context);
    engine->refiner.gl = fluence_renderer_shares_gl(engine->refiner.stage.renderer) ? gl : NULL;
    print_line(stderr, "note: ", "pictures reach the window %s",
               engine->refiner.gl ? "on the GPU, in a buffer shared with OpenGL" : "through host memory");
}

static bool load(Engine *engine, const Settings *settings, fluence_report *report) {
    Stage *stage = &engine->refiner.stage;
    bool is_first = !stage->scene;
    if (settings->scene_name != engine->refiner.settings.scene_name)
        names_clear(&engine->printed_codes);
    /* A file that cannot be read costs the picture none of its samples. */
    KeptSky sky;
    fluence_scene *scene = stage_load(stage, settings, &sky, report);
    if (scene)
        refiner_restart(&engine->refiner);
    if (!scene || !stage_replace(stage, scene, &sky, settings, report)) {
        engine->refused_scene = settings->revisions[CHANGE_SCENE];
        return false;
    }
    malloc_trim(0); /* Or the last scene's pages would stay with the process. */
    if (is_first)
        choose_route(engine);
    News news = {.has_facts = true, .facts = stage_facts(stage, report)};
    engine->outputs.scene_name = news.facts.info.name;
    publish(engine, news, false);
    return true;
}

static bool save(Engine *engine, fluence_report *report) {
    if (!refiner_finish(&engine->refiner, engine->drawn, report))
        return false;
    Path outcome;
    News news = {.picture = engine->drawn};
    bool ok = save_picture(&engine->outputs, engine->refiner.stage.renderer, engine->drawn, outcome);
    *(ok ? &news.saved_path : &news.error) = lasting_text(outcome);
    publish(engine, news, true);
    return true;
}

/* Until the settings want another tone of the negative than `settings` have. False once the slow step is over. */
static bool await_tone(Engine *engine, Settings *settings) {
    pthread_mutex_lock(&engine->lock);
    while (engine->is_in_slow_step && (!settings_agree(next_settings(engine), settings, CHANGE_LOOK) ||
                                       settings_agree(next_settings(engine), settings, CHANGE_TONE)))
        pthread_cond_wait(&engine->asked, &engine->lock);
    *settings = *next_settings(engine);
    bool goes_on = engine->is_in_slow_step;
    pthread_mutex_unlock(&engine->lock);
    return goes_on;
}

static void *tone_negative(void *context) {
    Engine *engine = context;
    const Negative *negative = &engine->refiner.negative;
    Settings settings = negative->picture.settings;
    while (await_tone(engine, &settings)) {
        engine->refiner.yields = true;
        bool ok = negative_show(negative, &settings, engine->toned);
        engine->refiner.yields = false;
        if (!ok)
            break;
        publish(engine, (News){.picture = engine->toned}, false);
        engine->has_toned = true;
    }
    return NULL;
}

static void set_slow_step(Engine *engine, bool is_in_slow_step) {
    pthread_mutex_lock(&engine->lock);
    engine->is_in_slow_step = is_in_slow_step;
    pthread_cond_broadcast(&engine->asked);
    pthread_mutex_unlock(&engine->lock);
}

/* Meanwhile another thread follows the tone. The step's own picture is then out of date, and the next replaces it. */
static Step step_slowly(Engine *engine, fluence_report *report) {
    pthread_t toner;
    engine->has_toned = false;
    set_slow_step(engine, true);
    bool has_toner = pthread_create(&toner, NULL, tone_negative, engine) == 0;
    Step step = refiner_step(&engine->refiner, engine->drawn, report);
    set_slow_step(engine, false);
    if (has_toner)
        pthread_join(toner, NULL);
    return step == STEP_SHOWED && engine->has_toned ? STEP_WORKED : step;
}

static bool work(Engine *engine, const Task *task, fluence_report *report) {
    Refiner *refiner = &engine->refiner;
    if (refiner->stage.revision != task->settings.revisions[CHANGE_SCENE])
        return load(engine, &task->settings, report);
    refiner_follow(refiner, &task->settings);
    if (task->saves && refiner_has_film(refiner))
        return save(engine, report);
    Step step = refiner_keep_negative(refiner, report) ? step_slowly(engine, report)
                                                       : refiner_step(refiner, engine->drawn, report);
    if (step == STEP_SHOWED)
        publish(engine, (News){.picture = engine->drawn}, false);
    return step != STEP_FAILED;
}

static void refuse(Engine *engine, const Task *task, const char *error) {
    print_line(stderr, "error: ", "%s", error);
    engine->refused_any = task->settings.revisions[CHANGE_ANY];
    publish(engine, (News){.error = lasting_text(error), .failed_scene = task->settings.revisions[CHANGE_SCENE]},
            task->saves);
}

static void *run(void *context) {
    Engine *engine = context;
    fluence_report *report = NULL;
    for (Task task; await_task(engine, &task);) {
        report = report ? report : fluence_report_create(engine->options.options->strict);
        bool ok = report && work(engine, &task, report);
        if (report)
            print_new_messages(engine, report);
        if (!ok)
            refuse(engine, &task,
                   report && fluence_report_error(report) ? fluence_report_error(report) : "out of memory");
        if (report && (fluence_report_error(report) || fluence_report_message_count(report))) {
            fluence_report_destroy(report);
            report = NULL;
        }
    }
    fluence_report_destroy(report);
    return NULL;
}

/* ---- The window's thread ---- */

static void release(Engine *engine) {
    stage_close(&engine->refiner.stage);
    names_clear(&engine->printed_codes);
    facts_clear(&engine->news.facts);
    negative_clear(&engine->refiner.negative);
    for (int i = 0; i < PICTURE_COUNT; i++)
        free(engine->pictures[i].canvas.levels);
    free(engine);
}

Engine *engine_start(const EngineOptions *options, const Settings *settings) {
    Engine *engine = malloc(sizeof *engine);
    Messages messages = {.report = engine ? fluence_report_create(false) : NULL};
    if (!messages.report) {
        free(engine);
        print_line(stderr, "error: ", "out of memory");
        return NULL;
    }
    *engine = (Engine){.options = *options,
                       .refiner.stage.renderer = fluence_renderer_create(&options->options->renderer, messages.report),
                       .outputs = {.options = options->options, .started = time(NULL)},
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .asked = PTHREAD_COND_INITIALIZER,
                       .drawn = &engine->pictures[0],
                       .ready = &engine->pictures[1],
                       .taken = &engine->pictures[2],
                       .toned = &engine->pictures[3]};
    engine_submit(engine, settings);
    bool ok = end_stage(&messages, engine->refiner.stage.renderer != NULL) &&
              (pthread_create(&engine->thread, NULL, run, engine) == 0 || fail("cannot start the render thread"));
    fluence_report_destroy(messages.report);
    if (!ok)
        release(engine);
    return ok ? engine : NULL;
}

void engine_stop(Engine *engine) {
    pthread_mutex_lock(&engine->lock);
    engine->stops = true;
    settings_touch(&engine->wanted, CHANGE_FRAME); /* Cancels a sample. */
    announce_settings(engine);
    pthread_mutex_unlock(&engine->lock);
    pthread_join(engine->thread, NULL);
    release(engine);
}

void engine_submit(Engine *engine, const Settings *settings) {
    pthread_mutex_lock(&engine->lock);
    engine->wanted = *settings;
    announce_settings(engine);
    pthread_mutex_unlock(&engine->lock);
}

void engine_save(Engine *engine, const Settings *settings) {
    pthread_mutex_lock(&engine->lock);
    if (!engine->news.is_saving)
        engine->to_save = *settings;
    engine->news.is_saving = true;
    announce_settings(engine);
    pthread_mutex_unlock(&engine->lock);
}

News engine_news(Engine *engine) {
    pthread_mutex_lock(&engine->lock);
    News news = engine->news;
    engine->news = (News){.is_saving = news.is_saving};
    if (news.picture)
        swap(&engine->ready, &engine->taken);
    pthread_mutex_unlock(&engine->lock);
    return news;
}
