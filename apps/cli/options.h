/* What the command line asks for. */
#pragma once

#include <fluence/fluence.h>

typedef enum Command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_DEVICES,
    COMMAND_MERGE,
    COMMAND_VIEW
} Command;

typedef struct PathList {
    const char **paths;
    size_t count;
} PathList;

/* Both ends are included. Frame k is at k / fps seconds. */
typedef struct Sequence {
    uint32_t first, last;
    double fps;
} Sequence;

enum {
    DEFAULT_FPS = 24
};

typedef struct Options {
    char **words; /* The whole command line. */
    Command command;
    const char *scene_name;
    bool help, version, list, headless, json, strict;
    PathList images, allowed_paths;
    PathList arguments; /* All that are not flags or the command. */
    const char *stats_path;
    const char *camera_file, *cameras_path; /* To read, and to write. */
    Sequence sequence;                      /* A single frame, 0, unless the scene is animated. */
    fluence_scene_options scene;
    fluence_renderer_options renderer;
    fluence_frame_options frame;
    fluence_output_options output;
} Options;

/* Prints the error if it fails. The options point into `argv`. Release them either way. */
bool options_parse(Options *options, int argc, char **argv);
void options_release(Options *options);
