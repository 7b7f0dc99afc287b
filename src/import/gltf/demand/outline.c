#include "import/gltf/demand/outline.h"

#include "import/limits.h"

static const char *const LIST_NAMES[LIST_COUNT] = {"buffers", "bufferViews", "images", "accessors",
                                                   "meshes",  "animations",  "nodes",  "materials"};

bool outline_read(Outline *outline, Document *document, Bytes text, Sweep sweep) {
    *outline = (Outline){.document = document, .text = text, .sweep = sweep};
    Skim *skim = &outline->skim;
    skim_begin(skim, text, sweep, document->source.path, document->source.report);
    FOR_EACH_MEMBER(skim, member) {
        ListName list = 0;
        while (list < LIST_COUNT && strcmp(skim->key, LIST_NAMES[list]) != 0)
            list++;
        if (list < LIST_COUNT) {
            const uint8_t *start = skim->token;
            outline->counts[list] = skim_item_count(skim);
            outline->starts[list] = outline->counts[list] ? start : NULL;
        }
    }
    return skim->is_within_limits &&
           list_within(document, "meshes", outline->counts[LIST_MESHES], MAX_MESHES, "meshes") &&
           list_within(document, "materials", outline->counts[LIST_MATERIALS], MAX_MATERIALS, "materials") &&
           list_within(document, "images", outline->counts[LIST_IMAGES], MAX_IMAGES, "images");
}

Skim *outline_skim(Outline *outline, ListName list) {
    const uint8_t *end = outline->text.data + outline->text.size;
    const uint8_t *start = outline->starts[list] ? outline->starts[list] : end;
    const JsonSource *source = &outline->document->source;
    skim_begin(&outline->skim, (Bytes){start, (size_t)(end - start)}, sweep_from(outline->sweep, start), source->path,
               source->report);
    return &outline->skim;
}

uint32_t outline_index(Outline *outline, ListName list) {
    double index = skim_number(&outline->skim, -1);
    return index >= 0 && index < outline->counts[list] ? (uint32_t)index : NO_INDEX;
}

double outline_amount(Outline *outline) {
    double amount = skim_number(&outline->skim, 0);
    return amount >= 0 && amount <= 0x1p53 ? floor(amount) : 0;
}
