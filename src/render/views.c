/* Many views of one scene. A group of them is traced as one frame, while the last group's files are written. */
#include "render/renderer.h"

#include "base/clock.h"
#include "base/file.h"

enum {
    MOST_IN_GROUP = 256,
    GROUP_PIXELS = 1 << 22, /* Bounds the memory. */
    GROUP_BATCHES = 4       /* Of the device's first_batch_paths. The idle end of a frame is then about 1 % of it. */
};

/* A finished picture, with the memory that it took over from the renderer. */
typedef struct Print {
    Picture picture;
    Arena frame_arena, probe_arena;
    const fluence_view *view;
} Print;

typedef struct Prints {
    Print items[MOST_IN_GROUP];
    uint32_t count, threads;
    fluence_output_options output;
    Report *report;
    bool failed;
} Prints;

typedef struct Series {
    fluence_renderer *renderer;
    const fluence_frame_options *given;
    fluence_frame_options options; /* With the series' own callbacks. */
    fluence_output_options output;
    fluence_view *views;
    size_t count, done;
    double start, seconds, batch_paths;
    uint64_t rays;
    bool stopped;

    View group_views[MOST_IN_GROUP];
    Camera cameras[MOST_IN_GROUP];
    Prints prints[2]; /* One is filled while the other is written. */
    BackgroundJob writing;
} Series;

/* ---- Writing ---- */

static void copy_rgba(const Picture *picture, float *rgba) {
    for (size_t i = 0; i < (size_t)picture->width * picture->height; i++) {
        memcpy(rgba + 4 * i, picture->pixels + 3 * i, 3 * sizeof(float));
        rgba[4 * i + 3] = picture->alpha ? picture->alpha[i] : 1;
    }
}

static bool write_print(void *context, size_t index, size_t end, uint32_t worker) {
    (void)end, (void)worker;
    const Prints *prints = context;
    const Picture *picture = &prints->items[index].picture;
    const fluence_view *view = prints->items[index].view;
    if (view->rgba)
        copy_rgba(picture, view->rgba);
    return !view->image || (film_write(picture, view->image, prints->output.view_transform, prints->output.exposure,
                                       uint_max(prints->threads / prints->count, 1), prints->report) &&
                            (!fluence_layers_go_beside(view->image, &view->image, 1) ||
                             film_write_layers(picture, view->image, prints->report)));
}

static void release_prints(Prints *prints) {
    for (uint32_t i = 0; i < prints->count; i++) {
        arena_release(&prints->items[i].frame_arena);
        arena_release(&prints->items[i].probe_arena);
    }
    prints->count = 0;
}

static void *write_prints(void *context) {
    Prints *prints = context;
    prints->failed = !parallel_for(prints->threads, prints->count, 1, write_print, prints);
    release_prints(prints);
    return NULL;
}

static bool await_writing(Series *series) {
    background_wait(&series->writing);
    return !series->prints[0].failed && !series->prints[1].failed;
}

/* ---- Tracing ---- */

static bool relay_progress(void *user, const fluence_progress *progress) {
    Series *series = user;
    double samples = progress->samples_total, in_group = series->renderer->frame.view_count;
    fluence_progress all = {
        (uint32_t)fmin((double)series->done * samples + in_group * progress->samples_done, UINT32_MAX),
        (uint32_t)fmin((double)series->count * samples, UINT32_MAX), clock_seconds() - series->start, 0};
    series->stopped = !series->given->on_progress(series->given->user, &all);
    return !series->stopped;
}

static bool relay_cancelling(void *user) {
    const Series *series = user;
    return series->given->is_cancelled(series->given->user);
}

/* Limits of time and noise are each view's own. */
static uint32_t group_limit(const fluence_renderer *renderer) {
    const fluence_frame_options *options = &renderer->frame_options;
    if (renderer->view.lens || renderer->frame.film.measures_noise || options->seconds > 0 || options->time_stages)
        return 1;
    uint32_t pixels = film_pixel_count(&renderer->frame.film);
    double by_work = (double)GROUP_BATCHES * renderer->device->first_batch_paths / pixels / renderer->sample_limit;
    return (uint32_t)fmax(fmin(by_work, uint_min(GROUP_PIXELS / pixels, MOST_IN_GROUP)), 1);
}

static bool plan_view(Series *series, size_t index, Report *report) {
    series->options.camera = series->views[index].camera;
    return plan_frame(series->renderer, &series->options, report);
}

/* Plans the next view, and as many after it as can share its frame. */
static bool plan_group(Series *series, Report *report) {
    fluence_renderer *renderer = series->renderer;
    uint32_t count = 0;
    for (uint32_t limit = 1; count < limit && series->done + count < series->count; count++) {
        if (!plan_view(series, series->done + count, report))
            return false;
        const View *view = &renderer->view, *first = series->group_views;
        if (count && (view->lens || view->width != first->width || view->height != first->height)) {
            if (!plan_view(series, series->done, report))
                return false;
            break;
        }
        limit = group_limit(renderer);
        series->group_views[count] = *view;
        series->cameras[count] = renderer->frame.camera;
    }
    Frame *frame = &renderer->frame;
    if (count > 1) {
        frame->view_count = count;
        frame->view_stride = 2u << highest_bit((frame->film.planes * film_pixel_count(&frame->film) - 1) | 1);
        frame->cameras = series->cameras;
    }
    renderer->batch_paths = fmax(renderer->batch_paths, series->batch_paths);
    return true;
}

