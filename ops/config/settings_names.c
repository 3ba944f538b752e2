#include "ops/config/settings_names.h"

#include <assert.h>
#include <ctype.h>
#include <string.h>
#include <sys/param.h>

#define FILE_SUFFIX "-file"

enum {
    NAME_BYTES_MAX = 40,
    TYPOS_MAX = 3,
};

static bool is_same(char in_name, char typed)
{
    return in_name == (typed == '_' ? '-' : tolower((unsigned char)typed));
}

static bool is_spelt(const char *name, const char *text, size_t length)
{
    bool same = name != NULL && strlen(name) == length;
    for (size_t i = 0; same && i < length; i++) {
        same = is_same(name[i], text[i]);
    }
    return same;
}

struct settings_name settings_name_find(const char *text, size_t length, bool with_aliases)
{
    size_t stem = length - MIN(length, strlen(FILE_SUFFIX));
    bool has_suffix = is_spelt(FILE_SUFFIX, text + stem, length - stem);
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        if (is_spelt(setting->name, text, length) ||
            (with_aliases && is_spelt(setting->alias, text, length))) {
            return (struct settings_name){.setting = setting};
        }
        if (setting->secret && has_suffix && is_spelt(setting->name, text, stem)) {
            return (struct settings_name){.setting = setting, .names_file = true};
        }
    }
    return (struct settings_name){0};
}

/* Levenshtein's distance, keeping one row of its table. */
static size_t count_typos(const char *name, const char *text, size_t length)
{
    size_t width = strlen(name);
    assert(width <= NAME_BYTES_MAX);
    size_t row[NAME_BYTES_MAX + 1] = {0};
    for (size_t j = 0; j <= width; j++) {
        row[j] = j;
    }
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < width; j++) {
            size_t replaced = diagonal + !is_same(name[j], text[i]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[width];
}

struct settings_hint settings_name_hint(const char *text, size_t length)
{
    struct settings_hint hint = {"--help lists the settings"};
    size_t fewest = MIN(length, TYPOS_MAX + 1);
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        size_t typos = count_typos(setting->name, text, length);
        if (typos < fewest) {
            fewest = typos;
            snprintf(hint.text, sizeof hint.text,
                     "the nearest is %s, and --help lists the settings", setting->name);
        }
    }
    return hint;
}
