#include "device/cpu/stages.h"

#include "device/cpu/target.h"

typedef struct Patch {
    uint32_t index, view, size;
    uint32_t x[PACKET_SIZE], y[PACKET_SIZE];
} Patch;

KERNEL void find_patch(const WaveJob *job, uint32_t index, Patch *patch) {
    uint32_t view = index / wave_patches_a_view(job), first = index % wave_patches_a_view(job) * PACKET_SIZE;
    *patch = (Patch){index, view, .size = uint_min(job->active_pixels - first, PACKET_SIZE)};
    for (uint32_t lane = 0; lane < patch->size; lane++) {
        ViewPixel pixel = wave_pixel(job, job->ranks ? job->ranks[first + lane] : first + lane);
        patch->x[lane] = pixel.x;
        patch->y[lane] = pixel.y;
    }
}

/* With the choices made, the compiler gives each lane of a vector a path. It cannot store whole paths so. The first
 * loop therefore keeps only the directions, which are nearly all of the work, and the second only the rest. */
KERNEL void begin_pinhole_paths(const Frame *frame, const Patch *patch, uint32_t sample, Path *restrict paths) {
    Frame pinhole = *frame;
    pinhole.camera = *frame_camera(frame, patch->view);
    pinhole.camera.aperture = 0;
    pinhole.camera.orthographic = false;
    pinhole.antialias = true;
    float x[PACKET_SIZE], y[PACKET_SIZE], z[PACKET_SIZE];
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        Path path = path_begin(&pinhole, &pinhole.camera, patch->x[lane], patch->y[lane], sample, false);
        x[lane] = path.heading.direction.x;
        y[lane] = path.heading.direction.y;
        z[lane] = path.heading.direction.z;
    }
    for (uint32_t lane = 0; lane < PACKET_SIZE; lane++) {
        paths[lane] = path_begin(&pinhole, &pinhole.camera, patch->x[lane], patch->y[lane], sample, false);
        paths[lane].start.pixel += patch->view * frame->view_stride;
        paths[lane].heading.direction = vec3(x[lane], y[lane], z[lane]);
    }
}

KERNEL void begin_paths(const Frame *frame, const Patch *patch, uint32_t sample, Path *paths) {
    const Camera *camera = frame_camera(frame, patch->view);
    if (frame->antialias && !camera->lens && camera->aperture == 0 && !camera->orthographic) {
        begin_pinhole_paths(frame, patch, sample, paths);
        return;
    }
    for (uint32_t lane = 0; lane < patch->size; lane++)
        paths[lane] = path_begin_in_view(frame, (ViewPixel){patch->view, patch->x[lane], patch->y[lane]}, sample,
                                         camera->lens != NULL);
}

/* Returns the paths that left the lens. */
KERNEL LaneMask drop_blocked(Wave *wave, const WaveJob *job, const Path *paths, uint32_t count) {
    LaneMask lanes = (1u << count) - 1;
    for (uint32_t lane = 0; job->frame->camera.lens && lane < count; lane++) {
        if (!path_is_blocked(&paths[lane]))
            continue;
        wave_deposit(wave, job, blocked_found(job->frame, &paths[lane]));
        wave->tally.blocked++;
        lanes &= ~(1u << lane);
    }
    return lanes;
}

FOR_EACH_PROCESSOR void wave_generate(Wave *wave, const WaveJob *job, uint64_t first_packet, uint32_t packet_count) {
    wave->pending = (PendingRays){0};
    Patch patch = {.index = NO_INDEX};
    for (size_t i = 0; i < packet_count; i++) {
        uint32_t index = (uint32_t)((first_packet + i) / job->sample_count);
        uint32_t sample = job->first_sample + (uint32_t)((first_packet + i) % job->sample_count);
        if (index != patch.index)
            find_patch(job, index, &patch);
        begin_paths(job->frame, &patch, sample, &wave->paths[i * PACKET_SIZE]);
        wave->pending.paths[i] = drop_blocked(wave, job, &wave->paths[i * PACKET_SIZE], patch.size);
    }
}
