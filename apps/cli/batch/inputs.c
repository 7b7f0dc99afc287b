#include "batch/inputs.h"

#include "console.h"
#include "paths.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

static bool is_model_name(const char *name) {
    return has_extension(name, ".glb") || has_extension(name, ".gltf");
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

/* Windows' separators, unless a file really has that name. */
static void turn_backslashes(char *path) {
    char *slash = strchr(path, '\\');
    if (slash && access(path, F_OK) != 0)
        for (; slash; slash = strchr(slash, '\\'))
            *slash = '/';
}

static bool add_lines(char *text, FILE *paths) {
    for (char *line; (line = strsep(&text, "\r\n"));) {
        if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
            line += strlen(BYTE_ORDER_MARK);
        turn_backslashes(path_trim(line, "\""));
        if (*line && *line != '#' && !add_input(line, paths))
            return false;
    }
    return true;
}

static bool add_list(const char *list, FILE *paths) {
    char *text = NULL;
    size_t room = 0;
    FILE *file = strcmp(list, "-") == 0 ? stdin : fopen(list, "re");
    ssize_t size = file ? getdelim(&text, &room, '\0', file) : -1;
    bool ok = true;
    if (size > 0 && !text[size - 1])
        ok = fail("%s: the list holds a zero byte, as UTF-16 does; save it as UTF-8, with a path on each line", list);
    else if (!file || !feof(file))
        ok = fail("%s: cannot read the list: %s", list, strerror(errno));
    else if (size > 0)
        ok = add_lines(text, paths);
    if (file && file != stdin)
        fclose(file);
    free(text);
    return ok;
}

bool inputs_gather(const Options *options, FILE *paths) {
    for (size_t i = 0; i < options->arguments.count; i++)
        if (!add_input(options->arguments.paths[i], paths))
            return false;
    return !options->batch.list || add_list(options->batch.list, paths);
}
