#include "ops/settings.h"

#include <assert.h>
#include <ctype.h>
#include <inttypes.h>
#include <pwd.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "ops/settings_file.h"
#include "ops/settings_value.h"

#define PREFIX "BARRICADE_"

enum {
    ORIGIN_SIZE = 200
};

struct settings_string {
    SLIST_ENTRY(settings_string) link;
    char text[];
};

/* In rising precedence. */
enum source {
    SOURCE_DEFAULT,
    SOURCE_FILE,
    SOURCE_VARIABLE,
    SOURCE_FLAG
};

struct origin {
    enum source source;
    char text[ORIGIN_SIZE]; /* such as "flag --turn-ms" */
};

struct loader {
    struct settings *settings;
    const char *const *environment;
    struct settings_error *error;
    struct origin origins[SETTINGS_MAX]; /* of the values that stand, in the table's order */
};

__attribute__((format(printf, 2, 3))) static bool refuse(struct loader *loader, const char *format,
                                                         ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(loader->error->text, sizeof loader->error->text, format, arguments);
    va_end(arguments);
    return false;
}

/* Returns `head` and `tail` joined, in memory that lasts until settings_free. */
static char *keep(struct settings *settings, const char *head, const char *tail)
{
    struct settings_string *string = malloc(sizeof *string + strlen(head) + strlen(tail) + 1);
    if (string == NULL) {
        abort();
    }
    stpcpy(stpcpy(string->text, head), tail);
    SLIST_INSERT_HEAD(&settings->strings, string, link);
    return string->text;
}

