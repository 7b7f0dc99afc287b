/* The CPU device's work on whole images: pixels, noise, labels and guides. */
#pragma once

#include "device/cpu/wave.h"

/* Returns the sum of noise_pool. */
uint64_t cpu_measure_noise(const Film *film, uint32_t samples, uint32_t threads);
/* Lists the ranks of the pixels that go on, and counts them. */
uint32_t cpu_retire_pixels(const WaveJob *job, NoiseGoal goal, uint32_t *ranks);

/* Counts the channels that have saturated. */
uint64_t cpu_resolve(const Film *film, uint32_t samples, const FilmImages *images, uint32_t threads);

/* False if they were cancelled. */
bool cpu_label(const WaveJob *job, const LabelImages *images, uint32_t threads);
bool cpu_guide(const WaveJob *job, const GuideImages *images, uint32_t threads);
