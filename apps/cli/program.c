/* From a command line to an exit status. */
#include "batch/worker.h"
#include "cameras.h"
#include "commands.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>

bool run_command(const Options *options, Messages *messages) {
    if (options->help)
        print_help();
    else if (options->version)
        printf("fluence %s\n", fluence_version());
    else if (options->list)
        return run_list(messages);
    else if (options->command == COMMAND_DEVICES)
        print_devices();
    else if (options->command == COMMAND_VIEW)
        return run_view(options);
    else if (options->command == COMMAND_BATCH)
        return run_batch(options, messages);
    else if (options->command == COMMAND_MERGE)
        return run_merge(options, messages);
    else
        return options->command == COMMAND_INFO ? run_info(options, messages) : run_render(options, messages);
    return true;
}

void run_program(int argc, char **argv, CommandRunner *run) {
    /* A closed pipe or a file size limit is then a failed write, which is reported and cleaned up. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);

    if (strcmp(argv[0], WORKER_NAME) == 0)
        run = run_worker;
    Options options;
    bool ok = options_parse(&options, argc, argv);
    if (ok) {
        Messages messages = {.report = fluence_report_create(options.strict)};
        ok = messages.report ? cameras_read(&options, &messages) && run(&options, &messages) : fail("out of memory");
    }
    options_release(&options);
    if ((fflush(stdout) != 0 || ferror(stdout)) && ok)
        ok = fail("cannot write to standard output: %s", strerror(errno));

    /* The system takes back the scene and the GPU faster than they can be freed, and a failure need not wait for a
     * device that is still starting. */
    _Exit(ok ? EXIT_SUCCESS : EXIT_FAILURE);
}
