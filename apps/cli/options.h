/* What the command line asks for. */
#pragma once

#include <fluence/fluence.h>

typedef enum Command {
    COMMAND_NONE,
    COMMAND_RENDER,
    COMMAND_INFO,
    COMMAND_DEVICES,
    COMMAND_MERGE,
    COMMAND_BATCH,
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

typedef enum Pattern {
    PATTERN_DEFAULT,
    PATTERN_ORBIT,
    PATTERN_SPHERE,
    PATTERN_HEMISPHERE
} Pattern;

/* Of `count` equal shares of a list, the one at `index`. */
typedef struct Shard {
    uint32_t index, count;
} Shard;

enum {
    MAX_VIEWS = 100000,
    MAX_LANES = 64
};

typedef struct BatchOptions {
    const char *out_dir, *list;
    const char *format;     /* An extension, without the dot. */
    const char *views_file; /* In place of a count. With neither, a model is seen as `render` sees it. */
    uint32_t views;
    Pattern pattern;
    bool has_elevation;
    double distance, elevation, azimuth;
    Shard shard;
    uint32_t lanes;
    double timeout;
    uint64_t max_host_memory;
    bool skip_failed;
} BatchOptions;

typedef struct GivenFlag {
    const struct Flag *flag;
    const char *value; /* NULL for a switch. */
} GivenFlag;

typedef struct Options {
    char **words;     /* The whole command line. */
    GivenFlag *given; /* Its flags, in order. Ends with a NULL flag. */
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
    BatchOptions batch;
} Options;

/* Prints the error if it fails. The options point into `argv`. Release them either way. */
bool options_parse(Options *options, int argc, char **argv);
void options_release(Options *options);
