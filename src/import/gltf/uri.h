/* What a URI holds or names. A file may read only from its own folder and the folders that the user allows, so that
 * a downloaded model cannot pull a private file into a render. Nothing is fetched from a network. */
#pragma once

#include "import/gltf/document.h"

#include <limits.h>

enum {
    URI_PROBLEM_SIZE = 1024
};

typedef struct Resource {
    Bytes bytes;
    bool mapped;
} Resource;

/* False with `problem` set where the data cannot be had, for the caller to word. A forbidden path fails the document.
 */
bool uri_open(Document *document, Json uri, Resource *resource, char problem[URI_PROBLEM_SIZE]);
void resource_close(Resource *resource);

/* Adds the document's file, and each that it names, to the scene's inputs. */
bool uri_list_inputs(Document *document);

/* Resolves a path from the document's folder, symbolic links included. `sibling`, unless NULL, names a folder beside
 * the document's that is allowed too. Returns 0 or an errno. A forbidden path also fails the document, at `element`. */
int path_confine(Document *document, Json element, const char *relative, const char *sibling, char resolved[PATH_MAX]);
