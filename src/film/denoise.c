#include "film/denoise.h"

#include "base/threads.h"

/* The networks work in half floats, and were trained on pictures of ordinary brightness. So the colour is brought to a
 * typical level of about 1, and whatever is still above this is a light or a stray sample, and is limited. */
#define BRIGHTEST 1e4f

enum {
    VALUES_A_TASK = 1 << 16
};

bool denoiser_open(Denoiser *denoiser, Device *device, uint32_t threads, Report *report) {
    if (denoiser->optix || denoiser->oidn)
        return true;
    char optix_problem[DEVICE_PROBLEM_SIZE] = "no GPU is in use", oidn_problem[DEVICE_PROBLEM_SIZE];
    denoiser->threads = threads;
    denoiser->optix = strcmp(device->id, "cpu") != 0 ? gpu_denoiser_open(device, optix_problem) : NULL;
    if (denoiser->optix) {
        report_note(report, "denoiser-chosen", "denoising with OptiX on %s", device->id);
        return true;
    }
    denoiser->oidn = oidn_open(threads, oidn_problem);
    if (!denoiser->oidn)
        return report_fail(report,
                           "--denoise has no denoiser: install micromamba and run scripts/build again, or unpack the "
                           "denoiser's archive beside the program's, or set FLUENCE_OIDN to a libOpenImageDenoise.so.2 "
                           "(Open Image Denoise: %s; OptiX: %s)",
                           oidn_problem, optix_problem);
    char name[64];
    oidn_describe(denoiser->oidn, name, sizeof name);
    report_note(report, "denoiser-chosen", "denoising with %s; not with OptiX: %s", name, optix_problem);
    return true;
}

/* A power of two near the median of the lit values, which no stray sample can move. */
static float typical_level(const float *values, size_t count) {
    size_t tally[256] = {0}, lit = 0;
    for (size_t i = 0; i < count; i++) {
        if (values[i] > 0 && isfinite(values[i])) {
            tally[float_to_bits(values[i]) >> 23]++;
            lit++;
        }
    }
    int exponent = 0;
    for (size_t below = tally[0]; 2 * below < lit; below += tally[exponent])
        exponent++;
    return lit ? ldexpf(1, (exponent < 27 ? 27 : exponent > 227 ? 227 : exponent) - 127) : 1;
}

typedef struct Cleaning {
    const NoisyPicture *picture;
    float level;
    float *excess; /* What the limit took from the colour. */
} Cleaning;

/* One NaN would spread over all that the network sees around it. */
static float limited(float value, float low, float high) {
    return isfinite(value) ? fminf(fmaxf(value, low), high) : 0;
}

static bool clean_input(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Cleaning *job = context;
    const NoisyPicture *picture = job->picture;
    for (size_t i = begin; i < end; i++) {
        float light = limited(picture->color[i], 0, INFINITY), kept = fminf(light, BRIGHTEST * job->level);
        job->excess[i] = light - kept;
        picture->color[i] = kept / job->level;
        picture->albedo[i] = limited(picture->albedo[i], 0, 1);
        picture->normal[i] = limited(picture->normal[i], -1, 1);
    }
    return true;
}

/* A lamp in view keeps its radiance. */
static bool restore_output(void *context, size_t begin, size_t end, uint32_t worker) {
    (void)worker;
    const Cleaning *job = context;
    float *color = job->picture->color;
    for (size_t i = begin; i < end; i++)
        color[i] = job->excess[i] > 0 ? job->excess[i] + BRIGHTEST * job->level
                                      : limited(color[i], 0, 2 * BRIGHTEST) * job->level;
    return true;
}

bool denoiser_run(const Denoiser *denoiser, const NoisyPicture *picture, Report *report) {
    size_t count = (size_t)3 * picture->width * picture->height;
    Arena arena = {0};
    Cleaning job = {picture, typical_level(picture->color, count), ARENA_NEW(&arena, float, count, report)};
    bool ok = job.excess && parallel_for(denoiser->threads, count, VALUES_A_TASK, clean_input, &job) &&
              (denoiser->optix ? gpu_denoiser_run(denoiser->optix, picture, report)
                               : oidn_run(denoiser->oidn, picture, report)) &&
              parallel_for(denoiser->threads, count, VALUES_A_TASK, restore_output, &job);
    arena_release(&arena);
    return ok;
}

void denoiser_close(Denoiser *denoiser) {
    gpu_denoiser_close(denoiser->optix);
    oidn_close(denoiser->oidn);
    *denoiser = (Denoiser){0};
}
