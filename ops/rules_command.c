#include "ops/rules_command.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/game.h"
#include "engine/notation.h"
#include "engine/perft.h"

enum {
    EXIT_USAGE = 2,
    LINE_FIRST_CAPACITY = 256
};

struct request {
    void (*answer)(const struct request *request, const struct game *game);
    bool needs_depth;
    int depth;
    enum mode mode;
    enum format format;
};

struct line {
    char *bytes;
    size_t length;
    size_t capacity;
    bool ended_by_cr;
};

static void answer_legal(const struct request *request, const struct game *game)
{
    (void)request;
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    for (int i = 0; i < count; i++) {
        char text[MOVE_TEXT_SIZE];
        move_format(moves[i], text);
        printf("%s%s", i == 0 ? "" : " ", text);
    }
}

static void answer_perft(const struct request *request, const struct game *game)
{
    printf("%" PRIu64, perft_count(&game->position, request->depth));
}

static void answer_result(const struct request *request, const struct game *game)
{
    if (game->result.end != GAME_GOAL) {
        fputs(game->result.end == GAME_PLAYING ? "playing" : "draw", stdout);
        return;
    }
    fputs("win", stdout);
    for (int seat = 0; seat < format_seats(request->format); seat++) {
        if ((game->result.winners >> seat & 1) != 0) {
            printf(" %d", seat);
        }
    }
}

static void print_help(void)
{
    printf("Usage: barricade rules legal|perft N|result [--mode MODE] [--format FORMAT]\n"
           "\n"
           "Reads one game a line from standard input, such as \"e2 e8 e3h\", and answers each.\n"
           "An empty line is the start. A line with a refused move gets \"illegal PLY CODE\".\n"
           "\n"
           "  legal      the legal moves, sorted\n"
           "  perft N    the number of move sequences of length N, for N from 0 to %d\n"
           "  result     \"win SEAT\", \"draw\" or \"playing\"\n"
           "\n"
           "The first of each is the default.\n"
           "  --mode    ",
           PERFT_DEPTH_MAX);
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

/* Reads the flag at `argv[*index]`, and moves on to its value if that stands apart. */
static bool parse_flag(int argc, char **argv, int *index, struct request *request)
{
    const char *flag = argv[*index];
    if (!is_flag(flag, "--mode") && !is_flag(flag, "--format")) {
        return misuse("unknown flag '%s'", flag);
    }
    const char *equals = strchr(flag, '=');
    if (equals == NULL && *index + 1 == argc) {
        return misuse("%s needs a value", flag);
    }
    const char *value = equals != NULL ? equals + 1 : argv[++*index];
    if (is_flag(flag, "--mode")) {
        return mode_parse(value, &request->mode) || misuse("unknown mode '%s'", value);
    }
    return format_parse(value, &request->format) || misuse("unknown format '%s'", value);
}

static bool parse_question(const char *word, struct request *request)
{
    if (strcmp(word, "legal") == 0) {
        request->answer = answer_legal;
    } else if (strcmp(word, "perft") == 0) {
        request->answer = answer_perft;
        request->needs_depth = true;
    } else if (strcmp(word, "result") == 0) {
        request->answer = answer_result;
    } else {
        return misuse("unknown question '%s': ask legal, perft N or result", word);
    }
    return true;
}

static bool parse_word(const char *word, struct request *request)
{
    if (request->answer == NULL) {
        return parse_question(word, request);
    }
    if (!request->needs_depth) {
        return misuse("unexpected '%s': games are read from standard input", word);
    }
    char *end = NULL;
    long depth = strtol(word, &end, 10);
    if (end == word || *end != '\0' || depth < 0 || depth > PERFT_DEPTH_MAX) {
        return misuse("perft needs a depth from 0 to %d, not '%s'", PERFT_DEPTH_MAX, word);
    }
    request->depth = (int)depth;
    request->needs_depth = false;
    return true;
}

static bool parse_request(int argc, char **argv, struct request *request)
{
    for (int i = 1; i < argc; i++) {
        bool parsed = strncmp(argv[i], "--", 2) == 0 ? parse_flag(argc, argv, &i, request)
                                                     : parse_word(argv[i], request);
        if (!parsed) {
            return false;
        }
    }
    if (request->answer == NULL) {
        misuse("ask a question: legal, perft N or result");
        return false;
    }
    if (!variant_exists(request->mode, request->format)) {
        return misuse("%s is not played in %s", mode_name(request->mode), format_name(request->format));
    }
    return !request->needs_depth || misuse("perft needs a depth, as in 'perft 3'");
}

static void line_append(struct line *line, char byte)
{
    if (line->length == line->capacity) {
        line->capacity = line->capacity == 0 ? LINE_FIRST_CAPACITY : 2 * line->capacity;
        line->bytes = realloc(line->bytes, line->capacity);
        if (line->bytes == NULL) {
            abort();
        }
    }
    line->bytes[line->length++] = byte;
}

/* A CR ends a line at once, since waiting to see whether an LF follows would hold up the answer. */
static bool line_read(struct line *line)
{
    int byte = getchar();
    if (byte == '\n' && line->ended_by_cr) {
        byte = getchar();
    }
    line->length = 0;
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getchar()) {
        line_append(line, (char)byte);
    }
    line->ended_by_cr = byte == '\r';
    return byte != EOF || (line->length > 0 && !ferror(stdin));
}

static bool line_is_utf16(const struct line *line)
{
    return line->length >= 2 &&
           (memcmp(line->bytes, "\xff\xfe", 2) == 0 || memcmp(line->bytes, "\xfe\xff", 2) == 0);
}

static void answer_line(const struct request *request, const struct line *line)
{
    struct game game;
    game_init(&game, request->mode, request->format);
    enum move_refusal refusal = notation_play(&game, line->bytes, line->length);
    if (refusal == MOVE_LEGAL) {
        request->answer(request, &game);
    } else {
        printf("illegal %d %s", game.ply, move_refusal_code(refusal));
    }
    putchar('\n');
    game_free(&game);
}

static int fail(const char *what, const char *why)
{
    fprintf(stderr, "barricade rules: cannot %s: %s\n", what, why);
    return EXIT_FAILURE;
}

static int answer_lines(const struct request *request, struct line *line)
{
    for (bool first = true; line_read(line); first = false) {
        if (first && line_is_utf16(line)) {
            return fail("read the games", "they are in UTF-16; save them as UTF-8");
        }
        answer_line(request, line);
        if (fflush(stdout) != 0) {
            return fail("write an answer", strerror(errno));
        }
    }
    return ferror(stdin) ? fail("read the games", strerror(errno)) : EXIT_SUCCESS;
}

int rules_command(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0) {
            print_help();
            return EXIT_SUCCESS;
        }
    }
    struct request request = {.mode = MODE_CLASSIC, .format = FORMAT_DUEL};
    if (!parse_request(argc, argv, &request)) {
        return EXIT_USAGE;
    }
    struct line line = {0};
    int status = answer_lines(&request, &line);
    free(line.bytes);
    return status;
}
