/* The file that holds a frame's sums. Every later release must open it: docs/checkpoints.md is the specification. */
#pragma once

#include "base/file.h"
#include "kernel/noise.h"

enum {
    CHECKPOINT_VERSION = 1,
    CHECKPOINT_MAX_SECTIONS = 64,
    CHECKPOINT_NAME_SIZE = 24
};

/* As stored, like the next. */
typedef struct CheckpointHeader {
    char signature[8];
    uint32_t version, section_count;
    uint64_t scene_hash, settings_hash;
    uint32_t width, height, planes;
    float film_scale;
    uint32_t first_sample, end_sample; /* It holds the first and not the end. */
    uint32_t wanted_end;               /* The frame is to have this many, at least. */
    uint32_t depth;
} CheckpointHeader;
static_assert(sizeof(CheckpointHeader) == 64, "no padding");

typedef struct SectionHeader {
    char name[CHECKPOINT_NAME_SIZE];
    uint64_t size;
} SectionHeader;

/* It owns nothing but the `file` of one that was opened. */
typedef struct Checkpoint {
    const char *path;
    CheckpointHeader header;
    SectionHeader sections[CHECKPOINT_MAX_SECTIONS];
    const void *contents[CHECKPOINT_MAX_SECTIONS];
    Bytes file;
} Checkpoint;

void checkpoint_add(Checkpoint *checkpoint, const char *name, const void *content, size_t size);
void checkpoint_add_film(Checkpoint *checkpoint, const Film *film);
/* Whole or not at all, and on the disk when this returns. */
bool checkpoint_write(const Checkpoint *checkpoint, Report *report);

/* Refuses a file that is foreign, newer or damaged. Close it either way. */
bool checkpoint_open(Checkpoint *checkpoint, const char *path, Report *report);
void checkpoint_close(Checkpoint *checkpoint);
/* These two point into the file, and are read-only. The data is NULL for a section that is not there. */
Bytes checkpoint_section(const Checkpoint *checkpoint, const char *name);
Film checkpoint_film(const Checkpoint *checkpoint);
/* Reports that it is damaged, and is false. */
bool checkpoint_damaged(const Checkpoint *checkpoint, const char *sign, Report *report);
