#include <fluence/fluence.h>

bool fluence_cancel_when_set(void *flag) {
    return __atomic_load_n((int *)flag, __ATOMIC_RELAXED) != 0;
}
