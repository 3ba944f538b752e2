#include "ops/config/settings.h"

#include <assert.h>
#include <inttypes.h>
#include <pwd.h>
#include <regex.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "ops/config/arguments.h"
#include "ops/config/settings_file.h"
#include "ops/config/settings_table.h"

#define PREFIX "BARRICADE_"

enum {
    ORIGIN_SIZE = 200
};

struct settings_string {
    SLIST_ENTRY(settings_string) link;
    char text[];
};

/* In rising precedence. */
enum settings_source {
    SOURCE_DEFAULT,
    SOURCE_FILE,
    SOURCE_VARIABLE,
    SOURCE_FLAG
};

struct settings_origin {
    enum settings_source source;
    char text[ORIGIN_SIZE]; /* such as "flag --turn-ms" */
};

struct settings_loader {
    struct settings *settings;
    const char *const *environment;
    struct settings_error *error;
    struct settings_origin
        origins[SETTINGS_MAX]; /* of the values that stand, in the table's order */
};

__attribute__((format(printf, 2, 3))) static bool refuse(struct settings_loader *loader,
                                                         const char *format, ...)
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
    struct settings_string *string =
        memory_allocate(sizeof *string + strlen(head) + strlen(tail) + 1);
    stpcpy(stpcpy(string->text, head), tail);
    SLIST_INSERT_HEAD(&settings->strings, string, link);
    return string->text;
}

static const char *variable(const struct settings_loader *loader, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *entry = loader->environment; *entry != NULL; entry++) {
        if (strncmp(*entry, name, length) == 0 && (*entry)[length] == '=') {
            return *entry + length + 1;
        }
    }
    return NULL;
}

static const char *home(const struct settings_loader *loader)
{
    const char *path = variable(loader, "HOME");
    if (path != NULL && path[0] == '/') {
        return path;
    }
    const struct passwd *user = getpwuid(geteuid());
    return user != NULL ? user->pw_dir : NULL;
}

/* No shell expands the tilde of --dir=~/x or of a config file. */
static char *keep_path(struct settings_loader *loader, const char *path)
{
    const char *user_home = strncmp(path, "~/", 2) == 0 ? home(loader) : NULL;
    return user_home != NULL ? keep(loader->settings, user_home, path + 1)
                             : keep(loader->settings, path, "");
}

/* A value that another source overrides is checked all the same. */
static bool set(struct settings_loader *loader, const struct setting *setting, const char *value,
                const struct settings_origin *origin)
{
    char *text = setting->kind == SETTING_PATH ? keep_path(loader, value)
                                               : keep(loader->settings, value, "");
    struct settings changed = *loader->settings;
    if (!settings_value_parse(setting, text, &changed)) {
        bool quote = !setting->secret && settings_value_quotable(value, strlen(value));
        return refuse(loader, "%s: %s must be %s%s%s%s", origin->text, setting->name,
                      settings_value_allowed(setting).text, quote ? ", not \"" : "",
                      quote ? value : "", quote ? "\"" : "");
    }
    struct settings_origin *current = &loader->origins[setting - settings_table];
    if (origin->source >= current->source) {
        *current = *origin;
        *loader->settings = changed;
    }
    return true;
}

static bool set_from_file(struct settings_loader *loader, const struct setting *setting,
                          const char *path, const struct settings_origin *origin)
{
    /* Whoever overrides a secret may have no right to read its file. */
    if (origin->source < loader->origins[setting - settings_table].source) {
        return true;
    }
    struct settings_file file;
    const char *value = NULL;
    if (!settings_file_read(&file, keep_path(loader, path)) ||
        !settings_file_only_value(&file, setting->list, &value)) {
        /* Without the path, which may be the secret itself in the wrong place. */
        return refuse(loader, "%s: cannot read the file of %s: %s", origin->text, setting->name,
                      file.problem);
    }
    return set(loader, setting, value, origin);
}

static bool set_by_name(struct settings_loader *loader, struct settings_name name,
                        const char *value, const struct settings_origin *origin)
{
    return name.names_file ? set_from_file(loader, name.setting, value, origin)
                           : set(loader, name.setting, value, origin);
}

