/* libFuzzer's entry points. FLUENCE_FUZZ_TARGET names the parser. */
#include "fuzz/promises.h"
#include "fuzz/targets.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t capacity, unsigned seed);
ByteMutator LLVMFuzzerMutate;

static const Target *target = TARGETS;

int LLVMFuzzerInitialize(const int *argc, char ***argv) {
    (void)argc, (void)argv;
    const char *name = getenv("FLUENCE_FUZZ_TARGET");
    while (name && target->name && strcmp(target->name, name) != 0)
        target++;
    PROMISE(name && target->name);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target_run(target, (Bytes){data, size}, NULL);
    return 0;
}

static size_t mutate(Mutation mutation) {
    target->mutate(&mutation);
    return mutation.size;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    return mutate((Mutation){data, size, capacity, {0}, {seed}, LLVMFuzzerMutate});
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *data, size_t size, const uint8_t *donor, size_t donor_size,
                                 uint8_t *out, size_t capacity, unsigned seed) {
    return size > capacity
               ? 0
               : mutate((Mutation){memcpy(out, data, size), size, capacity, {donor, donor_size}, {seed}, NULL});
}
