/* The layers beside a frame's light, and the names behind their ids. */
#pragma once

#include "base/threads.h"
#include "film/film.h"

enum {
    LAYER_KIND_COUNT = 13
};

/* The layers that need rays of their own. Zero is none. */
typedef struct Labels {
    uint32_t made;                      /* A set of fluence_layer. */
    uint32_t *images[LAYER_KIND_COUNT]; /* In the order of their bits. */
    const char *id_names;
    BackgroundJob fetching;
    Report *report; /* That job's. */
} Labels;

/* That each bit of the set is a layer. */
bool check_layer_set(uint32_t layers, Report *report);
/* The name and the channels, without values. */
PictureLayer layer_kind(fluence_layer layer);

/* Where the device can, makes the frame's labels now and fetches them while it is sampled. Either render_layers or
 * await_labels must follow, while `report` lasts. */
bool start_labels(fluence_renderer *renderer, Report *report);
void await_labels(fluence_renderer *renderer);
/* Adds the layers that were asked for to the resolved picture. */
bool render_layers(fluence_renderer *renderer, Report *report);
