#include "summary.h"

#include "json.h"

static double ms_per_sample(const fluence_stats *frame) {
    uint32_t rendered = frame->samples - frame->samples_resumed;
    return rendered ? 1e3 * frame->render_seconds / rendered : 0;
}

static void print_timing(const Summary *summary, FILE *stream) {
    const fluence_stats *frame = &summary->frame;
    fluence_bounce_stats sum = {0};
    for (uint32_t i = 0; i < frame->bounce_count; i++) {
        sum.intersect_ms += frame->bounces[i].intersect_ms;
        sum.sort_ms += frame->bounces[i].sort_ms;
        sum.shade_ms += frame->bounces[i].shade_ms;
    }
    const struct {
        const char *name;
        double value;
    } times[] = {
        {"load_ms", 1e3 * summary->load_seconds},      {"prepare_ms", 1e3 * frame->prepare_seconds},
        {"render_ms", 1e3 * frame->render_seconds},    {"write_ms", 1e3 * summary->write_seconds},
        {"ms_per_sample", ms_per_sample(frame)},       {"generate_ms_per_sample", frame->generate_ms},
        {"intersect_ms_per_sample", sum.intersect_ms}, {"sort_ms_per_sample", sum.sort_ms},
        {"shade_ms_per_sample", sum.shade_ms},
    };
    for (size_t i = 0; i < sizeof times / sizeof *times; i++)
        fprintf(stream, "TIMING,%s,%.4f\n", times[i].name, times[i].value);

    /* Shading compacts as it writes, so the last column is 0. */
    fputs("BOUNCE,depth,alive_in,alive_out,intersect,sort,shade,compact\n", stream);
    for (uint32_t i = 0; i < frame->bounce_count; i++) {
        const fluence_bounce_stats *bounce = &frame->bounces[i];
        fprintf(stream, "BOUNCE,%u,%.1f,%.1f,%.4f,%.4f,%.4f,0\n", i, bounce->alive_in, bounce->alive_out,
                bounce->intersect_ms, bounce->sort_ms, bounce->shade_ms);
    }
}

void summary_print(const Summary *summary, bool with_timing, FILE *stream) {
    const fluence_stats *frame = &summary->frame;
    if (with_timing)
        print_timing(summary, stream);
    fprintf(stream, "headless: %ux%u, %u spp, %.1f ms total, %.2f ms/spp\n", frame->width, frame->height,
            frame->samples, 1e3 * frame->render_seconds, ms_per_sample(frame));
}

static json_t *summary_to_json(const Summary *summary, const fluence_report *report) {
    const fluence_stats *frame = &summary->frame;
    json_t *root = json_object();
    int failed = json_object_set_new(root, "version", json_string(fluence_version()));
    failed |= json_object_set_new(root, "device", json_string(frame->device));
    failed |= json_object_set_new(root, "device_name", json_from_text(frame->device_name));
    failed |= json_object_set_new(root, "tracer", json_string(fluence_tracer_name(frame->tracer)));
    failed |= json_object_set_new(root, "width", json_integer(frame->width));
    failed |= json_object_set_new(root, "height", json_integer(frame->height));
    failed |= json_object_set_new(root, "depth", json_integer(frame->depth));
    failed |= json_object_set_new(root, "spp", json_integer(frame->samples));
    failed |= json_object_set_new(root, "resumed_spp", json_integer(frame->samples_resumed));
    failed |= json_object_set_new(root, "mean_spp", json_real(frame->mean_samples));
    failed |= json_object_set_new(root, "noise", frame->noise > 0 ? json_real(frame->noise) : json_null());
    failed |= json_object_set_new(root, "triangles", json_integer((json_int_t)summary->triangles));
    failed |= json_object_set_new(root, "rays", json_integer((json_int_t)frame->rays));
    failed |= json_object_set_new(root, "ms_per_sample", json_real(ms_per_sample(frame)));
    failed |= json_object_set_new(root, "peak_device_bytes", json_integer((json_int_t)frame->peak_device_bytes));
    failed |= json_object_set_new(root, "seconds",
                                  json_pack("{sf sf sf sf sf}", "load", summary->load_seconds, "prepare",
                                            frame->prepare_seconds, "render", frame->render_seconds, "write",
                                            summary->write_seconds, "total", summary->total_seconds));
    failed |= json_object_set_new(root, "warnings", json_from_messages(report, FLUENCE_WARNING));
    failed |= json_object_set_new(root, "notes", json_from_messages(report, FLUENCE_NOTE));
    if (failed)
        json_decref(root);
    return failed ? NULL : root;
}

bool summary_write_json(const Summary *summary, const char *path, Messages *messages) {
    static char text[1 << 20]; /* More than a full report needs. */
    json_t *root = summary_to_json(summary, messages->report);
    size_t size = json_dumpb(root, text, sizeof text, DUMP_FLAGS | JSON_INDENT(2));
    json_decref(root);
    if (size == 0 || size >= sizeof text)
        return fail("%s: out of memory", path);
    text[size] = '\n';
    return end_stage(messages, fluence_write_file(path, text, size + 1, messages->report));
}
