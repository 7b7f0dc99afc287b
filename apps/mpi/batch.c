/* A batch handed out a model at a time. The first rank deals between the ticks of its own supervisor, so it renders
 * like the rest. Each rank writes its own folders and records. */
#include "batch/supervisor.h"
#include "progress.h"
#include "ranks.h"

#include <stdlib.h>

enum {
    TAG_REQUEST,
    TAG_MODEL,
    TAG_OUTCOMES
};

typedef struct Table {
    Dealer dealer;
    uint64_t next, count; /* Of the plan's models. */
    int ranks_busy;       /* Besides the first. */
    Outcomes totals;
} Table;

static void add_outcomes(Outcomes *totals, Outcomes more) {
    *totals = (Outcomes){totals->rendered + more.rendered, totals->kept + more.kept, totals->failed + more.failed};
}

static bool has_message(int source, MPI_Status *status) {
    int has = 0;
    MPI_Iprobe(source, MPI_ANY_TAG, MPI_COMM_WORLD, &has, status);
    return has;
}

/* ---- On the first rank ---- */

static bool take_next(Dealer *dealer, size_t *index) {
    Table *table = (Table *)dealer;
    if (progress_stop_requested())
        table->next = table->count;
    *index = table->next++;
    return *index < table->count;
}

static void answer_ranks(Dealer *dealer) {
    Table *table = (Table *)dealer;
    for (MPI_Status status; has_message(MPI_ANY_SOURCE, &status);) {
        Outcomes outcomes = {0};
        MPI_Recv(&outcomes, sizeof outcomes, MPI_BYTE, status.MPI_SOURCE, status.MPI_TAG, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
        size_t index = 0;
        if (status.MPI_TAG == TAG_REQUEST) {
            take_next(dealer, &index);
            MPI_Send(&(uint64_t){index}, 1, MPI_UINT64_T, status.MPI_SOURCE, TAG_MODEL, MPI_COMM_WORLD);
        } else {
            add_outcomes(&table->totals, outcomes);
            table->ranks_busy--;
        }
    }
}

static bool lead(Batch *batch, const Rank *rank) {
    Table table = {{take_next, answer_ranks}, .count = batch->plan.count, .ranks_busy = rank->count - 1};
    if (!supervise(batch, &table.dealer))
        abort_job();
    for (answer_ranks(&table.dealer); table.ranks_busy > 0; answer_ranks(&table.dealer))
        pause_briefly();
    add_outcomes(&table.totals, batch->outcomes);
    return batch_finish(batch, table.totals);
}

/* ---- On the others ---- */

static bool ask_for_next(Dealer *dealer, size_t *index) {
    uint64_t answer = 0;
    MPI_Send(NULL, 0, MPI_BYTE, 0, TAG_REQUEST, MPI_COMM_WORLD);
    while (!has_message(0, MPI_STATUS_IGNORE))
        pause_briefly();
    MPI_Recv(&answer, 1, MPI_UINT64_T, 0, TAG_MODEL, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    *index = answer;
    return answer < ((Table *)dealer)->count;
}

/* The first rank's exit status speaks for the batch. */
static bool follow(Batch *batch) {
    Table table = {{ask_for_next, NULL}, .count = batch->plan.count};
    if (!supervise(batch, &table.dealer))
        abort_job();
    MPI_Send(&batch->outcomes, sizeof batch->outcomes, MPI_BYTE, 0, TAG_OUTCOMES, MPI_COMM_WORLD);
    return true;
}

/* ---- On all ---- */

/* Returns the first rank's array, or a copy of it. */
static void *broadcast(void *items, size_t *count, size_t item_size) {
    uint64_t shared_count = *count;
    MPI_Bcast(&shared_count, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    *count = shared_count;
    size_t size = *count * item_size;
    char *bytes = items ? items : malloc(size + 1);
    if (!bytes) {
        (void)fail("out of memory");
        abort_job();
    }
    for (size_t done = 0; done < size; done += PIECE)
        MPI_Bcast(bytes + done, piece_length(size, done), MPI_BYTE, 0, MPI_COMM_WORLD);
    return bytes;
}

/* Only the first rank lists and names the models. */
bool deal_batch(const Options *options, const Rank *rank, Messages *messages) {
    Batch batch;
    Plan *plan = &batch.plan;
    if (!batch_open(&batch, options, rank->count > 1, messages) ||
        (rank->index == 0 && !plan_make(plan, options, &batch.journal)))
        abort_job();
    batch.renderer = rank->renderer;
    plan->models = broadcast(plan->models, &plan->count, sizeof *plan->models);
    plan->text = broadcast(plan->text, &plan->text_size, 1);
    progress_catch_signals();
    bool ok = rank->index == 0 ? lead(&batch, rank) : follow(&batch);
    batch_close(&batch);
    return ok;
}
