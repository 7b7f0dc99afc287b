#include "import/gltf/demand/survey.h"

#include <stdlib.h>

static void read_pointer(Skim *skim, char pointer[SKIM_TEXT_SIZE]) {
    FOR_EACH_MEMBER(skim, extension)
        if (skim_key_is(skim, "KHR_animation_pointer"))
            FOR_EACH_MEMBER(skim, member)
                if (skim_key_is(skim, "pointer"))
                    skim_text(skim, pointer);
}

static void note_animated_weights(Survey *survey) {
    Skim *skim = &survey->outline.skim;
    size_t node = NO_INDEX;
    char path[SKIM_TEXT_SIZE], pointer[SKIM_TEXT_SIZE];
    path[0] = pointer[0] = '\0';
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "node"))
            node = outline_index(&survey->outline, LIST_NODES);
        else if (skim_key_is(skim, "path"))
            skim_text(skim, path);
        else if (skim_key_is(skim, "extensions"))
            read_pointer(skim, pointer);
    }
    bool is_pointed_at = strcmp(path, "pointer") == 0 && strstr(pointer, "/weights");
    if (is_pointed_at)
        node =
            strncmp(pointer, "/nodes/", strlen("/nodes/")) ? SIZE_MAX : strtoul(pointer + strlen("/nodes/"), NULL, 10);
    survey->animates_mesh_weights |= is_pointed_at && node == SIZE_MAX;
    if ((is_pointed_at || strcmp(path, "weights") == 0) && node < survey->outline.counts[LIST_NODES])
        survey->animates_weights[node] = true;
}

/* The numbers that it sets in a pose. */
static uint32_t read_sampler(Survey *survey) {
    Outline *outline = &survey->outline;
    uint32_t input = NO_INDEX, output = NO_INDEX;
    FOR_EACH_MEMBER(&outline->skim, member) {
        if (skim_key_is(&outline->skim, "input"))
            input = outline_index(outline, LIST_ACCESSORS);
        else if (skim_key_is(&outline->skim, "output"))
            output = outline_index(outline, LIST_ACCESSORS);
    }
    return saturated(number_count(survey, output) / fmax(element_count(survey, input), 1));
}

static uint32_t read_channel(Survey *survey) {
    Skim *skim = &survey->outline.skim;
    double sampler = -1;
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "sampler"))
            sampler = skim_number(skim, -1);
        else if (skim_key_is(skim, "target"))
            note_animated_weights(survey);
    }
    return sampler >= 0 ? saturated(sampler) : NO_INDEX;
}

/* The two arrays have room for the longest list. */
static double read_animation(Survey *survey, uint32_t *channel_samplers, uint32_t *sampler_numbers) {
    Skim *skim = &survey->outline.skim;
    uint32_t channels = 0, samplers = 0;
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "channels")) {
            channels = 0;
            FOR_EACH_ITEM(skim, channel)
                channel_samplers[channels++] = read_channel(survey);
        } else if (skim_key_is(skim, "samplers")) {
            samplers = 0;
            FOR_EACH_ITEM(skim, sampler)
                sampler_numbers[samplers++] = read_sampler(survey);
        }
    }
    double sum = 0;
    for (uint32_t i = 0; i < channels; i++)
        sum += channel_samplers[i] < samplers ? sampler_numbers[channel_samplers[i]] : 0;
    return sum;
}

bool survey_animations(Survey *survey) {
    Document *document = survey->outline.document;
    if (!document->options->posed && !document->options->animation)
        return true;
    Arena arena = {0};
    size_t longest = (size_t)fmin((double)survey->outline.text.size, MAX_JSON_ITEMS + 1);
    uint32_t *lists = document_allocate(document, &arena, 2 * longest, sizeof *lists);
    double sum = 0;
    Skim *skim = outline_skim(&survey->outline, LIST_ANIMATIONS);
    if (lists)
        FOR_EACH_ITEM(skim, animation)
            sum += read_animation(survey, lists, lists + longest);
    arena_release(&arena);
    return lists && list_within(document, "animations", sum, MAX_ANIMATED_NUMBERS, "animated numbers");
}
