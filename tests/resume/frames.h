/* Frames to files, for comparing one way of making them with another. */
#pragma once

#include "render/session.h"
#include "resume/files.h"

static inline void render_frame(Session session, fluence_frame_options options) {
    assert_succeeds(fluence_render(session.renderer, &options, session.report), session.report);
}

static inline void write_every_format(Session session, const char *folder, const fluence_output_options *output) {
    static const char *const extensions[] = {"png", "jpg", "webp", "exr", "hdr", "pfm", "npy"};
    char path[64];
    for (size_t i = 0; i < sizeof extensions / sizeof *extensions; i++) {
        snprintf(path, sizeof path, "%s/picture.%s", folder, extensions[i]);
        assert_succeeds(fluence_write_image(session.renderer, path, output, session.report), session.report);
    }
    assert_succeeds(fluence_write_layers(session.renderer, path, session.report), session.report);
}

/* Renders 12 samples in three parts and in one go. The merge has a renderer that has seen no scene. */
static inline void assert_parts_add_up(const Scene *scene, fluence_frame_options options,
                                       const fluence_output_options *output) {
    static const char *const paths[] = {"late", "early", "middle"};
    static const uint32_t ranges[][2] = {{7, 12}, {0, 1}, {1, 7}};
    Session session = session_open(device_under_test(), scene);
    options.samples = 12;
    render_frame(session, options);
    write_every_format(session, "whole", output);
    for (int i = 0; i < 3; i++) {
        options.checkpoint = (fluence_checkpoint_options){paths[i], 0, ranges[i][0], ranges[i][1], output};
        render_frame(session, options);
    }
    session_close(session);

    fluence_renderer_options device = device_under_test();
    session.report = fluence_report_create(true);
    session.renderer = fluence_renderer_create(&device, session.report);
    assert_succeeds(fluence_merge(session.renderer, paths, 3, session.report), session.report);
    write_every_format(session, "merged", NULL);
    assert_same_folder("merged", "whole");
    session_close(session);
}
