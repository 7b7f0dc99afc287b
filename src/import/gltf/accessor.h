/* Accessors, in whatever way they are stored, as packed arrays of floats or indices. */
#pragma once

#include "import/gltf/document.h"
#include "import/gltf/layout.h"

/* What the reader expects an accessor to hold. */
typedef enum Form {
    FORM_ANY,
    FORM_SCALAR,
    FORM_VEC2,
    FORM_VEC3,
    FORM_VEC4,
    FORM_MAT4,
    FORM_TANGENT, /* w becomes 1 or -1. */
    FORM_COLOR,   /* RGB or RGBA becomes RGBA from 0 to 1. */
    FORM_INDEX
} Form;

typedef struct Elements {
    /* NULL for an absent accessor. Every reader of one accessor shares them, so copy before changing them. */
    union {
        float *floats;
        uint32_t *indices;
    };
    Form form;
    uint32_t count, width;
    uint32_t largest_index;
    bool had_non_finite; /* Those numbers are now 0. */
} Elements;

enum {
    ELEMENT_GRAIN = 1 << 16 /* Elements that are worth a thread. */
};

bool accessors_create(Document *document);
/* The components in an element of a type such as "VEC3". 0 for one that is not read. */
uint32_t accessor_type_width(const char *type);
/* The limit for one that has no view, and is not Draco's. */
bool accessor_check_implicit(Json accessor, uint32_t count);

/* Reads the accessor that `reference` names, if it is present, to live at least as long as `arena`. Safe to call from
 * many threads. */
bool accessor_read(Document *document, Json reference, Form form, Arena *arena, Elements *elements);

/* The same for numbers that come from elsewhere. Messages blame `json`. */
bool elements_convert(Document *document, Json json, const Layout *layout, Form form, Arena *arena, Elements *elements);
/* Restores what the form promises, and that every number is finite, after the values were changed. */
void elements_tidy(const Document *document, Elements *elements);
