/* Where the lists that the limits are about lie in a glTF's text, so that each can be skimmed after those that it
 * refers to. */
#pragma once

#include "import/gltf/document.h"
#include "import/skim.h"

typedef enum ListName {
    LIST_BUFFERS,
    LIST_VIEWS,
    LIST_IMAGES,
    LIST_ACCESSORS,
    LIST_MESHES,
    LIST_ANIMATIONS,
    LIST_NODES,
    LIST_MATERIALS,
    LIST_COUNT
} ListName;

typedef struct Outline {
    Document *document;
    Bytes text;
    Sweep sweep;
    const uint8_t *starts[LIST_COUNT];
    uint32_t counts[LIST_COUNT];
    Skim skim;
} Outline;

/* Also checks the limits on JSON, and on the lists' lengths. */
bool outline_read(Outline *outline, Document *document, Bytes text, Sweep sweep);
/* The outline's skim, now at that list. */
Skim *outline_skim(Outline *outline, ListName list);
/* Passes a reference to an item of the list. NO_INDEX if it is wrong. */
uint32_t outline_index(Outline *outline, ListName list);
/* Passes a count or a size. 0 if it is wrong. */
double outline_amount(Outline *outline);
