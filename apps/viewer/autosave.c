#include "autosave.h"

static const double PRECIOUS_SECONDS = 30;

Autosave autosave_start(const Options *options, const Settings *settings) {
    return (Autosave){true, options->images.count > 0, .first_frame = settings->revisions[CHANGE_FRAME]};
}

static bool is_last_saved(const Autosave *autosave, const Picture *picture) {
    return autosave->saved_frame == picture->settings.revisions[CHANGE_FRAME];
}

static bool has_unsaved_samples(const Autosave *autosave, const Picture *picture) {
    return picture->samples > (is_last_saved(autosave, picture) ? autosave->saved_samples : 0);
}

static bool is_precious(const Autosave *autosave, const Picture *picture) {
    double saved = is_last_saved(autosave, picture) ? autosave->saved_seconds : 0;
    return picture->stats.render_seconds - saved >= PRECIOUS_SECONDS;
}

bool autosave_is_due(const Autosave *autosave, const Picture *picture) {
    bool is_first = picture->settings.revisions[CHANGE_FRAME] == autosave->first_frame;
    return autosave->is_on && picture->samples >= picture->sample_limit && has_unsaved_samples(autosave, picture) &&
           (is_first || is_precious(autosave, picture));
}

bool autosave_is_due_on_closing(const Autosave *autosave, const Picture *picture) {
    return autosave->is_on &&
           (autosave->owes_file || is_precious(autosave, picture) || autosave_is_due(autosave, picture));
}

void autosave_note(Autosave *autosave, const Picture *picture) {
    autosave->owes_file = false;
    autosave->saved_frame = picture->settings.revisions[CHANGE_FRAME];
    autosave->saved_samples = picture->samples;
    autosave->saved_seconds = picture->stats.render_seconds;
    if (picture->samples >= picture->sample_limit && autosave->saved_frame == autosave->first_frame)
        autosave->first_frame = 0;
}
