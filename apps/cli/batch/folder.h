/* A model's files. They are made in a hidden folder, which takes the model's name only when all are there. */
#pragma once

#include "paths.h"

#include <stdint.h>

/* Enough to name every file of a model. Zero is none. */
typedef struct FileSet {
    uint32_t views;
    uint32_t layers; /* A set of fluence_layer. */
    char format[8];
    bool has_cameras;
} FileSet;

#define CAMERAS_NAME "transforms.json"

/* Such as 007.png. */
void folder_name_image(const FileSet *files, uint32_t view, Path name);
/* Whether each is there and not empty. */
bool folder_holds(const char *folder, const FileSet *files);
/* Removes those files and no others, and the folder if that empties it. */
void folder_remove(const char *folder, const FileSet *files);

void folder_name_draft(const char *out_dir, uint64_t id, Path draft);
/* With whatever is in it. */
void folder_discard_draft(const char *draft);
/* Whether moving them would replace a file that has other content and is not among `replaceable`. */
bool folder_would_lose_files(const char *draft, const char *folder, const FileSet *files, const FileSet *replaceable);
/* Into a folder that has other files. Sets errno if it fails. */
bool folder_move_files(const char *draft, const char *folder, const FileSet *files);
