#include "import/json_line.h"

#include "import/skim.h"

/* Where the step leads from the value at `start`, or NULL. Of a repeated key the last counts, as it does in the tree.
 */
static const uint8_t *find_step(const JsonSource *source, const uint8_t *start, JsonStep step) {
    Skim skim;
    Bytes rest = {start, (size_t)(source->text.data + source->text.size - start)};
    skim_begin(&skim, rest, (Sweep){0}, source->path, source->report);
    const uint8_t *found = NULL;
    for (SkimLoop loop = {.bracket = step.key ? '{' : '['}; skim_next(&skim, &loop);)
        if (step.key ? strcmp(skim.key, step.key) == 0 : loop.count - 1 == step.index)
            found = skim.token;
    return found;
}

size_t json_line(Json json) {
    const uint8_t *text = json.source->text.data, *at = text, *next = NULL;
    for (size_t i = 0; text && i < json.step_count && (next = find_step(json.source, at, json.steps[i])); i++)
        at = next;
    size_t line = at != text;
    for (; text != at; text++)
        line += *text == '\n';
    return line;
}
