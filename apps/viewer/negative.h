/* A copy of a picture's linear light, which can be given another tone while the renderer is busy. */
#pragma once

#include "picture.h"

/* Zero is empty. */
typedef struct Negative {
    Picture picture; /* Its canvas is not used. */
    float *light;    /* RGB, and after it any alpha. */
    size_t room;     /* In floats. */
    bool has_alpha;
} Negative;

/* Copies the renderer's finished frame, which `picture` describes. False when out of memory. */
bool negative_take(Negative *negative, const fluence_renderer *renderer, const Picture *picture);
/* `settings` differ from the negative's by CHANGE_TONE alone. */
bool negative_show(const Negative *negative, const Settings *settings, Picture *picture);
void negative_clear(Negative *negative);
