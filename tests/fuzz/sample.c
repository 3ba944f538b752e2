// Drives a fuzz target without libFuzzer: its seeds, then the same mutations of them on every run.
// Given a folder, it writes the seeds there instead, as a first corpus.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/fuzz/fuzz.h"

enum {
    ROUNDS = 30000,
    INPUT_BYTES = 2048,
    MUTATIONS = 4,
    SPAN_BYTES = 48
};

struct input {
    uint8_t data[INPUT_BYTES];
    size_t bytes;
};

static size_t random_below(unsigned short state[3], size_t bound)
{
    return (size_t)nrand48(state) % bound;
}

static void insert(struct input *input, size_t at, const char *data, size_t bytes)
{
    size_t room = INPUT_BYTES - input->bytes;
    bytes = bytes < room ? bytes : room;
    memmove(input->data + at + bytes, input->data + at, input->bytes - at);
    memcpy(input->data + at, data, bytes);
    input->bytes += bytes;
}

static void mutate(struct input *input, const struct fuzz_seed *donor, unsigned short state[3])
{
    size_t at = random_below(state, input->bytes + 1);
    size_t span = 1 + random_below(state, SPAN_BYTES);
    size_t kind = random_below(state, 5);
    if (kind == 0 || at == input->bytes) {
        size_t from = random_below(state, donor->bytes + 1);
        insert(input, at, donor->data + from,
               span < donor->bytes - from ? span : donor->bytes - from);
    } else if (kind == 1) {
        span = span < input->bytes - at ? span : input->bytes - at;
        memmove(input->data + at, input->data + at + span, input->bytes - at - span);
        input->bytes -= span;
    } else if (kind == 2) {
        static const char telling[] = "\r\n\t \0:,\"\\-09\x7f\x80\xff";
        insert(input, at, &telling[random_below(state, sizeof telling - 1)], 1);
    } else if (kind == 3) {
        input->data[at] ^= (uint8_t)(1U << random_below(state, 8));
    } else {
        input->data[at] = (uint8_t)random_below(state, UINT8_MAX + 1);
    }
}

// In a block of its own size, so that a sanitizer sees a read past the end.
static void try_input(const void *data, size_t bytes)
{
    uint8_t *copy = malloc(bytes > 0 ? bytes : 1);
    if (copy == NULL) {
        abort();
    }
    memcpy(copy, data, bytes);
    LLVMFuzzerTestOneInput(copy, bytes);
    free(copy);
}

static int write_seeds(const char *folder)
{
    for (size_t i = 0; fuzz_seeds[i].data != NULL; i++) {
        char path[FILENAME_MAX];
        snprintf(path, sizeof path, "%s/seed-%zu", folder, i);
        FILE *file = fopen(path, "wb");
        if (file == NULL) {
            perror(path);
            return EXIT_FAILURE;
        }
        size_t written = fwrite(fuzz_seeds[i].data, 1, fuzz_seeds[i].bytes, file);
        if (fclose(file) != 0 || written != fuzz_seeds[i].bytes) {
            perror(path);
            return EXIT_FAILURE;
        }
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    if (argc > 1) {
        return write_seeds(argv[1]);
    }
    size_t seeds = 0;
    for (; fuzz_seeds[seeds].data != NULL; seeds++) {
        try_input(fuzz_seeds[seeds].data, fuzz_seeds[seeds].bytes);
    }
    if (seeds == 0) {
        fputs("a fuzz target needs a seed\n", stderr);
        return EXIT_FAILURE;
    }
    unsigned short state[3] = {1, 2, 3};
    for (size_t round = 0; round < ROUNDS; round++) {
        struct input input = {.bytes = 0};
        insert(&input, 0, fuzz_seeds[round % seeds].data, fuzz_seeds[round % seeds].bytes);
        for (size_t left = 1 + random_below(state, MUTATIONS); left > 0; left--) {
            mutate(&input, &fuzz_seeds[random_below(state, seeds)], state);
        }
        try_input(input.data, input.bytes);
    }
    return EXIT_SUCCESS;
}
