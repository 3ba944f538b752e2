#include "api/json/terms_input.h"

#include "api/json/input.h"

bool input_variant(const json_t *body, enum mode *mode, enum format *format,
                   struct problem *problem)
{
    const char *its_mode = mode_name(MODE_CLASSIC);
    const char *its_format = format_name(FORMAT_DUEL);
    return input_text(body, "mode", OPTIONAL, &its_mode, problem) &&
           input_text(body, "format", OPTIONAL, &its_format, problem) &&
           (mode_parse(its_mode, mode) ||
            problem_set(problem, PROBLEM_BAD_FIELD,
                        "mode must be classic, center, flag, fog, hammer or shifting.")) &&
           (format_parse(its_format, format) ||
            problem_set(problem, PROBLEM_BAD_FIELD, "format must be duel, teams or four.")) &&
           (variant_exists(*mode, *format) ||
            problem_set(problem, PROBLEM_BAD_FIELD,
                        "Teams play only the modes classic and center."));
}

bool input_clock(const json_t *body, enum clock_kind *clock, struct problem *problem)
{
    const char *name = clock_kind_name(CLOCK_KIND_TURN);
    return input_text(body, "clock", OPTIONAL, &name, problem) &&
           (clock_kind_parse(name, clock) ||
            problem_set(problem, PROBLEM_BAD_FIELD, "clock must be turn, 3m, 5m or 10m."));
}

bool input_terms(const json_t *body, struct terms *terms, struct problem *problem)
{
    return input_amount(body, "stake", &terms->stake, problem) &&
           input_variant(body, &terms->mode, &terms->format, problem) &&
           input_clock(body, &terms->clock, problem);
}

static bool read_computers(const json_t *body, int seats, struct company *company,
                           struct problem *problem)
{
    const json_t *levels = json_object_get(body, "computers");
    bool fits = levels == NULL || json_is_null(levels) ||
                (json_is_array(levels) && json_array_size(levels) < (size_t)seats);
    for (size_t i = 0; fits && i < json_array_size(levels); i++) {
        json_int_t level = json_integer_value(json_array_get(levels, i));
        fits = level >= 1 && level <= COMPUTER_LEVELS;
        company->levels[company->computers++] = (int)level;
    }
    return fits ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "computers must list a level from 1 to %d for each of up to %d seats.",
                       COMPUTER_LEVELS, seats - 1);
}

static bool read_seat(const json_t *body, int seats, struct company *company,
                      struct problem *problem)
{
    const json_t *given = json_object_get(body, "seat");
    int64_t seat = 0;
    company->chooses_seat = given != NULL && !json_is_null(given);
    if (!company->chooses_seat) {
        return true;
    }
    if (!input_within(body, "seat", 0, seats - 1, &seat, problem)) {
        return false;
    }
    company->seat = (int)seat;
    return company->computers == seats - 1 ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "You choose a seat only if the computer has all the others.");
}

bool input_company(const json_t *body, const struct terms *terms, struct company *company,
                   struct problem *problem)
{
    *company = (struct company){0};
    if (!input_flag(body, "one_device", OPTIONAL, &company->one_device, problem) ||
        !read_computers(body, terms_seats(terms), company, problem) ||
        !read_seat(body, terms_seats(terms), company, problem)) {
        return false;
    }
    if (company->one_device && company->computers > 0) {
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "On one device you hold every seat, so none is left for the computer.");
    }
    return terms->stake == 0 || (!company->one_device && company->computers == 0) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "stake must be 0 against the computer, and on one device.");
}
