/* The flags of docs/checkpoints.md. */
#include "console.h"
#include "flag.h"

#define AT(member) offsetof(Options, member)

const Flag RESUME_FLAGS[] = {{"--checkpoint", "FILE", &VALUE_TEXT, AT(frame.checkpoint.path),
                              .help = "save the samples here, and go on from those that it holds"},
                             {"--save-every", "SECONDS", &VALUE_DOUBLE_ABOVE_ZERO, AT(frame.checkpoint.seconds),
                              .help = "the time between saves; 60 by default"},
                             {"--samples", "A:B", &VALUE_SAMPLES, AT(frame.checkpoint),
                              .help = "render samples A to B - 1 into the checkpoint, for `fluence merge`"},
                             {0}};

bool resume_flags_check(const Options *options) {
    const fluence_checkpoint_options *checkpoint = &options->frame.checkpoint;
    if (options->command == COMMAND_MERGE)
        return options->images.count || fail("`fluence merge` needs --out FILE");
    if (!checkpoint->path && checkpoint->end_sample)
        return fail("--samples needs --checkpoint FILE, to hold the part for `fluence merge`");
    if (checkpoint->end_sample && (options->images.count || options->cameras_path))
        return fail("a part has no image, so leave out %s; `fluence merge PART... --out FILE` writes the picture",
                    options->images.count ? "--out" : "--write-camera");
    return checkpoint->path || checkpoint->seconds == 0 || fail("--save-every needs --checkpoint");
}
