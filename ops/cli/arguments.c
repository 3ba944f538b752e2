#include "ops/cli/arguments.h"

#include <stdio.h>
#include <string.h>

static int find_option(const struct argument_spec *spec, const char *name, size_t length)
{
    for (int i = 0; i < ARGUMENT_OPTIONS_MAX && spec->options[i] != NULL; i++) {
        if (strlen(spec->options[i]) == length && strncmp(spec->options[i], name, length) == 0) {
            return i;
        }
    }
    return -1;
}

static bool is_flag(const char *word)
{
    return strncmp(word, "--", 2) == 0;
}

bool arguments_take(struct arguments *arguments, const struct argument_spec *spec, char **words)
{
    *arguments = (struct arguments){.spec = spec};
    char **kept = words;
    while (*words != NULL) {
        char *word = *words++;
        size_t length = strcspn(word, "=");
        bool value_follows =
            is_flag(word) && word[length] == '\0' && *words != NULL && !is_flag(*words);
        int option = is_flag(word) ? find_option(spec, word + 2, length - 2) : -1;

        if (option >= 0) {
            arguments->values[option] =
                value_follows ? *words++ : word + length + (word[length] == '=');
        } else if (!is_flag(word) && spec->operand != NULL && arguments->operand == NULL) {
            arguments->operand = word;
        } else {
            *kept++ = word;
            if (value_follows) {
                *kept++ = *words++;
            }
        }
    }
    *kept = NULL;
    if (spec->operand != NULL && arguments->operand == NULL) {
        (void)fprintf(stderr, "barricade: this command needs a %s; see --help\n", spec->operand);
        return false;
    }
    return true;
}

const char *arguments_option(const struct arguments *arguments, const char *name)
{
    int option = find_option(arguments->spec, name, strlen(name));
    return option >= 0 ? arguments->values[option] : NULL;
}
