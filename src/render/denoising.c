/* The denoiser's steps in a frame. */
#include "render/renderer.h"

/* Not the frame's number of samples, which its parts need not know. */
#define GUIDE_PASSES 16

/* The networks see black beyond the edges, which darkens a picture that is all edge. */
#define LEAST_SIDE 32

static bool is_part(const fluence_renderer *renderer) {
    return renderer->frame_options.checkpoint.end_sample != 0;
}

bool open_denoiser(fluence_renderer *renderer, Report *report) {
    return !renderer->frame_options.denoise || is_part(renderer) ||
           denoiser_open(&renderer->denoiser, renderer->device, renderer->options.threads, report);
}

bool render_guides(fluence_renderer *renderer, uint32_t passes, Arena *arena, GuideImages *guides, Report *report) {
    size_t count = film_pixel_count(&renderer->frame.film);
    GuideImages made = {ARENA_NEW(arena, Vec3, count, report), ARENA_NEW(arena, Vec3, count, report), passes};
    if (!made.albedo || !made.normal || !renderer->device->methods->guide(renderer->device, &made, report))
        return false;
    *guides = made;
    return true;
}

bool gather_guides(fluence_renderer *renderer, Report *report) {
    const fluence_frame_options *options = &renderer->frame_options;
    return !options->denoise || options->checkpoint.first_sample > 0 || renderer->guides.albedo ||
           render_guides(renderer, GUIDE_PASSES, &renderer->probe_arena, &renderer->guides, report);
}

/* The ground's shadow is alpha, which the network sees as a grey picture. The model's own coverage is never lost. */
static bool denoise_shadow(fluence_renderer *renderer, NoisyPicture noisy, Report *report) {
    const float *range = renderer->picture.alpha_range;
    float *alpha = (float *)renderer->picture.alpha;
    size_t count = (size_t)noisy.width * noisy.height;
    Arena scratch = {0};
    noisy.color = ARENA_NEW(&scratch, float, 3 * count, report);
    for (size_t i = 0; noisy.color && i < 3 * count; i++)
        noisy.color[i] = alpha[i / 3];
    bool ok = noisy.color && denoiser_run(&renderer->denoiser, &noisy, report);
    for (size_t i = 0; ok && i < count; i++) {
        const float *grey = noisy.color + 3 * i;
        alpha[i] = float_clamp((grey[0] + grey[1] + grey[2]) / 3, range[2 * i], range[2 * i + 1]);
    }
    arena_release(&scratch);
    return ok;
}

bool denoise_frame(fluence_renderer *renderer, Report *report) {
    if (!renderer->frame_options.denoise || is_part(renderer))
        return true;
    Picture *picture = &renderer->picture;
    if (uint_min(picture->width, picture->height) < LEAST_SIDE) {
        report_note(report, "too-small-to-denoise", "a picture under %d pixels a side is not denoised", LEAST_SIDE);
        return true;
    }
    float *color = (float *)picture->pixels; /* They are the renderer's own. */
    Schedule schedule = {.is_cancelled = renderer->frame_options.is_cancelled, .user = renderer->frame_options.user};
    NoisyPicture noisy = {
        picture->width, picture->height, color, (float *)renderer->guides.albedo, (float *)renderer->guides.normal,
        schedule};
    if (!denoiser_run(&renderer->denoiser, &noisy, report) ||
        (picture->alpha_range && !denoise_shadow(renderer, noisy, report)))
        return false;
    /* The colour is premultiplied, so any that spread to where there is no model would glow. */
    for (size_t i = 0; picture->alpha && i < (size_t)picture->width * picture->height; i++)
        if ((picture->alpha_range ? picture->alpha_range[2 * i] : picture->alpha[i]) == 0)
            color[3 * i] = color[3 * i + 1] = color[3 * i + 2] = 0;
    picture->settings = arena_format(&renderer->frame_arena, report, "%s denoised=%s", picture->settings,
                                     renderer->denoiser.optix ? "optix" : "oidn");
    return picture->settings != NULL;
}
