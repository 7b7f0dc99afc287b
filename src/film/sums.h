/* The film's sums in host memory, and the picture that they stand for. This needs no device. */
#pragma once

#include "base/arena.h"
#include "film/film.h"

/* Zeroed sums, and noise records if the layout has them. */
bool film_allocate(Film *film, FilmLayout layout, Arena *arena, Report *report);

/* Room for all the float images that the layout has. They become the picture's. */
bool film_allocate_images(FilmLayout layout, uint32_t threads, Arena *arena, FilmImages *images, Picture *picture,
                          Report *report);

/* Sets the picture's size and pixels, and its alpha and error where the layout has them. `samples` is the count of the
 * pixels that have not retired. */
bool film_resolve(const Film *film, uint32_t samples, uint32_t threads, Arena *arena, Picture *picture, Report *report);

/* Over all pixels. */
double film_mean_samples(const Film *film, uint32_t samples);

/* Warns if `count` is not 0. */
bool film_check_saturation(uint64_t count, Report *report);
