/* A frame that is shown while it refines. */
#include "render/renderer.h"

#include "base/clock.h"

bool fluence_begin_frame(fluence_renderer *renderer, const fluence_frame_options *options, fluence_report *report) {
    fluence_frame_options endless = options ? *options : (fluence_frame_options){0};
    endless.samples = FLUENCE_MAX_SAMPLES;
    endless.seconds = endless.noise = 0;
    endless.checkpoint = (fluence_checkpoint_options){0};
    renderer->is_open = plan_frame(renderer, &endless, report) && begin_film(renderer, report);
    return renderer->is_open;
}

static bool check_open(const fluence_renderer *renderer, Report *report) {
    return renderer->is_open || report_fail(report, "no frame has been begun");
}

static bool check_sampled(const fluence_renderer *renderer, Report *report) {
    return check_open(renderer, report) && (renderer->stats.samples || report_fail(report, "the frame has no samples"));
}

bool fluence_add_samples(fluence_renderer *renderer, uint32_t count, fluence_report *report) {
    fluence_stats *stats = &renderer->stats;
    if (!check_open(renderer, report))
        return false;
    if (count > FLUENCE_MAX_SAMPLES - stats->samples)
        return report_fail(report, "a frame holds at most %d samples", FLUENCE_MAX_SAMPLES);
    double start = clock_seconds();
    renderer->pixels = NULL;
    renderer->is_open = add_samples(renderer, count, report);
    stats->render_seconds += clock_seconds() - start;
    stats->mean_samples = stats->samples;
    update_stats(renderer);
    return renderer->is_open;
}

bool fluence_finish_frame(fluence_renderer *renderer, uint32_t layers, bool denoise, fluence_report *report) {
    if (!check_sampled(renderer, report) || !check_layer_set(layers, report))
        return false;
    if ((layers & FLUENCE_LAYER_ERROR) && !renderer->frame.film.measures_noise)
        return report_fail(report, "the error layer must be asked for when the frame is begun");
    renderer->frame_options.layers = layers;
    renderer->frame_options.denoise = denoise;
    renderer->pixels = NULL;
    arena_release(&renderer->frame_arena);
    if (!open_denoiser(renderer, report) || !gather_guides(renderer, report) || !resolve_frame(renderer, report) ||
        !complete_picture(renderer, report))
        return false;
    renderer->pixels = renderer->picture.pixels;
    return true;
}

bool fluence_settle_output(fluence_renderer *renderer, fluence_output_options *options, fluence_report *report) {
    return (renderer->pixels || check_open(renderer, report)) &&
           settle_output(renderer, options, true, options, report);
}

static bool plan_showing(fluence_renderer *renderer, const fluence_output_options *options, Development *development,
                         Report *report) {
    fluence_output_options output;
    return (renderer->pixels || check_sampled(renderer, report)) &&
           settle_output(renderer, options, true, &output, report) &&
           film_development(output_backdrop(&output), renderer->frame.film.planes > PLANE_BACKDROP, NULL,
                            output.view_transform, output.exposure, development, report);
}

bool fluence_show_frame(fluence_renderer *renderer, const fluence_output_options *options, uint8_t *levels,
                        fluence_report *report) {
    FilmImages images = {0};
    images.levels = levels;
    if (!plan_showing(renderer, options, &images.development, report))
        return false;
    if (!renderer->pixels)
        return resolve_images(renderer, &images, report);
    film_develop(&renderer->picture, &images.development, renderer->options.threads, levels);
    return true;
}

bool fluence_show_pixels(const float *pixels, const float *alpha, uint32_t width, uint32_t height,
                         const fluence_output_options *options, uint8_t *levels, fluence_report *report) {
    Development development;
    if (!(options && options->exposure > 0 && isfinite(options->exposure)))
        return report_fail(report, "the exposure must be a positive number");
    if (!film_development(output_backdrop(options), alpha != NULL, NULL, options->view_transform, options->exposure,
                          &development, report))
        return false;
    film_develop(&(Picture){width, height, pixels, .alpha = alpha}, &development, 0, levels);
    return true;
}

bool fluence_renderer_shares_gl(fluence_renderer *renderer) {
    background_wait(&renderer->opening);
    Device *device = renderer->device;
    return device && device->methods->shares_gl && device->methods->shares_gl(device);
}

bool fluence_show_frame_gl(fluence_renderer *renderer, const fluence_output_options *options, uint32_t buffer,
                           fluence_report *report) {
    FilmImages images = {0};
    if (!plan_showing(renderer, options, &images.development, report) || !check_open(renderer, report))
        return false;
    if (!renderer->device->methods->show_gl)
        return report_fail(report, "the %s device shares nothing with OpenGL", renderer->device->id);
    Arena scratch = {0};
    if (renderer->pixels)
        images.levels =
            arena_allocate(&scratch, film_pixel_count(&renderer->frame.film), images.development.channels, report);
    bool ok = (!renderer->pixels || (images.levels && fluence_show_frame(renderer, options, images.levels, report))) &&
              renderer->device->methods->show_gl(renderer->device, renderer->stats.samples, &images, buffer, report);
    arena_release(&scratch);
    return ok;
}
