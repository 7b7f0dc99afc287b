#include "import/gltf/demand/places.h"

#include <stdlib.h>

static ImagePlace read_image(Outline *outline) {
    ImagePlace place = {.pending = NO_INDEX};
    FOR_EACH_MEMBER(&outline->skim, member) {
        if (skim_key_is(&outline->skim, "uri"))
            place.uri = skim_literal(&outline->skim);
        else if (skim_key_is(&outline->skim, "bufferView"))
            place.pending = outline_index(outline, LIST_VIEWS);
    }
    place.size = place.uri.size ? SIZE_MAX : 0;
    return place;
}

static ImagePlace read_view(Outline *outline) {
    ImagePlace place = {.pending = NO_INDEX};
    FOR_EACH_MEMBER(&outline->skim, member) {
        if (skim_key_is(&outline->skim, "buffer"))
            place.pending = outline_index(outline, LIST_BUFFERS);
        else if (skim_key_is(&outline->skim, "byteOffset"))
            place.offset = (size_t)outline_amount(outline);
        else if (skim_key_is(&outline->skim, "byteLength"))
            place.size = (size_t)outline_amount(outline);
    }
    place.size = place.pending == NO_INDEX ? 0 : place.size;
    return place;
}

static int compare_places(const void *first, const void *second) {
    const ImagePlace *a = first, *b = second;
    if (a->pending != b->pending)
        return a->pending < b->pending ? -1 : 1;
    if (a->uri.data != b->uri.data)
        return (uintptr_t)a->uri.data < (uintptr_t)b->uri.data ? -1 : 1;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

static void follow_views(Outline *outline, ImagePlace *next, const ImagePlace *end) {
    Skim *skim = outline_skim(outline, LIST_VIEWS);
    FOR_EACH_ITEM(skim, view) {
        if (next == end || next->pending == NO_INDEX)
            return;
        ImagePlace found = read_view(outline);
        for (; next < end && next->pending == view.count - 1; *next++ = found)
            found.image = next->image;
    }
}

static void follow_buffers(Outline *outline, ImagePlace *next, const ImagePlace *end) {
    Skim *skim = outline_skim(outline, LIST_BUFFERS);
    FOR_EACH_ITEM(skim, buffer) {
        if (next == end || next->pending == NO_INDEX)
            return;
        Bytes uri = {0};
        FOR_EACH_MEMBER(skim, member)
            if (skim_key_is(skim, "uri"))
                uri = skim_literal(skim);
        for (; next < end && next->pending == buffer.count - 1; next++)
            *next =
                (ImagePlace){uri, next->offset, uri.size || buffer.count == 1 ? next->size : 0, next->image, NO_INDEX};
    }
}

void places_find(Outline *outline, ImagePlace *places) {
    uint32_t count = outline->counts[LIST_IMAGES];
    Skim *skim = outline_skim(outline, LIST_IMAGES);
    FOR_EACH_ITEM(skim, image) {
        places[image.count - 1] = read_image(outline);
        places[image.count - 1].image = image.count - 1;
    }
    qsort(places, count, sizeof *places, compare_places);
    follow_views(outline, places, places + count);
    qsort(places, count, sizeof *places, compare_places);
    follow_buffers(outline, places, places + count);
    qsort(places, count, sizeof *places, compare_places);
}
