/* What a checkpoint holds beside its sums, so that a merge needs no scene. */
#pragma once

#include "render/renderer.h"

/* Some contents are allocated in `arena`, and the rest are the renderer's. */
bool attachments_store(const fluence_renderer *renderer, Checkpoint *checkpoint, Arena *arena, Report *report);
/* Copies them to a renderer whose picture is set. */
bool attachments_restore(const Checkpoint *checkpoint, fluence_renderer *renderer, Report *report);

/* The release, device and tracer, in words. Empty if it is not stated. */
const char *attachments_maker(const Checkpoint *checkpoint);
const char *renderer_maker(const fluence_renderer *renderer, Arena *arena, Report *report);
/* Notes that samples from these two will not add up to the very bytes that either would give. */
void note_other_maker(const Checkpoint *checkpoint, const char *other, Report *report);
