#include "batch/process.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* A new program and not a fork, which MPI's libraries do not survive. */
static int spawn(pid_t *id, char **words, int socket) {
    char *own_name = words[0];
    words[0] = WORKER_NAME;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    int error = posix_spawn(id, "/proc/self/exe", &actions, NULL, words, environ);
    posix_spawn_file_actions_destroy(&actions);
    words[0] = own_name;
    return error;
}

bool process_start(Process *process, char **words) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return fail("cannot start the worker: %s", strerror(errno));
    /* A launcher may have left it ignored, and the system would then keep the cause of a crash to itself. */
    signal(SIGCHLD, SIG_DFL);
    pid_t id = 0;
    int error = spawn(&id, words, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        return fail("cannot start the worker: %s", strerror(error));
    }
    *process = (Process){id, ends[0]};
    return true;
}

void process_send(const Process *process, const Task *task) {
    send(process->socket, task, sizeof *task, MSG_NOSIGNAL);
}

Arrival process_wait(const Process *process, int milliseconds, Reply *reply) {
    if (poll(&(struct pollfd){process->socket, POLLIN, 0}, 1, milliseconds) <= 0)
        return ARRIVAL_NONE;
    ssize_t size = recv(process->socket, reply, sizeof *reply, 0);
    bool is_whole = size > (ssize_t)offsetof(Reply, details) && !((const char *)reply)[size - 1];
    return is_whole && reply->lane < MAX_LANES ? ARRIVAL_REPLY : ARRIVAL_END;
}

uint64_t process_memory(const Process *process) {
    char path[64], text[256] = "", *rest = text;
    snprintf(path, sizeof path, "/proc/%d/statm", (int)process->id);
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    bool ok = fgets(text, sizeof text, file) && strtoull(rest, &rest, 10) > 0;
    fclose(file);
    uint64_t resident = strtoull(rest, &rest, 10), of_files = strtoull(rest, &rest, 10);
    return ok && resident > of_files ? (resident - of_files) * (uint64_t)sysconf(_SC_PAGESIZE) : 0;
}

int process_end(Process *process) {
    int status = 0;
    if (process->id) {
        kill(process->id, SIGKILL);
        waitpid(process->id, &status, 0);
        close(process->socket);
    }
    *process = (Process){0};
    return status;
}
