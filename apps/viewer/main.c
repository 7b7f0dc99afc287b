/* fluence-view, which `fluence view` starts with its own command line. */
#include "cli/commands.h"
#include "viewer.h"

#include <fontconfig/fontconfig.h>

enum {
    FIRST_WIDTH = 960,
    FIRST_HEIGHT = 540
};

/* They ask for what only a render to files has: an end, or more than a picture. */
static bool check_flags(const Options *options) {
    static const char *const REFUSED[] = {"--frames", "--checkpoint", "--stats", "--write-camera",
                                          "--time",   "--noise",      "--aov"};
    for (const GivenFlag *given = options->given; given->flag; given++)
        for (size_t i = 0; i < sizeof REFUSED / sizeof *REFUSED; i++)
            if (given->flag == flag_named(REFUSED[i]))
                return fail("%s does not apply to `fluence view`; `fluence render` takes it", REFUSED[i]);
    return true;
}

/* ImGui reads TrueType outlines. NULL leaves it its own small font. */
static const char *find_font(void) {
    FcPattern *wanted =
        FcNameParse((const FcChar8 *)"Roboto,Noto Sans,sans\\-serif:fontformat=TrueType:variable=false");
    FcConfigSubstitute(NULL, wanted, FcMatchPattern);
    FcDefaultSubstitute(wanted);
    FcResult result = FcResultNoMatch;
    FcPattern *found = FcFontMatch(NULL, wanted, &result);
    FcChar8 *file = NULL, *format = NULL;
    bool fits = found && FcPatternGetString(found, FC_FILE, 0, &file) == FcResultMatch &&
                FcPatternGetString(found, FC_FONTFORMAT, 0, &format) == FcResultMatch &&
                FcStrCmp(format, (const FcChar8 *)"TrueType") == 0;
    const char *font = fits ? lasting_text((const char *)file) : NULL;
    FcPatternDestroy(found);
    FcPatternDestroy(wanted);
    return font;
}

static bool view(const Options *options, Messages *messages) {
    (void)messages;
    if (options->command != COMMAND_VIEW || options->help || options->version || options->list)
        return fail("this program is only the viewer; start it as `fluence view SCENE`");
    static Viewer viewer; /* The render thread outlives this call. */
    viewer = (Viewer){options, .settings = settings_from(options), .saves_when_done = true};
    if (!check_flags(options) || !screen_open(&viewer.screen, options->scene_name))
        return false;
    viewer.engine =
        engine_start(&(EngineOptions){options, &viewer.screen.bridge, glfwPostEmptyEvent}, &viewer.settings);
    if (!viewer.engine)
        return false;
    input_attach(&viewer, find_font());
    layout_fit_window(&viewer, options->frame.width ? options->frame.width : FIRST_WIDTH,
                      options->frame.height ? options->frame.height : FIRST_HEIGHT);
    glfwShowWindow(viewer.screen.window);
    viewer_redraw(&viewer);
    return viewer_run(&viewer);
}

/* This exits without waiting for a load that is under way. */
int main(int argc, char **argv) {
    run_program(argc, argv, view);
}
