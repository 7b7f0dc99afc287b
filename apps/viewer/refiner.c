#include "refiner.h"

#include "cli/clock.h"
#include "false_color.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

enum {
    YIELD_MICROSECONDS = 2000
};

/* One change is seldom alone. Slow work that began at once would only be in the way of the next. */
static const double REST_AFTER_MOVE = 0.1, REST_AFTER_LOOK = 0.4;
static const double SLOW_STEP = 0.05; /* A wait that the user would notice. */

void refiner_restart(Refiner *refiner) {
    refiner->divisor = refiner->samples = refiner->samples_shown = 0;
    refiner->rests_until = 0;
}

void refiner_follow(Refiner *refiner, const Settings *settings) {
    Settings *own = &refiner->settings;
    if (!settings_agree(own, settings, CHANGE_SCENE))
        refiner->pace = (Pace){0};
    if (!settings_agree(own, settings, CHANGE_SCENE) || settings->output.exposure > 0)
        refiner->metered_exposure = 0;

    if (!settings_agree(own, settings, CHANGE_FRAME) || refiner->samples == 0) {
        *own = *settings;
        refiner_restart(refiner);
    } else if (!settings_agree(own, settings, CHANGE_ANY)) {
        Settings resolved = *own;
        *own = *settings;
        frame_resize(&own->frame, resolved.frame.width, resolved.frame.height);
        own->frame.camera.focus = resolved.frame.camera.focus;
        own->focuses_on_point = false;
        refiner->samples_shown = 0;
        refiner->shown_at = 0;
        if (refiner->pace.sample_seconds > REST_AFTER_MOVE || refiner->divisor > 1)
            refiner->rests_until = monotonic_seconds() + REST_AFTER_LOOK;
    }
}

bool refiner_has_film(const Refiner *refiner) {
    return refiner->divisor == 1 && refiner->samples > 0;
}

static uint32_t sample_limit(const Refiner *refiner) {
    return settings_sample_limit(&refiner->settings, refiner->stage.info.samples);
}

static bool is_complete(const Refiner *refiner) {
    return refiner_has_film(refiner) && refiner->samples >= sample_limit(refiner);
}

static bool has_new_look(const Refiner *refiner) {
    return refiner->samples > 0 && refiner->shown_at == 0;
}

double refiner_next_due(const Refiner *refiner) {
    if (has_new_look(refiner))
        return 0;
    return is_complete(refiner) && refiner->samples_shown == refiner->samples ? INFINITY : refiner->rests_until;
}

static bool is_outdated(const Refiner *refiner, Change change) {
    return refiner->wanted[change] != refiner->settings.revisions[change];
}

/* A film is given up only for a change that is sure to clear it, and a load may yet fail. */
static bool is_cancelled(void *user) {
    Refiner *refiner = user;
    while (refiner->yields)
        usleep(YIELD_MICROSECONDS);
    bool is_lost = is_outdated(refiner, CHANGE_FRAME) && !is_outdated(refiner, CHANGE_SCENE);
    if (refiner->may_cancel && (refiner_has_film(refiner) ? is_lost : is_outdated(refiner, CHANGE_LOOK)))
        refiner->was_cancelled = true;
    return refiner->was_cancelled;
}

/* ---- Pictures ---- */

static bool develop(const Refiner *refiner, Picture *picture, fluence_report *report) {
    fluence_renderer *renderer = refiner->stage.renderer;
    fluence_layer layer = refiner->settings.layer;
    size_t count = (size_t)picture->width * picture->height;
    picture->canvas.is_in_buffer = refiner->gl && !layer;
    if (picture->canvas.is_in_buffer) {
        refiner->gl->grow_buffer(&picture->canvas, picture_room(picture));
        bool ok = fluence_show_frame_gl(renderer, &picture->output, picture->canvas.buffer, report);
        refiner->gl->finish();
        return ok;
    }
    if (!canvas_grow(&picture->canvas, picture_room(picture)))
        return false;
    if (!layer)
        return fluence_show_frame(renderer, &picture->output, picture->canvas.levels, report);
    false_color(layer, fluence_renderer_layer(renderer, layer), count, &refiner->stage.info, picture->canvas.levels);
    return true;
}

