#include "ops/cli/rules_request.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/ai/ai.h"
#include "engine/perft.h"

enum {
    UNSET = -1,
    MS_DEFAULT = 1000,
    MS_MAX = 3600000,
};

void rules_request_print_help(void)
{
    printf("Usage: barricade rules legal|perft N|result|best [--mode MODE] [--format FORMAT]\n"
           "\n"
           "Reads one game a line from standard input, such as \"e2 e8 e3h\", and answers each.\n"
           "An empty line is the start. A line with a refused move gets \"illegal PLY CODE\".\n"
           "\n"
           "  legal      the legal moves, sorted\n"
           "  perft N    the number of move sequences of length N, for N from 0 to %d\n"
           "  result     \"win SEAT...\", \"draw\" or \"playing\"\n"
           "  best       the computer's move\n"
           "    --ms N     the longest that it thinks, from 1 to %d; %d by default\n"
           "    --level N  its strength, from %d to %d, which is the default\n"
           "\n"
           "The first of each is the default.\n"
           "  --mode    ",
           PERFT_DEPTH_MAX, MS_MAX, MS_DEFAULT, AI_LEVEL_MIN, AI_LEVEL_MAX);
    for (int mode = 0; mode < MODE_COUNT; mode++) {
        printf(" %s", mode_name((enum mode)mode));
    }
    printf("\n  --format  ");
    for (int format = 0; format < FORMAT_COUNT; format++) {
        printf(" %s", format_name((enum format)format));
    }
    printf("\n");
}

/* Always false, for a parser to return. */
__attribute__((format(printf, 1, 2))) static bool misuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("barricade rules: ", stderr);
    vfprintf(stderr, format, arguments);
    fputs("\nSee 'barricade rules --help'.\n", stderr);
    va_end(arguments);
    return false;
}

static bool is_flag(const char *argument, const char *name)
{
    size_t length = strcspn(argument, "=");
    return length == strlen(name) && strncmp(argument, name, length) == 0;
}

static bool parse_number(const char *what, const char *text, int min, int max, int *number)
{
    char *end = NULL;
    long value = strtol(text, &end, 10);
    if (end == text || *end != '\0' || value < min || value > max) {
        return misuse("%s from %d to %d, not '%s'", what, min, max, text);
    }
    *number = (int)value;
    return true;
}

/* Reads the flag at `argv[*index]`, and moves on to its value if that stands apart. */
static bool parse_flag(int argc, char **argv, int *index, struct rules_request *request)
{
    const char *flag = argv[*index];
    if (!is_flag(flag, "--mode") && !is_flag(flag, "--format") && !is_flag(flag, "--ms") &&
        !is_flag(flag, "--level")) {
        return misuse("unknown flag '%s'", flag);
    }
    const char *equals = strchr(flag, '=');
    if (equals == NULL && *index + 1 == argc) {
        return misuse("%s needs a value", flag);
    }
    const char *value = equals != NULL ? equals + 1 : argv[++*index];
    if (is_flag(flag, "--ms")) {
        return parse_number("--ms needs a number", value, 1, MS_MAX, &request->ms);
    }
    if (is_flag(flag, "--level")) {
        return parse_number("--level needs a number", value, AI_LEVEL_MIN, AI_LEVEL_MAX,
                            &request->level);
    }
    if (is_flag(flag, "--mode")) {
        return mode_parse(value, &request->mode) || misuse("unknown mode '%s'", value);
    }
    return format_parse(value, &request->format) || misuse("unknown format '%s'", value);
}

static bool parse_question(const char *word, struct rules_request *request)
{
    if (strcmp(word, "legal") == 0) {
        request->question = RULES_LEGAL;
    } else if (strcmp(word, "perft") == 0) {
        request->question = RULES_PERFT;
    } else if (strcmp(word, "result") == 0) {
        request->question = RULES_RESULT;
    } else if (strcmp(word, "best") == 0) {
        request->question = RULES_BEST;
    } else {
        return misuse("unknown question '%s': ask legal, perft N, result or best", word);
    }
    return true;
}

static bool needs_depth(const struct rules_request *request)
{
    return request->question == RULES_PERFT && request->depth == UNSET;
}

static bool parse_word(const char *word, struct rules_request *request)
{
    if (request->question == RULES_UNASKED) {
        return parse_question(word, request);
    }
    if (!needs_depth(request)) {
        return misuse("unexpected '%s': games are read from standard input", word);
    }
    return parse_number("perft needs a depth", word, 0, PERFT_DEPTH_MAX, &request->depth);
}

bool rules_request_parse(int argc, char **argv, struct rules_request *request)
{
    *request = (struct rules_request){.depth = UNSET, .ms = UNSET, .level = UNSET};
    for (int i = 1; i < argc; i++) {
        bool parsed = strncmp(argv[i], "--", 2) == 0 ? parse_flag(argc, argv, &i, request)
                                                     : parse_word(argv[i], request);
        if (!parsed) {
            return false;
        }
    }
    if (request->question == RULES_UNASKED) {
        misuse("ask a question: legal, perft N, result or best");
        return false;
    }
    if (!variant_exists(request->mode, request->format)) {
        return misuse("%s is not played in %s", mode_name(request->mode),
                      format_name(request->format));
    }
    if (request->question != RULES_BEST && (request->ms != UNSET || request->level != UNSET)) {
        return misuse("--ms and --level go with 'best'");
    }
    request->ms = request->ms == UNSET ? MS_DEFAULT : request->ms;
    request->level = request->level == UNSET ? AI_LEVEL_MAX : request->level;
    return !needs_depth(request) || misuse("perft needs a depth, as in 'perft 3'");
}
