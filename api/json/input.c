#include "api/json/input.h"

#include <inttypes.h>
#include <time.h>

#include "api/json/rfc3339.h"
#include "ledger/money/amount.h"
#include "lobby/accounts/user_text.h"

/* Before parsing, since the parser recurses. Brackets within strings do not count. */
static bool nests_too_deep(const char *text, size_t bytes)
{
    int depth = 0;
    bool quoted = false;
    for (size_t i = 0; i < bytes && depth <= INPUT_DEPTH_MAX; i++) {
        if (text[i] == '"') {
            quoted = !quoted;
        } else if (quoted) {
            i += text[i] == '\\';
        } else {
            depth += (text[i] == '{' || text[i] == '[') - (text[i] == '}' || text[i] == ']');
        }
    }
    return depth > INPUT_DEPTH_MAX;
}

/* In our own words: the parser's quote the input, which may hold a token. */
static void explain(const json_error_t *error, struct problem *problem)
{
    enum problem_kind kind = PROBLEM_BAD_JSON;
    const char *what = "This is not valid JSON";
    switch (json_error_code(error)) {
    case json_error_numeric_overflow:
        kind = PROBLEM_BAD_AMOUNT;
        what = "A number is too large";
        break;
    case json_error_duplicate_key:
        what = "A field is given twice";
        break;
    case json_error_invalid_utf8:
        what = "This is not valid UTF-8";
        break;
    case json_error_null_character:
    case json_error_null_byte_in_key:
        what = "Text cannot hold a NUL";
        break;
    case json_error_premature_end_of_input:
        what = "The JSON ends too soon";
        break;
    default:
        break;
    }
    problem_set(problem, kind, "%s, at line %d, column %d.", what, error->line, error->column);
}

json_t *input_object(const char *text, size_t bytes, struct problem *problem)
{
    if (nests_too_deep(text, bytes)) {
        problem_set(problem, PROBLEM_BAD_JSON, "JSON may nest %d deep at most.", INPUT_DEPTH_MAX);
        return NULL;
    }
    json_error_t error;
    json_t *json = json_loadb(text, bytes, JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &error);
    if (json == NULL) {
        explain(&error, problem);
    } else if (!json_is_object(json)) {
        *problem = problem_of(PROBLEM_BAD_JSON);
        json_decref(json);
        json = NULL;
    }
    return json;
}

const json_t *input_field(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_null(value) ? NULL : value;
}

bool input_text(const json_t *object, const char *key, enum need need, const char **out,
                struct problem *problem)
{
    const json_t *value = input_field(object, key);
    if (json_is_string(value)) {
        *out = json_string_value(value);
        return true;
    }
    return (value == NULL && need == OPTIONAL) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be a string.", key);
}

bool input_integer(const json_t *object, const char *key, enum need need, int64_t *out,
                   struct problem *problem)
{
    const json_t *value = input_field(object, key);
    if (json_is_integer(value)) {
        *out = json_integer_value(value);
        return true;
    }
    return (value == NULL && need == OPTIONAL) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be a whole number.", key);
}

bool input_flag(const json_t *object, const char *key, enum need need, bool *out,
                struct problem *problem)
{
    const json_t *value = input_field(object, key);
    if (json_is_boolean(value)) {
        *out = json_is_true(value);
        return true;
    }
    return (value == NULL && need == OPTIONAL) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be true or false.", key);
}

bool input_within(const json_t *object, const char *key, int64_t least, int64_t most, int64_t *out,
                  struct problem *problem)
{
    return (input_integer(object, key, REQUIRED, out, problem) && *out >= least && *out <= most) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "%s must be a whole number from %" PRId64 " to %" PRId64 ".", key, least,
                       most);
}

static bool refuse_amount(const char *key, const char *fault, struct problem *problem)
{
    return problem_set(problem, PROBLEM_BAD_AMOUNT,
                       "%s %s. Send a whole number of minor units from 0 to %" PRId64
                       ": 500 means 5.00.",
                       key, fault, AMOUNT_MAX);
}

