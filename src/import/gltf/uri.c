#include "import/gltf/uri.h"

#include "base/text.h"
#include "import/gltf/base64.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

/* Both paths are resolved. */
static bool lies_under(const char *path, const char *folder) {
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0');
}

static bool lies_beside_model(const char *path, const char *model_folder, const char *sibling) {
    char own_folder[PATH_MAX], folder[PATH_MAX];
    if (!realpath(model_folder, own_folder))
        return false;
    if (lies_under(path, own_folder))
        return true;
    /* Not resolved, or a link of that name could lead anywhere. */
    int parent_length = (int)(path_name(own_folder) - own_folder);
    return sibling && snprintf(folder, PATH_MAX, "%.*s%s", parent_length, own_folder, sibling) < PATH_MAX &&
           lies_under(path, folder);
}

static bool is_allowed(const Document *document, const char *path) {
    char folder[PATH_MAX];
    for (size_t i = 0; i < document->options->allowed_path_count; i++)
        if (realpath(document->options->allowed_paths[i], folder) && lies_under(path, folder))
            return true;
    return false;
}

int path_confine(Document *document, Json element, const char *relative, const char *sibling, char resolved[PATH_MAX]) {
    const char *path = path_beside(document->source.path, relative, &document->scratch, document->source.report);
    const char *folder = path_beside(document->source.path, ".", &document->scratch, document->source.report);
    if (!path || !folder) {
        document->source.failed = true;
        return ENOMEM;
    }
    if (!realpath(path, resolved))
        return errno;
    if ((!document->in_memory && lies_beside_model(resolved, folder, sibling)) || is_allowed(document, resolved))
        return 0;
    int folder_length = (int)(path_name(resolved) - resolved);
    json_set_error(element, "%s is outside %s; if you trust the model, add --allow-path %.*s", resolved,
                   document->in_memory ? "the allowed paths" : "the model's folder",
                   folder_length > 1 ? folder_length - 1 : 1, resolved);
    return EACCES;
}

static int hex_value(char digit) {
    return isdigit((unsigned char)digit) ? digit - '0' : tolower_l((unsigned char)digit, c_locale()) - 'a' + 10;
}

/* A % that starts no escape stands for itself. Returns the size; `decoded` is zeroed and longer than `text`. */
static size_t percent_decode(const char *text, uint8_t *decoded) {
    size_t size = 0;
    while (*text) {
        bool escaped = text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        decoded[size++] = (uint8_t)(escaped ? 16 * hex_value(text[1]) + hex_value(text[2]) : text[0]);
        text += escaped ? 3 : 1;
    }
    return size;
}

static bool open_data(Document *document, const char *uri, Resource *resource, char problem[URI_PROBLEM_SIZE]) {
    static const char BASE64[] = ";base64";
    const char *comma = strchr(uri, ',');
    snprintf(problem, URI_PROBLEM_SIZE, "the data URI is malformed");
    uint8_t *data = comma ? CACHE_NEW(document, uint8_t, strlen(comma)) : NULL;
    if (!data)
        return false;
    size_t size = percent_decode(comma + 1, data), mark = strlen(BASE64);
    if ((size_t)(comma - uri) >= mark && strncasecmp_l(comma - mark, BASE64, mark, c_locale()) == 0) {
        Bytes digits = base64_take(&document->lifted, (Bytes){data, size});
        data = digits.data == data ? data : CACHE_NEW(document, uint8_t, digits.size);
        if (!data || !base64_decode(digits, data, &size))
            return false;
    }
    resource->bytes = (Bytes){data, size};
    return true;
}

static bool is_data_uri(const char *text) {
    return strncasecmp_l(text, "data:", strlen("data:"), c_locale()) == 0;
}

/* `length` counts any escaped zero bytes and what follows them. */
static char *decode_path(Document *document, const char *text, size_t *length) {
    char *path = SCRATCH_NEW(document, char, strlen(text) + 1);
    if (!path)
        return NULL;
    *length = percent_decode(text, (uint8_t *)path);
    for (char *slash = path; (slash = strchr(slash, '\\'));)
        *slash = '/';
    return path;
}

static bool open_file(Document *document, Json uri, const char *text, Resource *resource,
                      char problem[URI_PROBLEM_SIZE]) {
    size_t length = 0;
    const char *path = decode_path(document, text, &length);
    if (!path)
        return false;
    char resolved[PATH_MAX];
    int error = length == strlen(path) ? path_confine(document, uri, path, NULL, resolved) : EINVAL;
    if (!error)
        error = file_map(resolved, &resource->bytes);
    if (error == ENOMEM)
        json_set_error(uri, "out of memory");
    if (error)
        snprintf(problem, URI_PROBLEM_SIZE, "cannot read \"%s\": %s", path, strerror(error));
    resource->mapped = !error;
    return !error;
}

bool uri_open(Document *document, Json uri, Resource *resource, char problem[URI_PROBLEM_SIZE]) {
    *resource = (Resource){0};
    problem[0] = '\0';
    const char *text = json_read_string(json_required(uri), NULL);
    if (!text)
        return false;
    if (is_data_uri(text))
        return open_data(document, text, resource, problem);
    if (!strstr(text, "://"))
        return open_file(document, uri, text, resource, problem);
    snprintf(problem, URI_PROBLEM_SIZE, "\"%s\" is not fetched: only paths and data URIs are read", text);
    return false;
}

void resource_close(Resource *resource) {
    if (resource->mapped)
        file_unmap(&resource->bytes);
    *resource = (Resource){0};
}

/* Items that are not drawn must not fail the load, so they are read without checks. */
static bool list_inputs(Document *document, const char *list_name) {
    Report *report = document->source.report;
    const json_t *list = document_list(document, list_name).value;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_object_get(json_array_get(list, i), "uri"));
        if (!text || is_data_uri(text))
            continue;
        size_t length = 0;
        const char *relative = decode_path(document, text, &length);
        const char *path = relative ? path_beside(document->source.path, relative, &document->scratch, report) : NULL;
        if (!path || !scene_add_input(document->scene, path, report))
            return false;
    }
    return true;
}

bool uri_list_inputs(Document *document) {
    return (document->in_memory || scene_add_input(document->scene, document->source.path, document->source.report)) &&
           list_inputs(document, "buffers") && list_inputs(document, "images");
}
