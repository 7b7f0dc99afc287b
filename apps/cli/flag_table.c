/* Every flag. Parsing and --help both read this table. */
#include "flag.h"

#define AT(member) offsetof(Options, member)

const CommandUsage COMMANDS[] = {
    [COMMAND_RENDER] = {"render", "SCENE [flags]", "write an image"},
    [COMMAND_INFO] = {"info", "SCENE [--json]", "what is in a scene, and every warning"},
    [COMMAND_DEVICES] = {"devices", "", "what can render here; for what cannot, why"},
    [COMMAND_MERGE] = {"merge", "PART... -o FILE", "sum the parts that --samples rendered"},
    [COMMAND_BATCH] = {"batch", "MODEL... --out-dir DIR", "many models, many views of each"},
    [COMMAND_VIEW] = {"view", "SCENE [flags]", "open a scene in a window"},
    {0}};

static const Choice DEVICES[] = {
    {"auto", FLUENCE_DEVICE_AUTO}, {"cpu", FLUENCE_DEVICE_CPU}, {"cuda", FLUENCE_DEVICE_CUDA}, {0}};
static const Choice TRACERS[] = {{"auto", FLUENCE_TRACER_AUTO},   {"optix", FLUENCE_TRACER_OPTIX},
                                 {"wide", FLUENCE_TRACER_WIDE},   {"embree", FLUENCE_TRACER_EMBREE},
                                 {"brute", FLUENCE_TRACER_BRUTE}, {0}};
static const Choice ENVIRONMENTS[] = {{"studio", FLUENCE_ENVIRONMENT_STUDIO}, {"none", FLUENCE_ENVIRONMENT_NONE}, {0}};
static const Choice GLASS[] = {{"thin", FLUENCE_GLASS_THIN}, {"solid", FLUENCE_GLASS_SOLID}, {0}};
static const Choice SIDES[] = {{"gltf", FLUENCE_SIDES_GLTF}, {"both", FLUENCE_SIDES_BOTH}, {0}};
static const Choice LENSES[] = {{"pinhole", FLUENCE_LENS_PINHOLE}, {"thin", FLUENCE_LENS_THIN}, {0}};
static const Choice WEIGHTS[] = {{"simple", FLUENCE_WEIGHT_SIMPLE}, {"physical", FLUENCE_WEIGHT_PHYSICAL}, {0}};
static const Choice AXES[] = {{"opengl", FLUENCE_AXES_OPENGL}, {"opencv", FLUENCE_AXES_OPENCV}, {0}};
static const Choice BRDFS[] = {{"conserving", FLUENCE_BRDF_CONSERVING}, {"gltf", FLUENCE_BRDF_GLTF}, {0}};
#define CHOICE(name, value) {name, value},
static const Choice VIEW_TRANSFORMS[] = {FLUENCE_VIEW_TRANSFORMS(CHOICE){0}};

static const Flag OUTPUT_FLAGS[] = {
    {"--out", "FILE", &VALUE_PATHS, AT(images),
     .help = "or -o; .png, .jpg, .webp, .exr, .hdr, .pfm or .npy; may be repeated", .for_merge = true,
     .not_for_batch = true},
    {"--res", "WxH", &VALUE_RESOLUTION, AT(frame), .help = "size in pixels"},
    {"--spp", "N", &VALUE_INTEGER, AT(frame.samples), .help = "samples a pixel", .low = 1, .high = FLUENCE_MAX_SAMPLES},
    {"--depth", "N", &VALUE_INTEGER, AT(frame.depth), .help = "most ray segments in a path; 2 is direct light",
     .low = 1, .high = FLUENCE_MAX_DEPTH},
    {"--seed", "N", &VALUE_INTEGER, AT(frame.seed), .help = "picks the noise", .high = UINT32_MAX},
    {"--tonemap", "NAME", &VALUE_CHOICE, AT(output.view_transform), .help = "for 8-bit files",
     .choices = VIEW_TRANSFORMS, .for_merge = true},
    {"--exposure", "X", &VALUE_FLOAT_ABOVE_ZERO, AT(output.exposure), .help = "linear factor for 8-bit files",
     .for_merge = true},
    {"--frames", "A:B", &VALUE_FRAMES, AT(sequence),
     .help = "an animation's frames A to B, numbered at the # in each name", .given = AT(scene.animated),
     .not_for_batch = true, .not_for_view = true},
    {"--fps", "N", &VALUE_DOUBLE_ABOVE_ZERO, AT(sequence.fps), .help = "frame k is at k / N seconds; 24 by default",
     .not_for_batch = true, .not_for_view = true},
    {"--stats", "FILE", &VALUE_TEXT, AT(stats_path), .help = "write times, counts and warnings as JSON",
     .not_for_batch = true, .not_for_view = true},
    {"--headless", NULL, &SWITCH_ON, AT(headless), .help = "`fluence SCENE --headless` is `fluence render SCENE`",
     .not_for_batch = true},
    {0}};