static void describe(const Refiner *refiner, Picture *picture) {
    const Settings *settings = &refiner->settings;
    fluence_camera_info *camera = &picture->camera;
    *camera = fluence_renderer_camera(refiner->stage.renderer);
    camera->lens.name = camera->lens.surfaces ? lasting_text(camera->lens.name) : NULL;
    picture->width = camera->width;
    picture->height = camera->height;
    picture->settings = *settings;
    picture->samples = refiner->divisor == 1 ? refiner->samples : 0;
    picture->sample_limit = sample_limit(refiner);
    picture->sample_seconds = refiner->pace.sample_seconds;

    fluence_stats *stats = &picture->stats;
    *stats = fluence_renderer_stats(refiner->stage.renderer);
    stats->bounce_count = stats->bounce_count < PICTURE_BOUNCES ? stats->bounce_count : PICTURE_BOUNCES;
    for (uint32_t i = 0; i < stats->bounce_count; i++)
        picture->bounces[i] = stats->bounces[i];
    stats->bounces = NULL;
}

/* A metered exposure is kept, or the picture would pump as the camera moved. */
static bool settle_output(Refiner *refiner, fluence_output_options *output, fluence_report *report) {
    *output = refiner->settings.output;
    if (output->exposure > 0)
        return fluence_settle_output(refiner->stage.renderer, output, report);
    output->exposure = refiner->metered_exposure;
    if (!fluence_settle_output(refiner->stage.renderer, output, report))
        return false;
    refiner->metered_exposure = output->exposure;
    return true;
}

static bool show(Refiner *refiner, bool finishes, bool denoises, Picture *picture, fluence_report *report) {
    const Settings *settings = &refiner->settings;
    denoises = denoises && settings->frame.denoise && !settings->layer && refiner->divisor == 1;
    /* The last finished frame may have been denoised, and it is shown in place of the film until a sample is added. */
    bool is_finished = fluence_renderer_pixels(refiner->stage.renderer) != NULL;
    bool is_reusable = is_finished && !settings->layer && denoises == refiner->shown.is_denoised;
    bool must_finish = !is_reusable && (finishes || denoises || settings->layer || is_finished);
    double start = monotonic_seconds();
    if (!settle_output(refiner, &picture->output, report) ||
        (must_finish && !fluence_finish_frame(refiner->stage.renderer, settings->layer, denoises, report)))
        return false;
    describe(refiner, picture);
    picture->is_denoised = denoises;
    if (!develop(refiner, picture, report))
        return false;
    refiner->shown = *picture;
    refiner->is_film_shown = true;
    refiner->has_negative = false;
    refiner->shown_at = monotonic_seconds();
    refiner->samples_shown = refiner->samples;
    if (!finishes && !is_reusable)
        refiner->pace.show_seconds = refiner->shown_at - start;
    return true;
}

/* A failure to show the film, such as a missing denoiser, need not cost its samples. */
static void recover(Refiner *refiner) {
    if (refiner->was_cancelled || fluence_renderer_camera(refiner->stage.renderer).width == 0)
        refiner_restart(refiner);
    refiner->shown_at = 0;
}

bool refiner_finish(Refiner *refiner, Picture *picture, fluence_report *report) {
    refiner->may_cancel = false;
    refiner->was_cancelled = false;
    bool ok = show(refiner, true, true, picture, report);
    if (!ok)
        recover(refiner);
    return ok;
}

/* It is taken only now, so that a camera on the move pays nothing for it. */
bool refiner_keep_negative(Refiner *refiner, fluence_report *report) {
    fluence_renderer *renderer = refiner->stage.renderer;
    const Settings *settings = &refiner->settings;
    bool is_slow = refiner->pace.sample_seconds > SLOW_STEP || settings->frame.denoise;
    if (!is_slow || refiner->samples == 0 || has_new_look(refiner) || settings->layer)
        return false;
    if (!refiner->has_negative && refiner->is_film_shown)
        refiner->has_negative =
            (fluence_renderer_pixels(renderer) || fluence_finish_frame(renderer, 0, false, report)) &&
            negative_take(&refiner->negative, renderer, &refiner->shown);
    return refiner->has_negative;
}

/* ---- Frames ---- */

/* The scene chooses a size that the settings leave open. */
static bool resolve_size(Refiner *refiner, fluence_report *report) {
    fluence_frame_options *frame = &refiner->settings.frame;
    if (frame->width && frame->height)
        return true;
    if (!fluence_begin_frame(refiner->stage.renderer, frame, report))
        return false;
    fluence_camera_info camera = fluence_renderer_camera(refiner->stage.renderer);
    frame_resize(frame, camera.width, camera.height);
    return true;
}

