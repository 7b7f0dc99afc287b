/* What the command line asks for. */
#pragma once

#include <fluence/fluence.h>

typedef enum Command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_DEVICES,
    COMMAND_VIEW
} Command;

typedef struct PathList {
    const char **paths;
    size_t count;
} PathList;

typedef struct Options {
    Command command;
    const char *scene_name;
    bool help, version, list, headless, json, strict;
    PathList images, allowed_paths;
    const char *stats_path;
    fluence_scene_options scene;
    fluence_renderer_options renderer;
    fluence_frame_options frame;
    fluence_output_options output;
} Options;

/* Prints the error if it fails. The options point into `argv`. Release them either way. */
bool options_parse(Options *options, int argc, char **argv);
void options_release(Options *options);
