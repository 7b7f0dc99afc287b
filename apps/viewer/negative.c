#include "negative.h"

#include <string.h>

bool negative_take(Negative *negative, const fluence_renderer *renderer, const Picture *picture) {
    const float *alpha = fluence_renderer_alpha(renderer);
    size_t count = (size_t)picture->width * picture->height, room = picture_room(picture);
    if (negative->room < room) {
        negative_clear(negative);
        if (!(negative->light = malloc(room * sizeof(float))))
            return false;
        negative->room = room;
    }
    memcpy(negative->light, fluence_renderer_pixels(renderer), 3 * count * sizeof(float));
    if (alpha)
        memcpy(negative->light + 3 * count, alpha, count * sizeof(float));
    negative->has_alpha = alpha != NULL;
    negative->picture = *picture;
    return true;
}

bool negative_show(const Negative *negative, const Settings *settings, Picture *picture) {
    Canvas canvas = picture->canvas;
    canvas.is_in_buffer = false;
    *picture = negative->picture;
    picture->canvas = canvas;
    picture->settings.output = settings->output;
    picture->settings.revisions[CHANGE_TONE] = settings->revisions[CHANGE_TONE];
    if (settings->output.exposure > 0)
        picture->output.exposure = settings->output.exposure;
    if (settings->output.view_transform != FLUENCE_VIEW_DEFAULT)
        picture->output.view_transform = settings->output.view_transform;

    const float *alpha = negative->has_alpha ? negative->light + (size_t)3 * picture->width * picture->height : NULL;
    fluence_report *report = fluence_report_create(false);
    bool ok = report && canvas_grow(&picture->canvas, picture_room(picture)) &&
              fluence_show_pixels(negative->light, alpha, picture->width, picture->height, &picture->output,
                                  picture->canvas.levels, report);
    fluence_report_destroy(report);
    return ok;
}

void negative_clear(Negative *negative) {
    free(negative->light);
    *negative = (Negative){0};
}
