/* `barricade serve`: runs a node until SIGINT or SIGTERM, then hands its matches over. */
#pragma once

#include "lobby/accounts/staff.h"
#include "lobby/accounts/tokens.h"
#include "ops/config/settings.h"
#include "ops/log/log.h"

/* A member whom the banner offers to sign in. A list ends with a NULL name. */
struct staff_link {
    const char *name;
    enum role role;
    char token[TOKEN_SIZE];
};

/* Returns the exit code. */
int serve_run(const struct settings *settings, struct log *log);
