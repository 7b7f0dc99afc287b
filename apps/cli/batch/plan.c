#include "batch/plan.h"

#include "batch/hashes.h"
#include "batch/inputs.h"
#include "batch/names.h"
#include "console.h"

#include <stdlib.h>
#include <string.h>

enum {
    SUFFIX_DIGITS = 8
};

typedef struct Planner {
    Plan *plan;
    FILE *text;       /* Grows the plan's. */
    json_t *indices;  /* Of the models, by id. */
    json_t *uses;     /* How many models want each folded name. */
    size_t displaced; /* Models whose name the journal gives to one that is not in the list. */
    bool failed;      /* For lack of memory. */
} Planner;

static size_t add_text(Planner *planner, const char *text) {
    size_t offset = (size_t)ftell(planner->text);
    planner->failed |= fwrite(text, strlen(text) + 1, 1, planner->text) != 1;
    return offset;
}

/* The text moves as it grows. */
static const char *text_at(Planner *planner, size_t offset) {
    fflush(planner->text);
    return planner->plan->text + offset;
}

/* Returns the count so far, this use included. */
static json_int_t use_name(Planner *planner, const char *name, int uses) {
    Name folded;
    name_fold(name, folded);
    json_int_t count = json_integer_value(json_object_get(planner->uses, folded)) + uses;
    planner->failed |= json_object_set_new(planner->uses, folded, json_integer(count)) != 0;
    return count;
}

/* One for each path in the text. A model that is named twice is rendered once. */
static bool list_models(Planner *planner) {
    Plan *plan = planner->plan;
    const char *text = text_at(planner, 0);
    size_t paths = 0;
    for (size_t at = 0; at < plan->text_size; at++)
        paths += !text[at];
    if (!paths)
        return fail("there are no models: a folder is searched for .gltf and .glb files, and a list has one a line");
    if (!(plan->models = calloc(paths, sizeof *plan->models)))
        return fail("out of memory");
    for (size_t at = 0; at < plan->text_size; at += strlen(text + at) + 1) {
        uint64_t id = input_id(text + at);
        if (json_object_get(planner->indices, hex_from(id).digits))
            continue;
        planner->failed |=
            json_object_set_new(planner->indices, hex_from(id).digits, json_integer((json_int_t)plan->count)) != 0;
        plan->models[plan->count++] = (Model){.id = id, .path = at};
        Name stem;
        name_from_path(text + at, stem);
        use_name(planner, stem, 1);
    }
    return true;
}

static void recall_name(void *user, const Record *record) {
    Planner *planner = user;
    const json_t *index = json_object_get(planner->indices, hex_from(record->id).digits);
    if (index)
        planner->plan->models[json_integer_value(index)].name =
            record->files.views ? add_text(planner, record->name) : 0;
}

/* The stem if no other model wants it. Otherwise all that do get a suffix, so no name depends on the list's order. */
static void choose_name(Planner *planner, Model *model, const Journal *journal) {
    Name stem, name;
    name_from_path(text_at(planner, model->path), stem);
    bool is_alone = use_name(planner, stem, 0) == 1;
    if (is_alone && !journal_has_rival(journal, stem, model->id)) {
        model->name = add_text(planner, stem);
        return;
    }
    planner->displaced += is_alone;
    const int longest = LONGEST_STEM + MB_LEN_MAX;
    snprintf(name, sizeof name, "%.*s-%.*s", longest, stem, SUFFIX_DIGITS, hex_from(model->id).digits);
    if (use_name(planner, name, 1) > 1 || journal_has_rival(journal, name, model->id))
        snprintf(name, sizeof name, "%.*s-%s", longest, stem, hex_from(model->id).digits);
    model->name = add_text(planner, name);
}

/* Names are chosen over the whole list, so that the shards agree. A model that has pictures keeps its name. */
static void name_models(Planner *planner, const Journal *journal, Shard shard) {
    Plan *plan = planner->plan;
    use_name(planner, JOURNAL_NAME, 1);
    size_t kept = 0;
    for (size_t i = 0; i < plan->count; i++) {
        if (!plan->models[i].name)
            choose_name(planner, &plan->models[i], journal);
        if (i % shard.count == shard.index)
            plan->models[kept++] = plan->models[i];
    }
    plan->count = kept;
    if (planner->displaced)
        print_line(stderr, "note: ",
                   "%s gives the names of %zu of these models to files at other paths, so they get new folders; if "
                   "they have only moved, stop, and move them back",
                   journal->path, planner->displaced);
}

bool plan_make(Plan *plan, const Options *options, Journal *journal) {
    *plan = (Plan){0};
    Planner planner = {plan, open_memstream(&plan->text, &plan->text_size), json_object(), json_object(), 0, false};
    if (!planner.text)
        return fail("out of memory");
    bool ok =
        inputs_gather(options, planner.text) && list_models(&planner) && journal_read(journal, recall_name, &planner);
    if (ok)
        name_models(&planner, journal, options->batch.shard);
    json_decref(planner.indices);
    json_decref(planner.uses);
    planner.failed |= ferror(planner.text) != 0;
    return ((fclose(planner.text) == 0 && !planner.failed) || fail("out of memory")) && ok;
}

void plan_release(Plan *plan) {
    free(plan->models);
    free(plan->text);
}
