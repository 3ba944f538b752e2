#include "ops/cli/key_command.h"

#include <stdio.h>
#include <stdlib.h>

#include "ledger/seal/key.h"
#include "ops/cli/dev_command.h"

static int fail(int code, const char *message)
{
    (void)fprintf(stderr, "barricade: %s\n", message);
    return code;
}

static int print_public_keys(const char *signing_path, const char *public_path)
{
    struct keyring ring;
    struct pg_error error;
    bool loaded = keyring_load(&ring, signing_path, public_path, &error);
    for (int i = 0; loaded && i < ring.count; i++) {
        char *pem = key_public_pem(&ring.keys[i]);
        printf("Key %s\n%s", ring.keys[i].id, pem);
        free(pem);
    }
    keyring_free(&ring);
    if (!loaded) {
        return fail(EXIT_FAILURE, error.text);
    }
    return fflush(stdout) == 0 ? EXIT_SUCCESS : fail(EXIT_FAILURE, "cannot print the keys");
}

int key_generate_run(const struct settings *settings, const struct arguments *arguments)
{
    (void)settings;
    struct pg_error error;
    return key_generate(arguments->operand, &error) ? print_public_keys(arguments->operand, NULL)
                                                    : fail(EXIT_FAILURE, error.text);
}

int key_public_run(const struct settings *settings)
{
    if (settings->signing_key != NULL || settings->public_key != NULL) {
        return print_public_keys(settings->signing_key, settings->public_key);
    }
    char path[PATH_MAX];
    return dev_key_path(settings, path)
               ? print_public_keys(path, NULL)
               : fail(EXIT_USAGE, "give --signing-key, or the --dir of a `barricade dev`");
}
