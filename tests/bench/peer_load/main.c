/* `barricade load`, for the servers of tests/bench/peers. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "ops/config/arguments.h"
#include "ops/loadgen/load.h"
#include "tests/bench/peer_load/protocols.h"

int main(int argc, char **argv)
{
    static const struct argument_spec spec = {"SERVER", {LOAD_OPTIONS, "url"}};
    struct arguments arguments;
    struct load_plan plan;
    if (argc < 1 || !arguments_take(&arguments, &spec, (const char **)argv + 1) ||
        !load_options_read(&plan, &arguments)) {
        return EXIT_USAGE;
    }
    plan.url = arguments_option(&arguments, "url");
    plan.protocol = strcmp(arguments.operand, "colyseus") == 0 ? &COLYSEUS_PROTOCOL
                    : strcmp(arguments.operand, "relay") == 0  ? &RELAY_PROTOCOL
                                                               : NULL;
    if (argv[1] != NULL || plan.protocol == NULL || plan.url == NULL ||
        strncmp(plan.url, "http", strlen("http")) != 0) {
        (void)fprintf(stderr, "Usage: peer_load colyseus|relay --url URL [OPTIONS of load]\n");
        return EXIT_USAGE;
    }
    return load_run(&plan) ? EXIT_SUCCESS : EXIT_FAILURE;
}