static const Flag CAMERA_FLAGS[] = {
    {"--camera", "NAME|INDEX", &VALUE_TEXT, AT(frame.camera.name), .help = "one of the scene's cameras"},
    {"--eye", "X,Y,Z", &VALUE_POINT, AT(frame.camera.eye), .help = "where the camera is",
     .given = AT(frame.camera.has_eye)},
    {"--look-at", "X,Y,Z", &VALUE_POINT, AT(frame.camera.look_at), .help = "what it looks at",
     .given = AT(frame.camera.has_look_at)},
    {"--fovy", "DEGREES", &VALUE_FIELD_OF_VIEW, AT(frame.camera.fovy), .help = "full vertical angle"},
    {"--ortho-height", "H", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.camera.ortho_height),
     .help = "an orthographic view, this many scene units high", .not_for_batch = true},
    {"--lens", "LENS", &VALUE_LENS, AT(frame.camera), .help = "pinhole, thin, gauss.50mm, portrait.85mm or a lens file",
     .choices = LENSES},
    {"--aperture", "RADIUS", &VALUE_DOUBLE_FROM_ZERO, AT(frame.camera.aperture),
     .help = "of the thin lens, in scene units; 0 keeps the scene's"},
    {"--focus", "DISTANCE", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.camera.focus), .help = "to the sharp plane"},
    {"--f-stop", "N", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.camera.f_stop), .help = "closes a real lens's iris"},
    {"--blades", "N", &VALUE_INTEGER, AT(frame.camera.blades), .help = "of that iris; 0 is round",
     .given = AT(frame.camera.has_blades), .high = FLUENCE_MAX_BLADES},
    {"--units-per-meter", "U", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.camera.units_per_meter), .help = "sizes a real lens"},
    {"--camera-weight", "KIND", &VALUE_CHOICE, AT(frame.camera.weight), .help = "a real lens's brightness",
     .choices = WEIGHTS},
    {"--no-exit-pupil", NULL, &SWITCH_ON, AT(frame.camera.no_exit_pupil), .help = "aim at the whole rear element"},
    {"--intrinsics", "FX,FY,CX,CY", &VALUE_INTRINSICS, AT(frame.camera.intrinsics),
     .help = "in pixels from the top left corner"},
    {"--pose", "MATRIX", &VALUE_POSE, AT(frame.camera.pose), .help = "camera to world: 12 or 16 numbers, by rows",
     .given = AT(frame.camera.has_pose)},
    {"--pose-axes", "AXES", &VALUE_CHOICE, AT(frame.camera.axes), .help = "the camera's, in --pose", .choices = AXES},
    {"--camera-file", "FILE", &VALUE_TEXT, AT(camera_file), .help = "a transforms.json; --camera picks its frame"},
    {"--write-camera", "FILE", &VALUE_TEXT, AT(cameras_path), .help = "write the camera as a transforms.json",
     .not_for_batch = true, .not_for_view = true},
    {0}};

static const Flag SCENE_FLAGS[] = {
    {"--env", "SKY", &VALUE_ENVIRONMENT, AT(scene.environment), .help = "a .hdr or .exr file, R,G,B, studio or none",
     .choices = ENVIRONMENTS},
    {"--env-strength", "X", &VALUE_FLOAT_FROM_ZERO, AT(scene.environment.strength), .help = "multiplies the sky",
     .given = AT(scene.environment.has_strength)},
    {"--env-rotation", "DEGREES", &VALUE_FLOAT, AT(scene.environment.rotation),
     .help = "about +Y; 90 brings the map's centre from +X to +Z", .given = AT(scene.environment.has_rotation)},
    {"--light-scale", "X", &VALUE_FLOAT_FROM_ZERO, AT(scene.light_scale),
     .help = "factor on point, spot and directional lights", .given = AT(scene.has_light_scale)},
    {"--glass", "KIND", &VALUE_CHOICE, AT(scene.glass), .help = "transmission without a volume", .choices = GLASS},
    {"--sides", "RULE", &VALUE_CHOICE, AT(scene.sides), .help = "backs of one-sided faces", .choices = SIDES},
    {"--scene", "NAME|INDEX", &VALUE_TEXT, AT(scene.scene), .help = "one of a glTF's scenes"},
    {"--variant", "NAME|INDEX", &VALUE_TEXT, AT(scene.variant), .help = "one of a glTF's material variants"},
    {"--animation", "NAME|INDEX", &VALUE_TEXT, AT(scene.animation), .help = "one of a glTF's animations"},
    {"--frame-time", "SECONDS", &VALUE_DOUBLE, AT(scene.time), .help = "the moment of the animation to pose",
     .given = AT(scene.has_time)},
    {"--normalize", NULL, &SWITCH_ON, AT(scene.normalize), .help = "centre and scale the scene into the unit cube"},
    {"--allow-path", "DIR", &VALUE_PATHS, AT(allowed_paths),
     .help = "let a glTF read from here as well as its own folder; may be repeated", .keeps_pictures = true},
    {"--strict", NULL, &SWITCH_ON, AT(strict), .help = "warnings become errors", .for_merge = true},
    {"--threads", "N", &VALUE_INTEGER, AT(scene.threads), .help = "CPU threads; every core by default", .low = 1,
     .high = FLUENCE_MAX_THREADS, .for_merge = true, .keeps_pictures = true},
    {0}};

