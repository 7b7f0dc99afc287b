/* A renderer of a test's own, and a scene that gives it something of everything to do. */
#pragma once

#include "support/rendering.h"

typedef struct Session {
    fluence_report *report;
    fluence_renderer *renderer;
} Session;

/* Finished, at a size that fills no band, wave or warp evenly. */
Scene *busy_scene(void);

Session session_open(fluence_renderer_options options, const Scene *scene);
void session_close(Session session);
/* A copy of the pixels, for test_free. */
float *session_render(Session session, fluence_frame_options options);
/* The size of the last frame's pixels. */
size_t session_bytes(Session session);
/* Renders, and compares the bytes. */
void assert_renders(Session session, fluence_frame_options options, const float *expected);
