/* --camera-file and --write-camera, and what a real lens turned out to be. */
#pragma once

#include "console.h"
#include "options.h"

/* The cameras of the frames so far. Zero is empty. */
typedef struct CameraLog {
    fluence_camera_info *cameras;
    char **images;
    size_t count;
} CameraLog;

/* Replaces the frame's camera with the one that --camera picks from --camera-file, if there is one. */
bool cameras_read(Options *options, Messages *messages);

/* These two do nothing without --write-camera. `image` has been written. Writing empties the log. */
bool cameras_record(CameraLog *log, const Options *options, const fluence_renderer *renderer, const char *image);
bool cameras_write(CameraLog *log, const Options *options, Messages *messages);

/* Does nothing without a real lens. */
void cameras_print_lens(const fluence_renderer *renderer);