static bool read_flag(struct settings_loader *loader, const struct argument *flag)
{
    size_t dashes = strspn(flag->word, "-");
    const char *bare = flag->word + dashes;
    struct settings_name name = settings_name_find(bare, flag->length - dashes, true);
    if (dashes != 2 || name.setting == NULL) {
        bool quote = settings_value_quotable(flag->word, flag->length);
        return refuse(loader, "%s%s%.*s; %s", dashes > 0 ? "unknown flag" : "unexpected argument",
                      quote ? " " : "", quote ? (int)flag->length : 0, flag->word,
                      settings_name_suggest(bare, flag->length - dashes).text);
    }
    struct settings_origin origin = {.source = SOURCE_FLAG};
    snprintf(origin.text, sizeof origin.text, "flag %.*s", (int)flag->length, flag->word);
    if (flag->value != NULL) {
        return set_by_name(loader, name, flag->value, &origin);
    }
    if (name.setting->kind == SETTING_SWITCH) {
        return set(loader, name.setting, "on", &origin);
    }
    return refuse(loader, "%s needs a value: %s", origin.text,
                  name.names_file ? "a path" : settings_value_allowed(name.setting).text);
}

static bool read_defaults(struct settings_loader *loader)
{
    static const struct settings_origin origin = {SOURCE_DEFAULT, "the default"};
    bool ok = true;
    for (const struct setting *setting = settings_table; ok && setting->name != NULL; setting++) {
        ok = setting->fallback == NULL || set(loader, setting, setting->fallback, &origin);
    }
    return ok;
}

/* Kubernetes sets these for each Service, and Docker for each link, whose name begins like ours.
 * The values count too, so that BARRICADE_PORT=80 is still a mistake. */
static bool is_service_link(const char *entry)
{
    static const char PATTERN[] = "^([^=]*_)?("
                                  "SERVICE_HOST=|SERVICE_PORT(_[^=]+)?=[0-9]+$|"
                                  "PORT=(tcp|udp|sctp)://|PORT_[0-9]+_(TCP|UDP|SCTP)[_=]|"
                                  "NAME=/[^/]+/|ENV_)";
    regex_t links;
    if (regcomp(&links, PATTERN, REG_EXTENDED | REG_NOSUB) != 0) {
        abort();
    }
    bool found = regexec(&links, entry, 0, NULL, 0) == 0;
    regfree(&links);
    return found;
}

/* `entry` follows the prefix. */
static bool read_variable(struct settings_loader *loader, const char *entry)
{
    size_t length = strcspn(entry, "=");
    struct settings_origin origin = {.source = SOURCE_VARIABLE};
    snprintf(origin.text, sizeof origin.text, "variable " PREFIX "%.*s", (int)length, entry);
    struct settings_name name = settings_name_find(entry, length, false);
    if (name.setting == NULL) {
        return is_service_link(entry) || refuse(loader, "unknown %s; %s", origin.text,
                                                settings_name_suggest(entry, length).text);
    }
    const struct settings_origin *current = &loader->origins[name.setting - settings_table];
    if (current->source == SOURCE_VARIABLE) {
        return refuse(loader, "%s: %s is already set by %s", origin.text, name.setting->name,
                      current->text);
    }
    return set_by_name(loader, name, entry + length + (entry[length] == '='), &origin);
}

static bool read_variables(struct settings_loader *loader)
{
    bool ok = true;
    for (const char *const *entry = loader->environment; ok && *entry != NULL; entry++) {
        ok = !text_starts_with(*entry, PREFIX) || read_variable(loader, *entry + strlen(PREFIX));
    }
    return ok;
}

