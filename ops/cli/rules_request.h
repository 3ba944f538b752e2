/* The arguments of `barricade rules`. */
#pragma once

#include <stdbool.h>

#include "engine/variant.h"

enum rules_question {
    RULES_UNASKED,
    RULES_LEGAL,
    RULES_PERFT,
    RULES_RESULT,
    RULES_BEST,
};

struct rules_request {
    enum rules_question question;
    enum mode mode;
    enum format format;
    int depth; /* perft */
    int ms;    /* best */
    int level; /* best */
};

/* On failure it has said why on standard error. */
bool rules_request_parse(int argc, char **argv, struct rules_request *request);

void rules_request_print_help(void);
