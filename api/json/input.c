#include "api/json/input.h"

#include <inttypes.h>
#include <time.h>

#include "api/json/rfc3339.h"
#include "ledger/money/amount.h"
#include "lobby/social/user_text.h"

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

bool input_remark(const json_t *body, const char *key, enum need need, size_t characters_max,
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
           input_remark(body, "note", OPTIONAL, INPUT_NOTE_CHARACTERS_MAX, note, problem);
}
