/* A frame split by samples, and reduced to the first rank. */
#include "progress.h"
#include "ranks.h"

/* NOLINTNEXTLINE(readability-non-const-parameter): MPI fixes the signature. */
static void add_sums(void *part, void *total, int *count, MPI_Datatype *type) {
    (void)type;
    fluence_add_sums(total, part, (size_t)*count);
}

static void reduce(const Rank *rank, uint64_t *values, size_t count, MPI_Op operation) {
    for (size_t done = 0; done < count; done += PIECE)
        MPI_Reduce(rank->index ? values + done : MPI_IN_PLACE, rank->index ? NULL : values + done,
                   piece_length(count, done), MPI_UINT64_T, operation, 0, MPI_COMM_WORLD);
}

static bool combine(void *user, fluence_sums *sums) {
    const Rank *rank = user;
    uint64_t first_frame = sums->frame;
    MPI_Bcast(&first_frame, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    if (sums->frame != first_frame) {
        (void)fail("rank %d has another scene or other settings than rank 0; give all the same files, and --spp if "
                   "their devices differ",
                   rank->index);
        abort_job();
    }
    MPI_Op saturating_sum;
    MPI_Op_create(add_sums, true, &saturating_sum);
    reduce(rank, sums->values, sums->count, saturating_sum);
    MPI_Op_free(&saturating_sum);
    reduce(rank, &sums->samples, 1, MPI_SUM);
    reduce(rank, &sums->rays, 1, MPI_SUM);
    return true;
}

bool share_frames(const Options *options, const Rank *rank, Messages *messages) {
    Options own = *options;
    own.renderer = rank->renderer;
    fluence_share share = {(uint32_t)rank->index, (uint32_t)rank->count, combine, (void *)rank};
    if (!run_render_share(&own, &share, messages))
        abort_job();
    /* A rank that is stopped leaves a sequence early, and the others may have gone on to the next frame. */
    if (options->scene.animated && progress_stop_requested()) {
        (void)fail("rank %d was stopped", rank->index);
        abort_job();
    }
    return true;
}
