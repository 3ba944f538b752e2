/* The simulator's command line: see docs/contributing.md. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ledger/money/amount.h"
#include "tests/sim/world/run.h"

static const char USAGE[] = "usage: simulate [--first SEED] [--last SEED] [--matches COUNT]\n"
                            "       simulate --trace SEED [--match ID]\n";

struct arguments {
    int64_t first;
    int64_t last;
    int64_t matches;
    int64_t trace;
    int64_t match;
};

static bool parse(int argc, char **argv, struct arguments *arguments)
{
    const struct {
        const char *name;
        int64_t *value;
    } flags[] = {
        {"--first", &arguments->first},     {"--last", &arguments->last},
        {"--matches", &arguments->matches}, {"--trace", &arguments->trace},
        {"--match", &arguments->match},
    };
    for (int i = 1; i < argc; i += 2) {
        int64_t *value = NULL;
        for (size_t flag = 0; flag < sizeof flags / sizeof flags[0]; flag++) {
            value = strcmp(argv[i], flags[flag].name) == 0 ? flags[flag].value : value;
        }
        if (value == NULL || i + 1 == argc || !amount_parse(argv[i + 1], value)) {
            return false;
        }
    }
    return arguments->last < 0 || arguments->first <= arguments->last;
}

int main(int argc, char **argv)
{
    struct arguments arguments = {1, -1, -1, -1, TRACE_EVERY_MATCH};
    if (!parse(argc, argv, &arguments)) {
        fputs(USAGE, stderr);
        return 2;
    }
    struct totals totals = {0};
    if (arguments.trace >= 0) {
        /* By the line, so that a failed assertion loses none of it. */
        setvbuf(stdout, NULL, _IOLBF, 0);
        struct trace trace = {stdout, arguments.match};
        return run_seed((uint64_t)arguments.trace, trace, &totals).check != NULL;
    }
    if (arguments.matches < 0) {
        arguments.matches = arguments.last < 0 ? 10000 : INT64_MAX;
    }
    int64_t last = arguments.last < 0 ? INT64_MAX : arguments.last;
    if (!run_seeds((uint64_t)arguments.first, (uint64_t)last, arguments.matches, &totals, stdout)) {
        return 1;
    }
    totals_print(&totals, stdout);
    return 0;
}