/* An 8-bit file needs no floats, unless something else does. */
static bool resolve_view(const Series *series, const fluence_view *view, Report *report) {
    fluence_renderer *renderer = series->renderer;
    const fluence_output_options *output = &series->output;
    const FilmLayout *layout = &renderer->frame.film;
    if (view->rgba || !view->image || film_is_linear(view->image) || series->options.denoise || layout->measures_noise)
        return resolve_frame(renderer, report);
    FilmImages images = {0};
    if (!film_development(output_backdrop(output), layout->planes > PLANE_BACKDROP, view->image, output->view_transform,
                          output->exposure, &images.development, report))
        return false;
    images.levels =
        arena_allocate(&renderer->frame_arena, film_pixel_count(layout), images.development.channels, report);
    renderer->picture = (Picture){layout->width, layout->height, .levels = images.levels,
                                  .level_channels = images.development.channels};
    renderer->stats.mean_samples = renderer->stats.samples;
    return images.levels && resolve_images(renderer, &images, report);
}

static bool print_view(Series *series, uint32_t member, Prints *prints, Report *report) {
    fluence_renderer *renderer = series->renderer;
    fluence_view *view = &series->views[series->done + member];
    if (renderer->frame.cameras) {
        renderer->view = series->group_views[member];
        renderer->device->methods->select_view(renderer->device, member, &series->cameras[member]);
    }
    if (!gather_guides(renderer, report) || !resolve_view(series, view, report) || !complete_picture(renderer, report))
        return false;
    update_stats(renderer);
    view->traced = describe_camera(renderer);
    view->traced.lens.name = NULL;
    renderer->picture.backdrop = output_backdrop(&series->output);
    prints->items[prints->count++] = (Print){renderer->picture, renderer->frame_arena, renderer->probe_arena, view};
    renderer->frame_arena = renderer->probe_arena = (Arena){0};
    forget_frame(renderer);
    return true;
}

static bool render_group(Series *series, Prints *prints, Report *report) {
    fluence_renderer *renderer = series->renderer;
    if (!plan_group(series, report) || !begin_film(renderer, report) ||
        !sample_frame(renderer, renderer->sample_limit, report))
        return false;
    if (series->stopped)
        return report_fail(report, "stopped after %zu of %zu views", series->done, series->count);
    for (uint32_t member = 0; member < renderer->frame.view_count; member++)
        if (!print_view(series, member, prints, report))
            return false;
    series->done += renderer->frame.view_count;
    series->rays += renderer->stats.rays;
    series->seconds += renderer->stats.render_seconds;
    series->batch_paths = renderer->batch_paths;
    return true;
}

/* Refuses what is sure to fail later, and meters. */
static bool begin_series(Series *series, const fluence_output_options *output, Report *report) {
    fluence_renderer *renderer = series->renderer;
    if (series->options.checkpoint.path || series->options.checkpoint.end_sample)
        return report_fail(report, "a series of views has no checkpoint");
    if (!plan_view(series, 0, report))
        return false;
    bool needs_exposure = false;
    for (const fluence_view *view = series->views; view < series->views + series->count; view++) {
        if (view->rgba && !(series->options.width && series->options.height))
            return report_fail(report, "views that are returned in memory need a width and a height");
        if (view->image && !film_check(view->image, renderer->view.width, renderer->view.height, report))
            return false;
        needs_exposure |= view->image && !film_is_linear(view->image);
    }
    return settle_output(renderer, output, needs_exposure, &series->output, report) && open_denoiser(renderer, report);
}

static bool render_series(Series *series, Report *report) {
    bool ok = true;
    for (uint32_t side = 0; ok && series->done < series->count; side ^= 1) {
        Prints *prints = &series->prints[side];
        prints->threads = series->renderer->options.threads;
        prints->output = series->output;
        prints->report = report;
        ok = render_group(series, prints, report) && await_writing(series);
        if (ok)
            background_start(&series->writing, write_prints, prints);
        else
            release_prints(prints);
    }
    return await_writing(series) && ok;
}

bool fluence_render_views(fluence_renderer *renderer, const fluence_frame_options *frame,
                          const fluence_output_options *output, fluence_view *views, size_t count,
                          fluence_report *report) {
    static const fluence_frame_options DEFAULTS = {0};
    if (!count)
        return true;
    Arena arena = {0};
    Series *series = ARENA_NEW(&arena, Series, 1, report);
    if (!series)
        return false;
    frame = frame ? frame : &DEFAULTS;
    *series = (Series){renderer, frame, *frame, .views = views, .count = count, .start = clock_seconds()};
    series->options.on_progress = frame->on_progress ? relay_progress : NULL;
    series->options.is_cancelled = frame->is_cancelled ? relay_cancelling : NULL;
    series->options.user = series;
    bool ok = begin_series(series, output, report) && render_series(series, report);
    forget_frame(renderer);
    renderer->stats.rays = series->rays;
    renderer->stats.render_seconds = series->seconds;
    arena_release(&arena);
    return ok;
}
