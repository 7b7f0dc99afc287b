/* The process that loads and renders a batch's models, and what passes between it and its supervisor.
 *
 * It is this program again, with the same arguments under another name. Its standard input is a socket of packets. */
#pragma once

#include "batch/folder.h"
#include "console.h"
#include "options.h"

#define WORKER_NAME "fluence-worker"

/* One model for one idle lane. A lane keeps the renderer that its first task asked for. */
typedef struct Task {
    uint32_t lane;
    fluence_renderer_options renderer;
    Path input, folder;
} Task;

typedef enum Event {
    EVENT_PROGRESS,
    EVENT_DONE,
    EVENT_FAILED,
    EVENT_FAILED_ON_DEVICE, /* Other lanes may have taken its memory, and a GPU may be unusable until a restart. */
    EVENT_BLOCKED           /* By what would stop any model: the device, the sky or a full disk. */
} Event;

enum {
    DETAILS_SIZE = 1 << 17
};

typedef struct Reply {
    uint32_t lane;
    Event event;
    bool is_on_gpu;
    FileSet files;
    /* Members for the model's record, as JSON. Sent only as far as its NUL. What does not fit goes ahead, as progress.
     */
    char details[DETAILS_SIZE];
} Reply;

/* Returns when the supervisor has gone. */
bool run_worker(const Options *options, Messages *messages);
