#include "import/scene_demand.h"

#include "base/text.h"
#include "import/assembly.h"
#include "import/limits.h"
#include "import/skim.h"
#include "import/typed_json.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>

enum {
    LONGEST_LITERAL = PATH_MAX * sizeof "\\u0000"
};

typedef struct SceneDemand {
    JsonSource source;
    GltfOptions options;
    /* What a glTF places, by skip_materials. Its keys are its real path and each FILE that names it, with the quotes.
     */
    json_t *known[2];
    Arena paths;
} SceneDemand;

static const json_t *recall(const SceneDemand *demand, const void *key, size_t size) {
    return json_object_getn(demand->known[demand->options.skip_materials], key, size);
}

static double remember(SceneDemand *demand, const void *key, size_t size, double count) {
    if (json_object_setn_new_nocheck(demand->known[demand->options.skip_materials], key, size, json_real(count)) != 0)
        json_set_error(json_root(&demand->source, NULL), "out of memory");
    return count;
}

static double count_file(SceneDemand *demand, const char *path) {
    char real_path[PATH_MAX];
    if (!path || !path_is_gltf(path) || !realpath(path, real_path))
        return 0;
    const json_t *known = recall(demand, real_path, strlen(real_path));
    double count = json_real_value(known);
    if (!known && !gltf_count_placed(path, &demand->options, &count, demand->source.report))
        demand->source.failed = true;
    return remember(demand, real_path, strlen(real_path), count);
}

static double count_model(SceneDemand *demand, Bytes literal) {
    const json_t *known = recall(demand, literal.data, literal.size);
    if (known)
        return json_real_value(known);
    json_t *name = json_loadb((const char *)literal.data, literal.size, JSON_DECODE_ANY, NULL);
    double count = name ? count_file(demand, typed_read_path(json_root(&demand->source, name), &demand->paths)) : 0;
    json_decref(name);
    return remember(demand, literal.data, literal.size, count);
}

static double count_object(SceneDemand *demand, Skim *skim) {
    char type[SKIM_TEXT_SIZE];
    type[0] = '\0';
    Bytes file = {0};
    demand->options.skip_materials = false;
    FOR_EACH_MEMBER(skim, member) {
        if (skim_key_is(skim, "TYPE"))
            skim_text(skim, type);
        else if (skim_key_is(skim, "FILE"))
            file = skim_literal(skim);
        else if (skim_key_is(skim, "MATERIAL"))
            demand->options.skip_materials = skim_is_present(skim);
    }
    bool is_model = text_equal_ignoring_case(type, "mesh") && file.size && file.size <= LONGEST_LITERAL;
    return is_model ? count_model(demand, file) : 1;
}

/* Stops at the first refusal, since each further FILE may be a file to open. */
static bool check_objects(SceneDemand *demand, Skim *skim) {
    double count = 0;
    FOR_EACH_ITEM(skim, object) {
        count += count_object(demand, skim);
        if (demand->source.failed || !assembly_check_count(count, demand->source.path, demand->source.report))
            return false;
    }
    return true;
}

static bool check_materials(const SceneDemand *demand, Skim *skim) {
    uint64_t count = 0;
    FOR_EACH_MEMBER(skim, material)
        count++;
    return count <= MAX_MATERIALS ||
           report_fail(demand->source.report, "%s: Materials: %" PRIu64 " materials are past the limit of %" PRIu64,
                       demand->source.path, count, MAX_MATERIALS);
}

static bool check_lists(SceneDemand *demand, Skim *skim) {
    FOR_EACH_MEMBER(skim, member) {
        bool ok = true;
        if (skim_key_is(skim, "Objects"))
            ok = check_objects(demand, skim);
        else if (skim_key_is(skim, "Materials"))
            ok = check_materials(demand, skim);
        if (!ok)
            return false;
    }
    return true;
}

bool scene_demand_check(const char *path, Bytes text, const GltfOptions *options, Report *report) {
    if (!skim_check(text, sweep_begin(text, true), path, report))
        return false;
    SceneDemand demand = {{.path = path, .report = report}, *options, .known = {json_object(), json_object()}};
    Skim skim;
    skim_begin(&skim, text, sweep_begin(text, true), path, report);
    bool ok = check_lists(&demand, &skim);
    json_decref(demand.known[0]);
    json_decref(demand.known[1]);
    arena_release(&demand.paths);
    return ok;
}
