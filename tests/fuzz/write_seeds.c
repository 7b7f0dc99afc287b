#include "fuzz/seeds.h"

int main(void) {
    seeds_write();
    return 0;
}
