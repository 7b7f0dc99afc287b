/* The last frame to a file, with the exposure that it needs. */
#include "render/renderer.h"

#include "film/film.h"
#include "prepare/frame.h"

enum {
    METER_SIDE = 64,
    METER_SAMPLES = 32
};

/* Brings the lit part of the view to middle grey. The mean of square roots is a compromise: a plain mean follows the
 * highlights, and a mean of logarithms the deepest shadows. */
static float exposure_for(const Vec3 *pixels, size_t count) {
    double sum = 0, lit = 0;
    for (size_t i = 0; i < count; i++) {
        float level = luminance(pixels[i]);
        sum += sqrtf(level);
        lit += level != 0;
    }
    return sum > 0 ? (float)(0.18 * (lit / sum) * (lit / sum)) : 1;
}

/* A small pilot with a fixed seed, so that the result depends on the scene and the view alone. */
static bool render_pilot(fluence_renderer *renderer, float *exposure, Report *report) {
    View view = renderer->view;
    uint32_t longest = uint_max(view.width, view.height);
    view.width = uint_max(view.width * METER_SIDE / longest, 1);
    view.height = uint_max(view.height * METER_SIDE / longest, 1);
    Frame frame = prepare_frame(&renderer->prepared, &view, renderer->frame.depth, &(fluence_frame_options){0});
    /* The sky and any ground count as seen. By itself a dark model would be brought up to middle grey. */
    frame.film.planes = 1;

    Device *device = renderer->device;
    Vec3 pixels[METER_SIDE * METER_SIDE];
    if (!device->methods->begin_frame(device, &frame, (Schedule){.compact = true}, METER_SAMPLES, report) ||
        !device->methods->render(device, 0, METER_SAMPLES, &(Tally){0}, report) ||
        !device->methods->resolve(device, METER_SAMPLES, &(FilmImages){.colors = pixels}, &(uint64_t){0}, report))
        return false;
    *exposure = exposure_for(pixels, (size_t)view.width * view.height);
    return true;
}

static bool render_pilot_beside_film(fluence_renderer *renderer, float *exposure, Report *report) {
    Arena scratch = {0};
    Film film;
    renderer->is_open = fetch_film(renderer, &scratch, &film, report) && render_pilot(renderer, exposure, report) &&
                        begin_film(renderer, report) &&
                        renderer->device->methods->write_sums(renderer->device, &film, report);
    arena_release(&scratch);
    return renderer->is_open;
}

static bool meter(fluence_renderer *renderer, float *exposure, Report *report) {
    *exposure = renderer->metered_exposure;
    if ((renderer->holds_exposure || renderer->is_metered) && *exposure > 0)
        return true;
    if (!(renderer->is_open ? render_pilot_beside_film : render_pilot)(renderer, exposure, report))
        return false;
    renderer->metered_exposure = *exposure;
    renderer->is_metered = true;
    report_note(report, "exposure-metered",
                "metered an exposure of %.3g for the punctual lights; --exposure replaces it", *exposure);
    return true;
}

bool fluence_check_image(const fluence_scene *scene, const fluence_frame_options *options, const char *path,
                         fluence_report *report) {
    fluence_frame_options frame = options ? *options : (fluence_frame_options){0};
    fluence_camera_options camera = {.name = frame.camera.name, .lens = FLUENCE_LENS_PINHOLE};
    View view;
    return view_resolve(scene, &camera, frame.width, frame.height, &view, report) &&
           film_check(path, view.width, view.height, report);
}

bool settle_output(fluence_renderer *renderer, const fluence_output_options *given, bool needs_exposure,
                   fluence_output_options *output, Report *report) {
    const fluence_output_options *usual = &renderer->usual_output;
    *output = given ? *given : (fluence_output_options){0};
    if (!(output->exposure >= 0 && isfinite(output->exposure)))
        return report_fail(report, "the exposure must be a positive number");
    if (output->view_transform == FLUENCE_VIEW_DEFAULT)
        output->view_transform = usual->view_transform;
    if (!output->has_background) {
        output->has_background = usual->has_background;
        memcpy(output->background, usual->background, sizeof output->background);
    }
    if (output->exposure == 0)
        output->exposure = usual->exposure;
    if (output->exposure > 0)
        return true;
    output->exposure = 1;
    return !needs_exposure || !renderer->scene || !renderer->scene->meter_exposure ||
           meter(renderer, &output->exposure, report);
}

bool fluence_write_image(fluence_renderer *renderer, const char *path, const fluence_output_options *options,
                         fluence_report *report) {
    fluence_output_options output;
    if (!renderer->pixels)
        return report_fail(report, "%s: nothing has been rendered", path);
    if (!settle_output(renderer, options, !film_is_linear(path), &output, report))
        return false;
    Picture picture = renderer->picture;
    picture.backdrop = output_backdrop(&output);
    return film_write(&picture, path, output.view_transform, output.exposure, renderer->options.threads, report);
}

bool fluence_write_layers(const fluence_renderer *renderer, const char *image_path, fluence_report *report) {
    return renderer->pixels ? film_write_layers(&renderer->picture, image_path, report)
                            : report_fail(report, "%s: nothing has been rendered", image_path);
}
