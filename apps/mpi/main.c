#include "ranks.h"

#include <stdlib.h>

void abort_job(void) {
    fflush(stdout);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    _Exit(EXIT_FAILURE);
}

/* Ranks take their node's GPUs in turn. Where the launcher shows each rank one GPU, that is the one it takes. */
static fluence_renderer_options pick_device(fluence_renderer_options renderer) {
    MPI_Comm node;
    int place = 0;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_rank(node, &place);
    MPI_Comm_free(&node);
    bool wants_cpu = renderer.device == FLUENCE_DEVICE_CPU || renderer.tracer == FLUENCE_TRACER_EMBREE;
    uint32_t gpus = wants_cpu ? 0 : fluence_gpu_count();
    if (renderer.device_index < gpus) {
        renderer.device = FLUENCE_DEVICE_CUDA;
        renderer.device_index += (uint32_t)place % (gpus - renderer.device_index);
    }
    return renderer;
}

/* Open MPI's launcher can hang if one rank aborts while another is in MPI_Finalize. */
static void await_all_ranks(void) {
    MPI_Request barrier;
    MPI_Ibarrier(MPI_COMM_WORLD, &barrier);
    for (int has_passed = 0; !has_passed; pause_briefly())
        MPI_Test(&barrier, &has_passed, MPI_STATUS_IGNORE);
}

static bool run(const Options *options, Messages *messages) {
    if (options->help || options->version || options->list)
        return run_command(options, messages);
    if (options->command != COMMAND_RENDER && options->command != COMMAND_BATCH)
        return fail("fluence-mpi runs only `render` and `batch`; `fluence` does the rest");

    int threading = 0;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &threading);
    if (threading < MPI_THREAD_FUNNELED) {
        (void)fail("this MPI library does not allow threads; use one built with MPI_THREAD_FUNNELED or more");
        abort_job();
    }
    Rank rank = {.renderer = pick_device(options->renderer)};
    MPI_Comm_rank(MPI_COMM_WORLD, &rank.index);
    MPI_Comm_size(MPI_COMM_WORLD, &rank.count);
    messages->errors_only = rank.index > 0;
    bool ok = (options->command == COMMAND_BATCH ? deal_batch : share_frames)(options, &rank, messages);
    await_all_ranks();
    MPI_Finalize();
    return ok;
}

int main(int argc, char **argv) {
    run_program(argc, argv, run);
}