static const Flag DEVICE_FLAGS[] = {{"--device", "NAME", &VALUE_DEVICE, AT(renderer),
                                     .help = "auto, cpu, cuda or cuda:N", .choices = DEVICES, .keeps_pictures = true},
                                    {"--tracer", "NAME", &VALUE_CHOICE, AT(renderer.tracer), .help = "ray queries",
                                     .choices = TRACERS, .keeps_pictures = true},
                                    {"--no-optix", NULL, &SWITCH_TO, AT(renderer.tracer),
                                     .help = "the same as --tracer wide", .low = FLUENCE_TRACER_WIDE,
                                     .keeps_pictures = true},
                                    {"--optix-validate", NULL, &SWITCH_ON, AT(renderer.validate_optix),
                                     .help = "run OptiX in its validation mode", .keeps_pictures = true},
                                    {"--max-memory", "SIZE", &VALUE_BYTES, AT(renderer.max_memory),
                                     .help = "GPU memory to stay within, as in 512M or 2G", .keeps_pictures = true},
                                    {0}};

static const Flag ESTIMATOR_FLAGS[] = {
    {"--brdf", "MODEL", &VALUE_CHOICE, AT(frame.brdf), .help = "reflection model", .choices = BRDFS},
    {"--no-aa", NULL, &SWITCH_ON, AT(frame.no_antialiasing), .help = "rays pass through pixel centres"},
    {"--no-rr", NULL, &SWITCH_ON, AT(frame.no_roulette), .help = "no Russian roulette"},
    {"--no-nee", NULL, &SWITCH_ON, AT(frame.no_light_sampling), .help = "no light sampling"},
    {"--no-env-nee", NULL, &SWITCH_ON, AT(frame.no_environment_sampling), .help = "light sampling leaves the sky out"},
    {"--no-light-tree", NULL, &SWITCH_ON, AT(renderer.no_light_tree), .help = "pick lights by their power alone"},
    {"--no-env-compensation", NULL, &SWITCH_ON, AT(renderer.no_environment_compensation),
     .help = "sample the sky without first subtracting its mean"},
    {"--sort", NULL, &SWITCH_ON, AT(frame.sort_by_material), .help = "sort paths by material before shading",
     .keeps_pictures = true},
    {"--no-sort", NULL, &SWITCH_OFF, AT(frame.sort_by_material), .help = "do not (the default)",
     .keeps_pictures = true},
    {"--no-compact", NULL, &SWITCH_ON, AT(frame.no_compaction), .help = "finished paths stay in the queue",
     .keeps_pictures = true},
    {"--timing", NULL, &SWITCH_ON, AT(frame.time_stages), .help = "print times for each stage and bounce as CSV",
     .not_for_batch = true},
    {0}};

static const Flag INFO_FLAGS[] = {{"--json", NULL, &SWITCH_ON, AT(json), .help = "print JSON"}, {0}};

static const Flag GENERAL_FLAGS[] = {
    {"--list", NULL, &SWITCH_ON, AT(list), .help = "print the scene names under ./scenes"},
    {"--version", NULL, &SWITCH_ON, AT(version), .help = "print the version"},
    {"--help", NULL, &SWITCH_ON, AT(help), .help = "or -h; print this"},
    {0}};

enum {
    FOR_RENDER = 1 << COMMAND_RENDER,
    FOR_INFO = 1 << COMMAND_INFO,
    FOR_DEVICES = 1 << COMMAND_DEVICES,
    FOR_MERGE = 1 << COMMAND_MERGE,
    FOR_BATCH = 1 << COMMAND_BATCH,
    FOR_PICTURES = FOR_RENDER | FOR_BATCH | 1 << COMMAND_VIEW
};

const FlagGroup FLAG_GROUPS[] = {
    {"Picture", FOR_PICTURES, OUTPUT_FLAGS},
    {"Film", FOR_PICTURES, FILM_FLAGS},
    {"Camera", FOR_PICTURES, CAMERA_FLAGS},
    {"Scene", FOR_PICTURES | FOR_INFO, SCENE_FLAGS},
    {"Checkpoints and parts", FOR_RENDER, RESUME_FLAGS},
    {"Batch", FOR_BATCH, BATCH_FLAGS},
    {"Device", FOR_PICTURES | FOR_MERGE, DEVICE_FLAGS},
    {"Estimator and schedule", FOR_PICTURES, ESTIMATOR_FLAGS},
    {"Info", FOR_INFO, INFO_FLAGS},
    {"General", FOR_PICTURES | FOR_INFO | FOR_DEVICES | FOR_MERGE, GENERAL_FLAGS},
    {0},
};

bool flag_is_for(const FlagGroup *group, const Flag *flag, Command command) {
    if ((command == COMMAND_BATCH && flag->not_for_batch) || (command == COMMAND_VIEW && flag->not_for_view))
        return false;
    return (command == COMMAND_MERGE && flag->for_merge) || (group->commands >> command & 1);
}
