/* What each kind of setting accepts. */
#pragma once

#include "ops/config/settings.h"
#include "ops/config/settings_table.h"

struct settings_allowed {
    char text[160];
};

/* Stores `text` in the setting's field, if it is allowed. The field may tidy and borrow it. */
bool settings_value_parse(const struct setting *setting, char *text, struct settings *settings);

/* Completes "must be ...". */
struct settings_allowed settings_value_allowed(const struct setting *setting);

/* Whether an error may repeat these bytes: they are short, printable and cannot hold a login. */
bool settings_value_quotable(const char *text, size_t length);
