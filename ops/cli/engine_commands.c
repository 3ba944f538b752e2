/* `barricade rules` and `puzzles`, which need no server or database. */
#include "ops/cli/commands.h"

#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <uv.h>

#include "api/json/analysis.h"
#include "api/net/buffer.h"
#include "engine/ai/ai.h"
#include "engine/game.h"
#include "engine/notation.h"
#include "engine/puzzles/maker.h"
#include "engine/variant.h"
#include "lobby/puzzles/stock.h"
#include "ops/config/arguments.h"

/* The arguments of `barricade rules`. */

enum rules_question {
    RULES_UNASKED,
    RULES_LEGAL,
    RULES_PERFT,
    RULES_RESULT,
    RULES_BEST,
    RULES_REVIEW,
};

struct rules_request {
    enum rules_question question;
    enum mode mode;
    enum format format;
    int depth; /* perft */
    int ms;    /* best and review */
    int level; /* best */
};

enum {
    UNSET = -1,
    MS_DEFAULT = 1000,
    MS_MAX = 3600000,
};

static void rules_request_print_help(void)
{
    printf(
        "Usage: barricade rules legal|perft N|result|best|review [--mode MODE] [--format FORMAT]\n"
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
        "  review     for a duel, a JSON array with each move, the best move, the mover's\n"
        "             chance of winning before it, and the loss: how much of that it gave up\n"
        "    --ms N     about how long for each move, counted in nodes; %d by default\n"
        "\n"
        "The first of each is the default.\n"
        "  --mode    ",
        PERFT_DEPTH_MAX, MS_MAX, MS_DEFAULT, AI_LEVEL_MIN, AI_LEVEL_MAX, REVIEW_MS);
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

static bool parse_number(const char *what, const char *text, int min, int max, int *number)
{
    int64_t value = 0;
    if (!argument_number(text, min, max, &value)) {
        return misuse("%s from %d to %d, not '%s'", what, min, max, text);
    }
    *number = (int)value;
    return true;
}

static bool parse_flag(const struct argument *flag, struct rules_request *request)
{
    if (!argument_is(flag, "mode") && !argument_is(flag, "format") && !argument_is(flag, "ms") &&
        !argument_is(flag, "level")) {
        return misuse("unknown flag '%s'", flag->word);
    }
    const char *value = flag->value;
    if (value == NULL) {
        return misuse("%s needs a value", flag->word);
    }
    if (argument_is(flag, "ms")) {
        return parse_number("--ms needs a number", value, 1, MS_MAX, &request->ms);
    }
    if (argument_is(flag, "level")) {
        return parse_number("--level needs a number", value, AI_LEVEL_MIN, AI_LEVEL_MAX,
                            &request->level);
    }
    if (argument_is(flag, "mode")) {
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
    } else if (strcmp(word, "review") == 0) {
        request->question = RULES_REVIEW;
    } else {
        return misuse("unknown question '%s': ask legal, perft N, result, best or review", word);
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

/* On failure it has said why on standard error. */
static bool rules_request_parse(const char *const *words, struct rules_request *request)
{
    *request = (struct rules_request){.depth = UNSET, .ms = UNSET, .level = UNSET};
    for (struct argument next; argument_next(&words, &next);) {
        bool parsed = next.is_flag ? parse_flag(&next, request) : parse_word(next.word, request);
        if (!parsed) {
            return false;
        }
    }
    if (request->question == RULES_UNASKED) {
        misuse("ask a question: legal, perft N, result, best or review");
        return false;
    }
    if (!variant_exists(request->mode, request->format)) {
        return misuse("%s is not played in %s", mode_name(request->mode),
                      format_name(request->format));
    }
    bool reviews = request->question == RULES_REVIEW;
    if (request->question != RULES_BEST &&
        (request->level != UNSET || (request->ms != UNSET && !reviews))) {
        return misuse("--level goes with 'best', and --ms with 'best' or 'review'");
    }
    if (reviews && request->format != FORMAT_DUEL) {
        return misuse("only a duel can be reviewed");
    }
    request->ms = request->ms != UNSET ? request->ms : reviews ? REVIEW_MS : MS_DEFAULT;
    request->level = request->level == UNSET ? AI_LEVEL_MAX : request->level;
    return !needs_depth(request) || misuse("perft needs a depth, as in 'perft 3'");
}

enum {
    NS_PER_MS = 1000000
};

struct input_line {
    struct buffer text;
    bool ended_by_cr;
};

static void answer_legal(const struct game *game)
{
    struct move moves[MOVES_MAX];
    int count = game_legal_moves(game, moves);
    for (int i = 0; i < count; i++) {
        char text[MOVE_TEXT_SIZE];
        move_format(moves[i], text);
        printf("%s%s", i == 0 ? "" : " ", text);
    }
}

static void answer_result(const struct rules_request *request, const struct game *game)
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

static bool is_past(void *deadline_ns)
{
    return uv_hrtime() >= *(const uint64_t *)deadline_ns;
}

static void answer_best(const struct rules_request *request, struct ai *ai, const struct game *game,
                        uint64_t asked_ns)
{
    if (game_turn(game) == SEAT_NONE) {
        return;
    }
    uint64_t deadline_ns = asked_ns + (uint64_t)request->ms * NS_PER_MS;
    struct ai_task task = {.game = game,
                           .level = request->level,
                           .seed = asked_ns,
                           .out_of_time = is_past,
                           .context = &deadline_ns};
    char text[MOVE_TEXT_SIZE];
    move_format(ai_choose(ai, &task), text);
    fputs(text, stdout);
}

static void answer_review(const struct rules_request *request, struct ai *ai,
                          const struct buffer *text)
{
    struct played_duel duel;
    struct reviewed_move review[GAME_PLIES_MAX];
    played_duel_read(&duel, request->mode, text->data, text->bytes);
    review_duel(ai, &duel, (int64_t)request->ms * REVIEW_NODES_PER_MS, NULL, review);
    char *json = review_text(&duel, review);
    fputs(json, stdout);
    free(json);
}

/* A CR ends a line at once, since waiting to see whether an LF follows would hold up the answer. */
static bool line_read(struct input_line *line)
{
    int byte = getchar();
    if (byte == '\n' && line->ended_by_cr) {
        byte = getchar();
    }
    buffer_release(&line->text);
    for (; byte != EOF && byte != '\n' && byte != '\r'; byte = getchar()) {
        *buffer_extend(&line->text, 1) = (char)byte;
    }
    line->ended_by_cr = byte == '\r';
    return byte != EOF || (line->text.bytes > 0 && !ferror(stdin));
}

static bool line_is_utf16(const struct input_line *line)
{
    return line->text.bytes >= 2 && (memcmp(line->text.data, "\xff\xfe", 2) == 0 ||
                                     memcmp(line->text.data, "\xfe\xff", 2) == 0);
}

static void answer_line(const struct rules_request *request, struct ai *ai,
                        const struct input_line *line)
{
    uint64_t asked_ns = uv_hrtime();
    struct game game;
    game_init(&game, request->mode, request->format);
    enum move_refusal refusal = notation_play(&game, line->text.data, line->text.bytes);
    if (refusal != MOVE_LEGAL) {
        printf("illegal %d %s", game.ply, move_refusal_code(refusal));
    } else if (request->question == RULES_LEGAL) {
        answer_legal(&game);
    } else if (request->question == RULES_PERFT) {
        printf("%" PRIu64, perft_count(&game.position, request->depth));
    } else if (request->question == RULES_RESULT) {
        answer_result(request, &game);
    } else if (request->question == RULES_REVIEW) {
        answer_review(request, ai, &line->text);
    } else {
        answer_best(request, ai, &game, asked_ns);
    }
    putchar('\n');
    game_free(&game);
}

static int fail_to(const char *what, const char *why)
{
    fprintf(stderr, "barricade rules: cannot %s: %s\n", what, why);
    return EXIT_FAILURE;
}

static int answer_lines(const struct rules_request *request, struct ai *ai, struct input_line *line)
{
    for (bool first = true; line_read(line); first = false) {
        if (first && line_is_utf16(line)) {
            return fail_to("read the games", "they are in UTF-16; save them as UTF-8");
        }
        answer_line(request, ai, line);
        if (fflush(stdout) != 0) {
            return fail_to("write an answer", strerror(errno));
        }
    }
    return ferror(stdin) ? fail_to("read the games", strerror(errno)) : EXIT_SUCCESS;
}

int rules_run(const char **words)
{
    if (arguments_ask_for_help(words)) {
        rules_request_print_help();
        return EXIT_SUCCESS;
    }
    struct rules_request request;
    if (!rules_request_parse(words, &request)) {
        return EXIT_USAGE;
    }
    struct input_line line = {0};
    struct ai *ai = request.question >= RULES_BEST ? ai_new() : NULL;
    int status = answer_lines(&request, ai, &line);
    ai_free(ai);
    buffer_release(&line.text);
    return status;
}

static const char PUZZLES_HELP[] =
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
    if (text != NULL && !argument_number(text, least, most, out)) {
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

int puzzles_run(const char **words)
{
    static const struct argument_spec SPEC = {NULL, {"seed", "count", "grade"}};
    if (arguments_ask_for_help(words)) {
        fputs(PUZZLES_HELP, stdout);
        return EXIT_SUCCESS;
    }
    struct arguments arguments;
    int64_t seed = 0;
    int64_t count = 10;
    int64_t grade = 0;
    if (!arguments_take(&arguments, &SPEC, words) ||
        !read_number(&arguments, "seed", 0, UINT32_MAX, &seed) ||
        !read_number(&arguments, "count", 1, UINT32_MAX, &count) ||
        !read_number(&arguments, "grade", 1, PUZZLE_GRADES, &grade)) {
        return EXIT_USAGE;
    }
    if (words[0] != NULL) {
        fprintf(stderr, "barricade puzzles: unexpected '%s'. See --help.\n", words[0]);
        return EXIT_USAGE;
    }
    return print_puzzles(seed, count, grade);
}
