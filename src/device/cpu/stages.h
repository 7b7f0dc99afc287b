/* The stages that wave_render takes a wave through. */
#pragma once

#include "device/cpu/wave.h"

/* Packets are numbered by patch, and within it by sample. */
void wave_generate(Wave *wave, const WaveJob *job, uint64_t first_packet, uint32_t packet_count);
/* Takes the paths in the slots one step, and leaves their next rays pending. */
void wave_shade(Wave *wave, const WaveJob *job);

/* Part of that: path_choose_light, from the plans of plain encounters to their lights. */
void lanes_choose_lights(ShadeLanes *lanes, const WaveJob *job, LaneMask plain);

KERNEL void wave_deposit(Wave *wave, const WaveJob *job, Contribution light) {
    bool refused = film_refuses(light.radiance);
    wave->tally.dropped += refused;
    if (refused || vec3_sum(light.radiance) <= 0)
        return;
    FilmSum *sums = job->sums + (size_t)3 * light.pixel;
    float scale = job->tracer->scene->film_scale;
    sums[0] = film_saturating_add(sums[0], film_amount(light.radiance.x, scale));
    sums[1] = film_saturating_add(sums[1], film_amount(light.radiance.y, scale));
    sums[2] = film_saturating_add(sums[2], film_amount(light.radiance.z, scale));
}
