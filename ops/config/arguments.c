#include "ops/config/arguments.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/text.h"

static bool is_flag(const char *word)
{
    return strncmp(word, "--", 2) == 0;
}

bool argument_next(const char *const **words, struct argument *argument)
{
    if (**words == NULL) {
        return false;
    }
    const char *word = *(*words)++;
    *argument = (struct argument){word, is_flag(word), strcspn(word, "="), NULL};
    if (argument->is_flag && word[argument->length] == '=') {
        argument->value = word + argument->length + 1;
    } else if (argument->is_flag && **words != NULL && !is_flag(**words)) {
        argument->value = *(*words)++;
    }
    return true;
}

bool argument_is(const struct argument *argument, const char *name)
{
    return argument->is_flag && strlen(name) == argument->length - 2 &&
           text_starts_with(argument->word + 2, name);
}

static bool take(struct arguments *arguments, const struct argument *argument)
{
    const struct argument_spec *spec = arguments->spec;
    for (int i = 0; i < ARGUMENT_OPTIONS_MAX && spec->options[i] != NULL; i++) {
        if (argument_is(argument, spec->options[i])) {
            arguments->values[i] = argument->value != NULL ? argument->value : "";
            return true;
        }
    }
    if (argument->is_flag || spec->operand == NULL || arguments->operand != NULL) {
        return false;
    }
    arguments->operand = argument->word;
    return true;
}

bool arguments_take(struct arguments *arguments, const struct argument_spec *spec,
                    const char **words)
{
    *arguments = (struct arguments){.spec = spec};
    const char *const *next = words;
    struct argument argument;
    for (const char *const *first = next; argument_next(&next, &argument); first = next) {
        for (bool kept = !take(arguments, &argument); kept && first < next; first++) {
            *words++ = *first;
        }
    }
    *words = NULL;
    if (spec->operand != NULL && arguments->operand == NULL) {
        (void)fprintf(stderr, "barricade: this command needs a %s; see --help\n", spec->operand);
        return false;
    }
    return true;
}

const char *arguments_option(const struct arguments *arguments, const char *name)
{
    for (int i = 0; i < ARGUMENT_OPTIONS_MAX && arguments->spec->options[i] != NULL; i++) {
        if (strcmp(arguments->spec->options[i], name) == 0) {
            return arguments->values[i];
        }
    }
    return NULL;
}

bool arguments_contain(const char *const *words, const char *word)
{
    while (*words != NULL && strcmp(*words, word) != 0) {
        words++;
    }
    return *words != NULL;
}

bool arguments_ask_for_help(const char *const *words)
{
    return arguments_contain(words, "--help") || arguments_contain(words, "-h");
}

bool argument_number(const char *text, int64_t min, int64_t max, int64_t *number)
{
    char *end = NULL;
    *number = strtoll(text, &end, 10);
    return end != text && *end == '\0' && *number >= min && *number <= max;
}

bool argument_digits(const char *text, int64_t min, int64_t max, int64_t *number)
{
    return isdigit((unsigned char)text[0]) && argument_number(text, min, max, number);
}
