/* Where on the plane of a lens's rear vertex light gets through to each part of the film. */
#pragma once

#include "kernel/lens.h"

/* Fills `lens->pupils` with boxes round the whole rear element, whose rim is `rim_sag` nearer the film than its vertex.
 */
void exit_pupil_cover_rear(Lens *lens, float rim_sag);

/* Fills them with boxes round the exit pupil. */
void exit_pupil_tabulate(Lens *lens, float rim_sag, uint32_t threads);

/* As the centre of the film sees it. `lens->pupils` must be filled. */
double exit_pupil_area(const Lens *lens);