static bool read_entries(struct settings_loader *loader, struct settings_file *file,
                         const char *path)
{
    int lines[SETTINGS_MAX] = {0};
    const char *name = NULL;
    const char *value = NULL;
    while (settings_file_next(file, &name, &value)) {
        struct settings_origin origin = {.source = SOURCE_FILE};
        snprintf(origin.text, sizeof origin.text, "%.170s line %d", path, file->line);
        const char *bare =
            name + (strncasecmp(name, PREFIX, strlen(PREFIX)) == 0 ? strlen(PREFIX) : 0);
        struct settings_name found = settings_name_find(bare, strlen(bare), false);
        const struct setting *setting = found.setting;
        if (setting == NULL) {
            return refuse(loader, "%s: unknown setting %s; %s", origin.text, name,
                          settings_name_suggest(bare, strlen(bare)).text);
        }
        if (setting->offset == offsetof(struct settings, config)) {
            return refuse(loader, "%s: one config file cannot name another", origin.text);
        }
        int *line = &lines[setting - settings_table];
        if (*line != 0) {
            return refuse(loader, "%s: %s is already set on line %d", origin.text, name, *line);
        }
        *line = file->line;
        if (!set_by_name(loader, found, value, &origin)) {
            return false;
        }
    }
    return file->problem == NULL ||
           refuse(loader, "%s line %d: %s", path, file->line, file->problem);
}

static const struct settings_origin *find_origin(const struct settings_loader *loader,
                                                 const char *name)
{
    const struct setting *setting = settings_name_find(name, strlen(name), false).setting;
    assert(setting != NULL);
    return &loader->origins[setting - settings_table];
}

static const char *origin_of(const struct settings_loader *loader, const char *name)
{
    return find_origin(loader, name)->text;
}

static bool read_file(struct settings_loader *loader)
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

static bool check_stakes(struct settings_loader *loader)
{
    const struct settings *settings = loader->settings;
    return settings->stake_min <= settings->stake_max ||
           refuse(loader, "stake-min %" PRId64 " (%s) must not exceed stake-max %" PRId64 " (%s)",
                  settings->stake_min, origin_of(loader, "stake-min"), settings->stake_max,
                  origin_of(loader, "stake-max"));
}

static bool check_companions(struct settings_loader *loader)
{
    const struct settings *settings = loader->settings;
    if ((settings->tls_cert == NULL) != (settings->tls_key == NULL)) {
        return refuse(loader, "tls-cert and tls-key go together; give both or neither");
    }
    if (settings->payouts_url != NULL && settings->payments_secret == NULL) {
        return refuse(loader,
                      "payouts-url (%s) needs payments-secret, or no outcome could be reported",
                      origin_of(loader, "payouts-url"));
    }
    if (settings->deposit_url != NULL && settings->payments_secret == NULL) {
        return refuse(loader, "deposit-url (%s) needs payments-secret, which signs the links to it",
                      origin_of(loader, "deposit-url"));
    }
    if (settings->verify_url != NULL && settings->identity_secret == NULL) {
        return refuse(loader, "verify-url (%s) needs identity-secret, which signs the links to it",
                      origin_of(loader, "verify-url"));
    }
    return settings->location_header == NULL || settings->trusted_proxies[0] != '\0' ||
           refuse(loader,
                  "location-header (%s) counts only from trusted-proxies, and none is listed",
                  origin_of(loader, "location-header"));
}

static const char *default_dir(struct settings_loader *loader)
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
    struct settings_loader loader = {
        .settings = settings, .environment = environment, .error = error};
    bool ok = true;
    for (struct argument flag; ok && argument_next(&flags, &flag);) {
        ok = read_flag(&loader, &flag);
    }
    if (!ok || !read_defaults(&loader) || !read_variables(&loader) || !read_file(&loader) ||
        !check_stakes(&loader) || !check_companions(&loader)) {
        settings_free(settings);
        return false;
    }
    if (settings->payouts_secret == NULL) {
        settings->payouts_secret = settings->payments_secret;
    }
    enum settings_source dir_source = find_origin(&loader, "dir")->source;
    settings->may_use_dir =
        settings->config == NULL || dir_source == SOURCE_FILE || dir_source == SOURCE_FLAG;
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

void settings_base_url(const struct settings *settings, char url[SETTINGS_URL_SIZE])
{
    const char *given = settings->public_url;
    if (given == NULL) {
        (void)snprintf(url, SETTINGS_URL_SIZE, "%s://%s",
                       settings->tls_cert != NULL ? "https" : "http", settings->listen);
    } else if (text_starts_with(given, "ws")) {
        (void)snprintf(url, SETTINGS_URL_SIZE, "http%s", given + strlen("ws"));
    } else {
        (void)snprintf(url, SETTINGS_URL_SIZE, "%s", given);
    }
}
