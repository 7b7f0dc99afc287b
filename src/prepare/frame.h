/* A view and the user's switches to the kernel's description of one picture. */
#pragma once

#include "kernel/path.h"
#include "prepare/prepare.h"
#include "scene/view.h"

Frame prepare_frame(const PreparedScene *prepared, const View *view, uint32_t depth,
                    const fluence_frame_options *options);
