#include "batch/inputs.h"

#include "console.h"

#include <ctype.h>
#include <errno.h>
#include <fts.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool is_model_name(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot && (strcasecmp(dot, ".glb") == 0 || strcasecmp(dot, ".gltf") == 0);
}

static void add_path(const char *path, FILE *paths) {
    fwrite(path, 1, strlen(path) + 1, paths);
}

static int compare_entries(const FTSENT **a, const FTSENT **b) {
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A folder that cannot be read is an error, since its shards would otherwise disagree about the list. */
static bool add_folder(const char *folder, FILE *paths) {
    FTS *walk = fts_open((char *[]){(char *)folder, NULL}, FTS_LOGICAL, compare_entries);
    bool ok = walk || fail("%s: cannot read the folder: %s", folder, strerror(errno));
    for (FTSENT *entry; ok && (entry = fts_read(walk));) {
        if (entry->fts_level > FTS_ROOTLEVEL && entry->fts_name[0] == '.')
            fts_set(walk, entry, FTS_SKIP);
        else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR)
            ok = fail("%s: cannot read the folder: %s", entry->fts_path, strerror(entry->fts_errno));
        else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP && is_model_name(entry->fts_name))
            add_path(entry->fts_path, paths);
    }
    if (walk)
        fts_close(walk);
    return ok;
}

/* A model's name is taken at its word, which spares a shared file system a call for each model from each shard. */
static bool add_input(const char *path, FILE *paths) {
    struct stat status;
    if (!is_model_name(path) && stat(path, &status) == 0 && S_ISDIR(status.st_mode))
        return add_folder(path, paths);
    add_path(path, paths);
    return true;
}

/* Without its margins, and the quotes that a spreadsheet or "Copy as path" puts round it. */
static char *trim(char *line) {
    if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
        line += strlen(BYTE_ORDER_MARK);
    line += strspn(line, " \t");
    char *end = line + strlen(line);
    while (end > line && isspace((unsigned char)end[-1]))
        end--;
    if (end - line >= 2 && *line == '"' && end[-1] == '"')
        line++, end--;
    *end = '\0';
    return line;
}

static bool add_lines(char *text, FILE *paths) {
    for (char *line; (line = strsep(&text, "\r\n"));) {
        line = trim(line);
        if (*line && *line != '#' && !add_input(line, paths))
            return false;
    }
    return true;
}

static bool add_list(const char *list, FILE *paths) {
    FILE *file = strcmp(list, "-") == 0 ? stdin : fopen(list, "r");
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = file ? getdelim(&text, &capacity, '\0', file) : -1;
    bool ok = length > 0 || (file && feof(file)) || fail("%s: cannot read the list: %s", list, strerror(errno));
    if (length > 0)
        ok = text[length - 1] ? add_lines(text, paths)
                              : fail("%s: the list is not UTF-8 text with a path on each line; save it as that", list);
    free(text);
    if (file && file != stdin)
        fclose(file);
    return ok;
}

bool inputs_gather(const Options *options, FILE *paths) {
    for (size_t i = 0; i < options->arguments.count; i++)
        if (!add_input(options->arguments.paths[i], paths))
            return false;
    return !options->batch.list || add_list(options->batch.list, paths);
}

/* Links are followed in as much of its folder as exists, so a model keeps its id when its folder is deleted. */
uint64_t input_id(const char *path) {
    char start[PATH_MAX], resolved[PATH_MAX] = "", whole[2 * PATH_MAX];
    size_t length = strnlen(path, PATH_MAX - sizeof ".");
    for (;; length--) {
        if (length > 0 && path[length - 1] != '/')
            continue;
        snprintf(start, sizeof start, "%.*s.", (int)length, path);
        if (realpath(start, resolved) || length == 0)
            break;
    }
    snprintf(whole, sizeof whole, "%s%s%s", resolved, strcmp(resolved, "/") == 0 ? "" : "/", path + length);
    return XXH3_64bits(whole, strlen(whole));
}

uint64_t input_stamp(const char *path, uint64_t stamp) {
    struct stat status;
    if (stat(path, &status) != 0)
        return stamp;
    const int64_t facts[] = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
    return XXH3_64bits_withSeed(facts, sizeof facts, stamp);
}

bool input_hash(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    char block[1 << 16];
    *hash = 0;
    while (!feof(file) && !ferror(file))
        *hash = XXH3_64bits_withSeed(block, fread(block, 1, sizeof block, file), *hash);
    bool ok = !ferror(file);
    fclose(file);
    return ok;
}