bool input_amount(const json_t *object, const char *key, int64_t *out, struct problem *problem)
{
    const json_t *value = input_field(object, key);
    if (value == NULL) {
        return refuse_amount(key, "is missing", problem);
    }
    if (json_is_real(value)) {
        return refuse_amount(key, "has a fraction or an exponent", problem);
    }
    if (!json_is_integer(value)) {
        return refuse_amount(key, json_is_string(value) ? "is a string" : "is not a number",
                             problem);
    }
    *out = json_integer_value(value);
    return amount_valid(*out) ||
           refuse_amount(key, *out < 0 ? "is negative" : "is too large", problem);
}

bool input_payment(const json_t *object, const char *key, int64_t *out, struct problem *problem)
{
    return input_amount(object, key, out, problem) &&
           (*out > 0 || problem_set(problem, PROBLEM_BAD_AMOUNT, "%s must be more than 0.", key));
}

bool input_reference(const json_t *object, const char *key, enum need need, const char **out,
                     struct problem *problem)
{
    if (!input_text(object, key, need, out, problem)) {
        return false;
    }
    const char *text = json_string_value(input_field(object, key));
    size_t length = 0;
    while (text != NULL && (unsigned char)text[length] >= ' ' && text[length] != '\x7f') {
        length++;
    }
    return text == NULL || (text[length] == '\0' && length > 0 && length <= INPUT_REFERENCE_MAX) ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be one line of 1 to %d bytes.", key,
                       INPUT_REFERENCE_MAX);
}

bool input_id(const json_t *object, const char *key, enum id_kind kind, enum need need,
              int64_t *out, struct problem *problem)
{
    const char *text = NULL;
    if (!input_text(object, key, need, &text, problem)) {
        return false;
    }
    if (text != NULL) {
        *out = id_parse(kind, text);
    }
    return text == NULL || *out != 0 ||
           problem_set(problem, PROBLEM_BAD_FIELD, "%s must be an id such as %c_1.", key,
                       (char)kind);
}

bool input_amount_text(const char *text, const char *key, int64_t *out, struct problem *problem)
{
    return (text != NULL && amount_parse(text, out)) ||
           refuse_amount(key, text == NULL ? "is missing or unreadable" : "is not valid", problem);
}

bool input_verification(const json_t *object, struct verification *verification,
                        struct problem *problem)
{
    const char *region = NULL;
    int64_t born_ms = 0;
    if (!input_text(object, "birth_date", REQUIRED, &verification->birth_date, problem) ||
        !input_text(object, "region", REQUIRED, &region, problem)) {
        return false;
    }
    if (!rfc3339_parse_date(verification->birth_date, &born_ms) || born_ms / 1000 > time(NULL)) {
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "birth_date must be a day in the past, as YYYY-MM-DD.");
    }
    return region_parse(region, verification->region) ||
           problem_set(problem, PROBLEM_BAD_FIELD,
                       "region must be an ISO 3166 code, such as GB or US-NJ.");
}

bool input_user_text(const json_t *body, const char *key, enum need need, size_t characters_max,
                     const char **out, struct problem *problem)
{
    if (!input_text(body, key, need, out, problem)) {
        return false;
    }
    switch (*out != NULL ? user_text_check(*out, characters_max) : USER_TEXT_OK) {
    case USER_TEXT_BLANK:
        *out = NULL;
        return need == OPTIONAL || problem_set(problem, PROBLEM_BAD_FIELD, "%s is blank.", key);
    case USER_TEXT_TOO_LONG:
        return problem_set(problem, PROBLEM_BAD_FIELD, "%s may have %zu characters at most.", key,
                           characters_max);
    case USER_TEXT_CONTROL:
        return problem_set(problem, PROBLEM_BAD_FIELD,
                           "%s must be one line, without control characters or any that override "
                           "the direction of text.",
                           key);
    default:
        return true;
    }
}

bool input_complaint(const json_t *body, int64_t *accused_id, const char **note,
                     struct problem *problem)
{
    return input_id(body, "player_id", ID_PLAYER, REQUIRED, accused_id, problem) &&
           input_user_text(body, "note", OPTIONAL, INPUT_NOTE_CHARACTERS_MAX, note, problem);
}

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
