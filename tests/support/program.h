/* Running a program as a user would, in the workspace. */
#pragma once

#include "support/workspace.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

/* Splits `line` at spaces. Standard output goes to the file "out", and standard error to `error_path`. */
static inline pid_t program_start(char *program, const char *line, const char *error_path) {
    char text[512], *words[64] = {program};
    snprintf(text, sizeof text, "%s", line);
    for (int count = 1; (words[count] = strtok(count == 1 ? text : NULL, " "));)
        count++;
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "out", O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, error_path, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    pid_t child = 0;
    assert_int_equal(posix_spawn(&child, program, &actions, NULL, words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

/* The exit status, or the negated signal. */
static inline int program_finish(pid_t child) {
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}
