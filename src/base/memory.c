#include "base/memory.h"

#include <math.h>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <unistd.h>

double memory_of_machine(void) {
    struct sysinfo machine;
    return sysinfo(&machine) == 0 ? ((double)machine.totalram + (double)machine.totalswap) * machine.mem_unit
                                  : INFINITY;
}

bool memory_check(double needed, double memory, const char *path, Report *report) {
    return needed <= memory ||
           report_fail(report, "%s: it needs at least %.0f bytes of memory, and this machine has %.0f", path, needed,
                       memory);
}

void memory_drop_mapped(Bytes part) {
    size_t into_page = (uintptr_t)part.data % (size_t)sysconf(_SC_PAGESIZE);
    madvise((void *)(part.data - into_page), into_page + part.size, MADV_DONTNEED);
}
