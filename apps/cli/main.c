#include "commands.h"

int main(int argc, char **argv) {
    run_program(argc, argv, run_command);
}
