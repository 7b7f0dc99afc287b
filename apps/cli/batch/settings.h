/* What a batch's pictures depend on, besides the model. */
#pragma once

#include "options.h"

#include <jansson.h>

/* An object of the flags that were given and matter. A file is known by its content. NULL after printing an error. */
json_t *settings_describe(const Options *options);
/* Changes when one of those files does. */
uint64_t settings_stamp(const Options *options);