static const char *variable(const struct loader *loader, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *entry = loader->environment; *entry != NULL; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

static const char *home(const struct loader *loader)
{
    const char *path = variable(loader, "HOME");
    if (path != NULL && path[0] == '/') {
        return path;
    }
    const struct passwd *user = getpwuid(geteuid());
    return user != NULL ? user->pw_dir : NULL;
}

/* Blind to case, and to the difference between - and _. */
static bool is_spelt(const char *name, const char *text, size_t length)
{
    bool same = name != NULL && strlen(name) == length;
    for (size_t i = 0; same && i < length; i++) {
        same = name[i] == (text[i] == '_' ? '-' : tolower((unsigned char)text[i]));
    }
    return same;
}

static const struct setting *find(const char *text, size_t length, enum source source)
{
    for (const struct setting *setting = settings_table; setting->name != NULL; setting++) {
        if (is_spelt(setting->name, text, length) ||
            (source == SOURCE_FLAG && is_spelt(setting->alias, text, length))) {
            return setting;
        }
    }
    return NULL;
}

/* A value that another source overrides is checked all the same. */
static bool set(struct loader *loader, const struct setting *setting, const char *value,
                const struct origin *origin)
{
    /* No shell expands the tilde of --dir=~/x or of a config file. */
    const char *user_home =
        setting->kind == SETTING_PATH && strncmp(value, "~/", 2) == 0 ? home(loader) : NULL;
    char *text = user_home != NULL ? keep(loader->settings, user_home, value + 1)
                                   : keep(loader->settings, value, "");
    struct settings changed = *loader->settings;
    if (!settings_value_parse(setting, text, &changed)) {
        bool quote = !setting->secret && settings_value_quotable(value, strlen(value));
        return refuse(loader, "%s: %s must be %s%s%s%s", origin->text, setting->name,
                      settings_value_allowed(setting).text, quote ? ", not \"" : "",
                      quote ? value : "", quote ? "\"" : "");
    }
    struct origin *standing = &loader->origins[setting - settings_table];
    if (origin->source >= standing->source) {
        *standing = *origin;
        *loader->settings = changed;
    }
    return true;
}

/* Reads one flag and moves `*next` past it. */
static bool read_flag(struct loader *loader, const char *const **next)
{
    const char *flag = *(*next)++;
    size_t length = strcspn(flag, "=");
    const struct setting *setting =
        strncmp(flag, "--", 2) == 0 ? find(flag + 2, length - 2, SOURCE_FLAG) : NULL;
    if (setting == NULL) {
        bool quote = settings_value_quotable(flag, length);
        return refuse(loader, "%s%s%.*s; --help lists the settings",
                      flag[0] == '-' ? "unknown flag" : "unexpected argument", quote ? " " : "",
                      quote ? (int)length : 0, flag);
    }
    struct origin origin = {.source = SOURCE_FLAG};
    snprintf(origin.text, sizeof origin.text, "flag %.*s", (int)length, flag);
    if (flag[length] == '=') {
        return set(loader, setting, flag + length + 1, &origin);
    }
    if (**next != NULL && strncmp(**next, "--", 2) != 0) {
        return set(loader, setting, *(*next)++, &origin);
    }
    if (setting->kind == SETTING_SWITCH) {
        return set(loader, setting, "on", &origin);
    }
    return refuse(loader, "%s needs a value: %s", origin.text,
                  settings_value_allowed(setting).text);
}

static bool read_default_and_variable(struct loader *loader, const struct setting *setting)
{
    if (setting->fallback != NULL &&
        !set(loader, setting, setting->fallback, &(struct origin){SOURCE_DEFAULT, "the default"})) {
        return false;
    }
    char name[64];
    snprintf(name, sizeof name, PREFIX "%s", setting->name);
    for (char *c = name; *c != '\0'; c++) {
        *c = (char)(*c == '-' ? '_' : toupper((unsigned char)*c));
    }
    struct origin origin = {.source = SOURCE_VARIABLE};
    snprintf(origin.text, sizeof origin.text, "variable %s", name);
    const char *value = variable(loader, name);
    return value == NULL || set(loader, setting, value, &origin);
}

static bool read_entries(struct loader *loader, struct settings_file *file, const char *path)
{
    int lines[SETTINGS_MAX] = {0};
    const char *name = NULL;
    const char *value = NULL;
    while (settings_file_next(file, &name, &value)) {
        struct origin origin = {.source = SOURCE_FILE};
        snprintf(origin.text, sizeof origin.text, "%.170s line %d", path, file->line);
        size_t skipped = strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0;
        const struct setting *setting = find(name + skipped, strlen(name + skipped), SOURCE_FILE);
        if (setting == NULL) {
            return refuse(loader, "%s: unknown setting %s; --help lists the settings", origin.text,
                          name);
        }
        if (setting->offset == offsetof(struct settings, config)) {
            return refuse(loader, "%s: one config file cannot name another", origin.text);
        }
        int *line = &lines[setting - settings_table];
        if (*line != 0) {
            return refuse(loader, "%s: %s is already set on line %d", origin.text, name, *line);
        }
        *line = file->line;
        if (!set(loader, setting, value, &origin)) {
            return false;
        }
    }
    return file->problem == NULL ||
           refuse(loader, "%s line %d: %s", path, file->line, file->problem);
}

static const char *origin_of(const struct loader *loader, const char *name)
{
    const struct setting *setting = find(name, strlen(name), SOURCE_DEFAULT);
    assert(setting != NULL);
    return loader->origins[setting - settings_table].text;
}

static bool read_file(struct loader *loader)
{
    const char *path = loader->settings->config;
    if (path == NULL) {
        return true;
    }
    struct settings_file file;
    if (!settings_file_read(&file, path)) {
        return refuse(loader, "%s: cannot read %s: %s", origin_of(loader, "config"),
                      strstr(path, "://") == NULL ? path : "a URL", file.problem);
    }
    return read_entries(loader, &file, path);
}

static bool check_stakes(struct loader *loader)
{
    const struct settings *settings = loader->settings;
    return settings->stake_min <= settings->stake_max ||
           refuse(loader, "stake-min %" PRId64 " (%s) must not exceed stake-max %" PRId64 " (%s)",
                  settings->stake_min, origin_of(loader, "stake-min"), settings->stake_max,
                  origin_of(loader, "stake-max"));
}

static bool check_companions(struct loader *loader)
{
    const struct settings *settings = loader->settings;
    if ((settings->tls_cert == NULL) != (settings->tls_key == NULL)) {
        return refuse(loader, "tls-cert and tls-key go together; give both or neither");
    }
    if (settings->payouts_url != NULL && settings->payments_secret == NULL) {
        return refuse(loader,
                      "payouts-url (%s) needs payments-secret, which signs what is sent there",
                      origin_of(loader, "payouts-url"));
    }
    return settings->location_header == NULL || settings->trusted_proxies[0] != '\0' ||
           refuse(loader,
                  "location-header (%s) counts only from trusted-proxies, and none is listed",
                  origin_of(loader, "location-header"));
}

static const char *default_dir(struct loader *loader)
{
    const char *data_home = variable(loader, "XDG_DATA_HOME");
    if (data_home != NULL && data_home[0] == '/') {
        return keep(loader->settings, data_home, "/barricade");
    }
    const char *user_home = home(loader);
    return user_home != NULL ? keep(loader->settings, user_home, "/.local/share/barricade") : NULL;
}

bool settings_load(struct settings *settings, const char *const *flags,
                   const char *const *environment, struct settings_error *error)
{
    *settings = (struct settings){0};
    struct loader loader = {.settings = settings, .environment = environment, .error = error};
    bool ok = true;
    while (ok && *flags != NULL) {
        ok = read_flag(&loader, &flags);
    }
    for (const struct setting *setting = settings_table; ok && setting->name != NULL; setting++) {
        ok = read_default_and_variable(&loader, setting);
    }
    if (!ok || !read_file(&loader) || !check_stakes(&loader) || !check_companions(&loader)) {
        settings_free(settings);
        return false;
    }
    if (settings->dir == NULL) {
        settings->dir = default_dir(&loader);
    }
    return true;
}

void settings_free(struct settings *settings)
{
    while (!SLIST_EMPTY(&settings->strings)) {
        struct settings_string *string = SLIST_FIRST(&settings->strings);
        SLIST_REMOVE_HEAD(&settings->strings, link);
        free(string);
    }
}
