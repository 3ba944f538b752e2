// What a fuzz target defines. It reports a fault by crashing: assert is always on.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct fuzz_seed {
    const char *data;
    size_t bytes;
};

#define FUZZ_SEED(literal)             \
    {                                  \
        (literal), sizeof(literal) - 1 \
    }

// Inputs to start from, ending with a zeroed one.
extern const struct fuzz_seed fuzz_seeds[];

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t bytes);
