/* The worker, as its supervisor sees it. */
#pragma once

#include "batch/worker.h"

#include <sys/types.h>

/* Zero is not running. */
typedef struct Process {
    pid_t id;
    int socket;
} Process;

typedef enum Arrival {
    ARRIVAL_NONE,
    ARRIVAL_REPLY,
    ARRIVAL_END /* It has died. */
} Arrival;

/* Prints its own error. `words` are this program's arguments. */
bool process_start(Process *process, char **words);
/* If it has died, process_wait will say so. */
void process_send(const Process *process, const Task *task);
Arrival process_wait(const Process *process, int milliseconds, Reply *reply);
/* Resident bytes, less those of mapped files, which the system can drop. */
uint64_t process_memory(const Process *process);
/* Kills it if need be. Returns the status of waitpid. */
int process_end(Process *process);
