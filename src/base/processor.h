/* The machine's processor. */
#pragma once

enum {
    PROCESSOR_NAME_SIZE = 128
};

/* As its maker has it, or "CPU" where the system does not say. */
void processor_name(char name[PROCESSOR_NAME_SIZE]);
