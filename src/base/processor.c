#include "base/processor.h"

#include <stdio.h>

void processor_name(char name[PROCESSOR_NAME_SIZE]) {
    snprintf(name, PROCESSOR_NAME_SIZE, "CPU");
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[PROCESSOR_NAME_SIZE];
    while (fgets(line, sizeof line, file) && sscanf(line, "model name : %127[^\n]", name) != 1)
        continue;
    fclose(file);
}
