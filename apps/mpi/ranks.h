/* `fluence render` and `fluence batch` over the ranks of an MPI job.
 *
 * A failure of MPI itself ends the job, so no call's result is looked at. */
#pragma once

#include "commands.h"

#include <mpi.h>
#include <time.h>

typedef struct Rank {
    int index, count;
    fluence_renderer_options renderer; /* With its own GPU. */
} Rank;

/* MPI counts in ints, so an array goes in pieces of at most this many items. */
enum {
    PIECE = 1 << 24
};

static inline int piece_length(size_t count, size_t done) {
    return count - done < PIECE ? (int)(count - done) : PIECE;
}

/* Between polls. MPI's own waits spin, on a core that other ranks need. */
static inline void pause_briefly(void) {
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
}

/* Ends every rank, since the others would wait for this one. Its error has been printed. */
_Noreturn void abort_job(void);

/* These return only if every rank does. */
bool share_frames(const Options *options, const Rank *rank, Messages *messages);
bool deal_batch(const Options *options, const Rank *rank, Messages *messages);