/* The depth layer of a frame whose one pixel is the clicked one. A miss leaves the focus as it is. */
static bool resolve_focus(Refiner *refiner, fluence_report *report) {
    Settings *settings = &refiner->settings;
    fluence_renderer *renderer = refiner->stage.renderer;
    if (!settings->focuses_on_point)
        return true;
    settings->focuses_on_point = false;
    fluence_frame_options probe = {1, 1, .depth = 1, .camera = {.lens = FLUENCE_LENS_PINHOLE, .has_pose = true}};
    probe.camera.name = settings->frame.camera.name;
    probe.camera.intrinsics = settings->focus_ray.intrinsics;
    memcpy(probe.camera.pose, settings->focus_ray.pose, sizeof probe.camera.pose);
    if (!fluence_begin_frame(renderer, &probe, report) || !fluence_add_samples(renderer, 1, report) ||
        !fluence_finish_frame(renderer, FLUENCE_LAYER_DEPTH, false, report))
        return false;
    const float *depth = fluence_renderer_layer(renderer, FLUENCE_LAYER_DEPTH);
    if (*depth > 0)
        settings->frame.camera.focus = *depth;
    return true;
}

/* Clears the film at a new size, and shows its first sample. */
static bool begin(Refiner *refiner, uint32_t divisor, Picture *picture, fluence_report *report) {
    fluence_renderer *renderer = refiner->stage.renderer;
    fluence_frame_options frame = refiner->settings.frame;
    frame_resize(&frame, pace_divide(frame.width, divisor), pace_divide(frame.height, divisor));
    frame.is_cancelled = is_cancelled;
    frame.user = refiner;
    refiner->divisor = divisor;
    refiner->samples = 0;
    if (!fluence_begin_frame(renderer, &frame, report) || !settle_output(refiner, &picture->output, report))
        return false;

    refiner->cleared_at = monotonic_seconds();
    if (!fluence_add_samples(renderer, 1, report))
        return false;
    refiner->samples = 1;
    refiner->pace.sample_seconds = (monotonic_seconds() - refiner->cleared_at) * divisor * divisor;
    if (!show(refiner, false, false, picture, report))
        return false;
    refiner->pace.first_seconds = (refiner->shown_at - refiner->cleared_at) / frame.width / frame.height;
    if (refiner->settings.frame.denoise)
        refiner->samples_shown = 0;
    return true;
}

/* This is never cancelled, or a camera that kept moving would never be seen. */
static bool begin_first(Refiner *refiner, Picture *picture, fluence_report *report) {
    const fluence_frame_options *frame = &refiner->settings.frame;
    refiner->may_cancel = false;
    if (!stage_pose(&refiner->stage, &refiner->settings, report) || !resolve_size(refiner, report) ||
        !resolve_focus(refiner, report) ||
        !begin(refiner, pace_first_divisor(&refiner->pace, frame->width, frame->height), picture, report))
        return false;
    if (refiner->divisor > 1 || frame->denoise)
        refiner->rests_until = monotonic_seconds() + REST_AFTER_MOVE;
    return true;
}

static Step refine(Refiner *refiner, Picture *picture, fluence_report *report) {
    double start = monotonic_seconds();
    if (!is_complete(refiner)) {
        uint32_t count = pace_batch(&refiner->pace, refiner->samples, sample_limit(refiner));
        if (!fluence_add_samples(refiner->stage.renderer, count, report))
            return STEP_FAILED;
        refiner->samples += count;
        refiner->is_film_shown = false;
        refiner->pace.sample_seconds = (monotonic_seconds() - start) / count;
    }
    double now = monotonic_seconds();
    if (!is_complete(refiner) && !pace_should_show(&refiner->pace, now - refiner->cleared_at, now - refiner->shown_at))
        return STEP_WORKED;
    return show(refiner, false, true, picture, report) ? STEP_SHOWED : STEP_FAILED;
}

static Step advance(Refiner *refiner, Picture *picture, fluence_report *report) {
    bool ok = false;
    if (refiner->samples == 0)
        ok = begin_first(refiner, picture, report);
    else if (has_new_look(refiner))
        ok = show(refiner, false, true, picture, report);
    else if (refiner->divisor > 1)
        ok = begin(refiner, pace_next_divisor(refiner->divisor), picture, report);
    else
        return refine(refiner, picture, report);
    return ok ? STEP_SHOWED : STEP_FAILED;
}

Step refiner_step(Refiner *refiner, Picture *picture, fluence_report *report) {
    refiner->may_cancel = true;
    refiner->was_cancelled = false;
    Step step = advance(refiner, picture, report);
    if (step == STEP_FAILED)
        recover(refiner);
    return step == STEP_FAILED && refiner->was_cancelled ? STEP_WORKED : step;
}
