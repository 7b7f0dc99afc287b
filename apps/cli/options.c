#include "options.h"

#include "console.h"
#include "flag.h"

#include <stdlib.h>
#include <string.h>

typedef struct Parser {
    Options *options;
    GivenFlag *next_given;
    char **words; /* Those not read yet; ends with NULL. */
    /* For each command, a flag that was given and that it does not take. The command may come after its flags. */
    const Flag *misplaced[COMMAND_VIEW + 1];
} Parser;

static const char *long_form(const char *word) {
    if (strcmp(word, "-o") == 0)
        return "--out";
    return strcmp(word, "-h") == 0 ? "--help" : word;
}

static const Flag *find_flag(const char *name, size_t length, const FlagGroup **group) {
    for (*group = FLAG_GROUPS; (*group)->title; ++*group)
        for (const Flag *flag = (*group)->flags; flag->name; flag++)
            if (strncmp(flag->name, name, length) == 0 && !flag->name[length])
                return flag;
    return NULL;
}

const Flag *flag_named(const char *name) {
    const FlagGroup *group = NULL;
    return find_flag(name, strlen(name), &group);
}

static bool store_value(const Flag *flag, const char *value, Options *options) {
    if (flag->given)
        *(bool *)((char *)options + flag->given) = true;
    if ((value || !flag->value_name) && flag->kind->read(flag, value, (char *)options + flag->field))
        return true;
    char expected[256];
    flag_describe_value(flag, expected, sizeof expected);
    return value ? fail("%s: expected %s, not \"%s\"", flag->name, expected, value)
                 : fail("%s needs a value: %s", flag->name, expected);
}

static bool parse_flag(Parser *parser, const char *word) {
    size_t length = strcspn(word, "=");
    const FlagGroup *group = NULL;
    const Flag *flag = find_flag(word, length, &group);
    if (!flag)
        return fail("unknown flag %.*s; see `fluence --help`", (int)length, word);
    for (Command command = COMMAND_RENDER; command <= COMMAND_VIEW; command++)
        if (!flag_is_for(group, flag, command))
            parser->misplaced[command] = flag;

    const char *value = word[length] ? word + length + 1 : NULL;
    if (value && !flag->value_name)
        return fail("%s takes no value", flag->name);
    /* A value may be negative, but `-o --strict` is a slip. */
    if (!value && flag->value_name && *parser->words && strncmp(*parser->words, "--", 2) != 0)
        value = *parser->words++;
    *parser->next_given++ = (GivenFlag){flag, value};
    return store_value(flag, value, parser->options);
}

static void parse_positional(Options *options, const char *word) {
    bool is_first = options->command == COMMAND_NONE && !options->scene_name;
    for (Command command = COMMAND_RENDER; is_first && command <= COMMAND_VIEW; command++) {
        if (strcmp(word, COMMANDS[command].name) == 0) {
            options->command = command;
            return;
        }
    }
    options->scene_name = options->arguments.paths[options->arguments.count++] = word;
}

static bool parse_words(Parser *parser) {
    bool flags_ended = false;
    while (*parser->words) {
        const char *word = *parser->words++;
        if (flags_ended || word[0] != '-')
            parse_positional(parser->options, word);
        else if (strcmp(word, "--") == 0)
            flags_ended = true;
        else if (!parse_flag(parser, long_form(word)))
            return false;
    }
    return true;
}

static bool settle_command(const Parser *parser) {
    Options *options = parser->options;
    if (options->command == COMMAND_NONE && !options->scene_name)
        return fail("no scene was given; try `fluence render SCENE -o picture.png` or `fluence --help`");
    if (options->command == COMMAND_NONE)
        options->command = options->headless ? COMMAND_RENDER : COMMAND_VIEW;

    const char *command = COMMANDS[options->command].name;
    const Flag *misplaced = parser->misplaced[options->command];
    if (misplaced)
        return fail("%s does not apply to `fluence %s`%s", misplaced->name, command,
                    parser->misplaced[COMMAND_RENDER] ? "" : "; `fluence render` takes it");
    if (options->command == COMMAND_DEVICES)
        return !options->scene_name || fail("`fluence devices` takes no argument, not \"%s\"", options->scene_name);
    if (options->command == COMMAND_BATCH)
        return batch_flags_settle(options);
    if (options->command == COMMAND_MERGE)
        return options->scene_name || fail("`fluence merge` needs parts: the files that --checkpoint wrote");
    return options->scene_name || fail("`fluence %s` needs a scene: a .gltf, .glb or .json file", command);
}

static bool settle_sequence(Options *options) {
    Sequence *sequence = &options->sequence;
    if (!options->scene.animated)
        return sequence->fps == 0 || fail("--fps needs --frames");
    if (options->scene.has_time)
        return fail("--frames and --frame-time both set the time; give one of them");
    if (sequence->fps == 0)
        sequence->fps = DEFAULT_FPS;
    options->scene.has_time = true;
    options->scene.time = sequence->first / sequence->fps;
    return true;
}

bool options_parse(Options *options, int argc, char **argv) {
    *options = (Options){.words = argv};
    options->images.paths = calloc((size_t)argc, sizeof(const char *));
    options->allowed_paths.paths = calloc((size_t)argc, sizeof(const char *));
    options->arguments.paths = calloc((size_t)argc, sizeof(const char *));
    options->given = calloc((size_t)argc, sizeof(GivenFlag));
    if (!options->given || !options->arguments.paths || !options->images.paths || !options->allowed_paths.paths)
        return fail("out of memory");

    Parser parser = {.options = options, .next_given = options->given, .words = argv + 1};
    if (!parse_words(&parser))
        return false;
    options->scene.allowed_paths = options->allowed_paths.paths;
    options->scene.allowed_path_count = options->allowed_paths.count;
    options->renderer.threads = options->scene.threads;
    return options->help || options->version || options->list ||
           (settle_command(&parser) && settle_sequence(options) && resume_flags_check(options));
}

void options_release(Options *options) {
    free(options->given);
    free(options->images.paths);
    free(options->arguments.paths);
    free(options->allowed_paths.paths);
}
