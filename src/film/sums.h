/* The film's sums in host memory, and the picture that they stand for. This needs no device. */
#pragma once

#include "base/arena.h"
#include "film/film.h"
#include "kernel/noise.h"

/* Zeroed sums, and noise records if the layout has them. */
bool film_allocate(Film *film, FilmLayout layout, Arena *arena, Report *report);

/* Sets the picture's size and pixels, and its alpha and error where the layout has them. `samples` is the count of the
 * pixels that have not retired. */
bool film_resolve(const Film *film, uint32_t samples, uint32_t threads, Arena *arena, Picture *picture, Report *report);

/* Over all pixels. */
double film_mean_samples(const Film *film, uint32_t samples);

/* Takes off the sign by which film_mean marks a saturated sum, and warns of any. */
bool film_check_saturation(float *values, size_t count, Report *report);
