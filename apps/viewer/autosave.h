/* Which pictures are saved unasked: the one that the command line gave, and any that would take long to make again. */
#pragma once

#include "picture.h"

typedef struct Autosave {
    bool is_on;
    bool owes_file;       /* There is an --out, and nothing has been saved. */
    uint64_t first_frame; /* The frame revision of the command line's picture. */
    uint64_t saved_frame; /* That of the last picture to be saved, with its samples and the time that they took. */
    uint32_t saved_samples;
    double saved_seconds;
} Autosave;

Autosave autosave_start(const Options *options, const Settings *settings);
bool autosave_is_due(const Autosave *autosave, const Picture *picture);
bool autosave_is_due_on_closing(const Autosave *autosave, const Picture *picture);
/* For every save, asked for or not. */
void autosave_note(Autosave *autosave, const Picture *picture);
