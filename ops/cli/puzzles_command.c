#include "ops/cli/puzzles_command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/puzzles/grade.h"
#include "engine/puzzles/maker.h"
#include "lobby/puzzles/codec.h"
#include "ops/cli/arguments.h"

static const char HELP[] =
    "Usage: barricade puzzles [--seed N] [--count N] [--grade N]\n"
    "\n"
    "Prints puzzles as JSON, one a line, with the game that leads to each and its answers.\n"
    "A server's own puzzles come from secret seeds.\n"
    "\n"
    "  --seed     the first seed to try (0)\n"
    "  --count    how many to print (10)\n"
    "  --grade    only those of one grade, from 1 to 5\n";

/* An option that is absent leaves `*out` alone. */
static bool read_number(const struct arguments *arguments, const char *name, int64_t least,
                        int64_t most, int64_t *out)
{
    const char *text = arguments_option(arguments, name);
    if (text == NULL) {
        return true;
    }
    char *end = NULL;
    *out = strtoll(text, &end, 10);
    if (end == text || *end != '\0' || *out < least || *out > most) {
        fprintf(stderr, "barricade puzzles: --%s is a number from %" PRId64 " to %" PRId64 "\n",
                name, least, most);
        return false;
    }
    return true;
}

static bool print_puzzle(const struct puzzle *puzzle, int64_t seed)
{
    json_t *json = puzzle_encode(puzzle);
    json_object_set_new(json, "idea", json_string(puzzle_idea_name(puzzle_key_idea(puzzle))));
    json_object_set_new(json, "seed", json_integer(seed));
    bool printed =
        json_dumpf(json, stdout, JSON_COMPACT) == 0 && putchar('\n') != EOF && fflush(stdout) == 0;
    json_decref(json);
    return printed;
}

static int print_puzzles(int64_t seed, int64_t count, int64_t grade)
{
    struct puzzle_solver *solver = puzzle_solver_new(NULL);
    int status = EXIT_SUCCESS;
    for (; count > 0 && status == EXIT_SUCCESS; seed++) {
        struct puzzle puzzle;
        if (!puzzle_make(solver, (uint64_t)seed, &puzzle) ||
            (grade != 0 && puzzle.grade != grade)) {
            continue;
        }
        count--;
        if (!print_puzzle(&puzzle, seed)) {
            fprintf(stderr, "barricade puzzles: cannot write: %s\n", strerror(errno));
            status = EXIT_FAILURE;
        }
    }
    free(solver);
    return status;
}

int puzzles_command(int argc, char **argv)
{
    static const struct argument_spec SPEC = {NULL, {"seed", "count", "grade"}};
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            fputs(HELP, stdout);
            return EXIT_SUCCESS;
        }
    }
    struct arguments arguments;
    int64_t seed = 0;
    int64_t count = 10;
    int64_t grade = 0;
    if (!arguments_take(&arguments, &SPEC, argv + 1) ||
        !read_number(&arguments, "seed", 0, UINT32_MAX, &seed) ||
        !read_number(&arguments, "count", 1, UINT32_MAX, &count) ||
        !read_number(&arguments, "grade", 1, PUZZLE_GRADES, &grade)) {
        return EXIT_USAGE;
    }
    if (argv[1] != NULL) {
        fprintf(stderr, "barricade puzzles: unexpected '%s'. See --help.\n", argv[1]);
        return EXIT_USAGE;
    }
    return print_puzzles(seed, count, grade);
}
