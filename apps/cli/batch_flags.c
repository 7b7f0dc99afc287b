/* The flags of docs/data-sets.md. */
#include "console.h"
#include "flag.h"

#define AT(member) offsetof(Options, batch.member)

static const Choice PATTERNS[] = {
    {"orbit", PATTERN_ORBIT}, {"sphere", PATTERN_SPHERE}, {"hemisphere", PATTERN_HEMISPHERE}, {0}};
static const Choice FORMATS[] = {{.name = "png"}, {.name = "jpg"}, {.name = "webp"}, {.name = "exr"},
                                 {.name = "hdr"}, {.name = "pfm"}, {.name = "npy"},  {0}};

static bool read_format(const Flag *flag, const char *text, void *field) {
    unsigned unused = 0;
    return VALUE_CHOICE.read(flag, text, &unused) && VALUE_TEXT.read(flag, text, field);
}

static const ValueKind VALUE_FORMAT = {read_format, NULL};

const Flag BATCH_FLAGS[] = {
    {"--out-dir", "DIR", &VALUE_TEXT, AT(out_dir), .help = "gets a folder for each model, and results.jsonl",
     .keeps_pictures = true},
    {"--from", "LIST", &VALUE_TEXT, AT(list), .help = "a file of models or folders, one a line; - is standard input",
     .keeps_pictures = true},
    {"--views", "N|FILE", &VALUE_VIEWS, offsetof(Options, batch),
     .help = "N cameras round each model, or those of a transforms.json", .low = 1, .high = MAX_VIEWS},
    {"--pattern", "NAME", &VALUE_CHOICE, AT(pattern), .help = "where the N cameras are", .choices = PATTERNS},
    {"--distance", "D", &VALUE_DOUBLE_ABOVE_ZERO, AT(distance),
     .help = "from the model's centre; by default the model just fits"},
    {"--elevation", "DEGREES", &VALUE_ELEVATION, AT(elevation), .help = "of an orbit; 20 by default",
     .given = AT(has_elevation)},
    {"--azimuth", "DEGREES", &VALUE_DOUBLE, AT(azimuth), .help = "of the first camera; 0 is on +Z and 90 on +X"},
    {"--format", "EXTENSION", &VALUE_FORMAT, AT(format), .help = "png (the default), jpg, webp, exr, hdr, pfm or npy",
     .choices = FORMATS},
    {"--shard", "I/N", &VALUE_SHARD, AT(shard), .help = "render every Nth model, from the Ith; I counts from 0",
     .keeps_pictures = true},
    {"--timeout", "SECONDS", &VALUE_DOUBLE_ABOVE_ZERO, AT(timeout),
     .help = "a model's time limit; by default 600 seconds without progress", .keeps_pictures = true},
    {"--max-host-memory", "SIZE", &VALUE_BYTES, AT(max_host_memory),
     .help = "a model that needs more fails; by default 3/4 of the machine's", .keeps_pictures = true},
    {"--lanes", "N", &VALUE_INTEGER, AT(lanes), .help = "models in hand at once", .low = 1, .high = MAX_LANES,
     .keeps_pictures = true},
    {"--skip-failed", NULL, &SWITCH_ON, AT(skip_failed), .help = "do not try again a model that failed before",
     .keeps_pictures = true},
    {0}};

static bool check_views(const Options *options) {
    const BatchOptions *batch = &options->batch;
    const fluence_camera_options *camera = &options->frame.camera;
    if (!batch->views && (batch->pattern || batch->distance > 0 || batch->has_elevation || batch->azimuth != 0))
        return fail("--pattern, --distance, --elevation and --azimuth need --views N");
    if (batch->has_elevation && batch->pattern > PATTERN_ORBIT)
        return fail("--elevation applies only to --pattern orbit");
    if ((batch->views || batch->views_file) && (camera->has_eye || camera->has_pose || options->camera_file))
        return fail("--views places the cameras; leave out --eye, --pose and --camera-file");
    if (batch->views_file && (camera->has_look_at || camera->fovy > 0 || camera->intrinsics.fx > 0))
        return fail("--views FILE aims the cameras; leave out --look-at, --fovy and --intrinsics");
    if (batch->views && camera->lens == FLUENCE_LENS_REAL && batch->distance == 0)
        return fail("--views with a real lens needs --distance");
    return true;
}

bool batch_flags_settle(Options *options) {
    BatchOptions *batch = &options->batch;
    if (!options->arguments.count && !batch->list)
        return fail("`fluence batch` needs models: .gltf or .glb files, folders of them, or --from LIST");
    if (!batch->out_dir)
        return fail("`fluence batch` needs --out-dir DIR");
    batch->format = batch->format ? batch->format : FORMATS[0].name;
    batch->shard.count += !batch->shard.count;
    return check_views(options);
}
