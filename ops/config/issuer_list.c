#include "ops/config/issuer_list.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

#define SEPARATORS ", "
#define GOOGLE "https://accounts.google.com"

static bool is_printable(const char *text)
{
    size_t length = 0;
    while (text[length] > ' ' && text[length] <= '~') {
        length++;
    }
    return length > 0 && text[length] == '\0';
}

static bool add(struct issuer_list *list, size_t most, const char *url, const char *client_id)
{
    size_t at = 0;
    while (at < list->count && strcmp(list->configs[at].url, url) != 0) {
        at++;
    }
    if (at == most || !issuer_url_valid(url) || !is_printable(client_id)) {
        return false;
    }
    if (at == list->count) {
        list->configs[list->count++] = (struct issuer_config){url, list->client_ids[at]};
    }
    for (size_t i = 0; i < CLIENT_IDS_MAX; i++) {
        if (list->client_ids[at][i] == NULL) {
            list->client_ids[at][i] = client_id;
            return true;
        }
    }
    return false;
}

bool issuer_list_parse(struct issuer_list *list, const char *pairs, const char *google_ids)
{
    *list = (struct issuer_list){.texts = {memory_copy_text(pairs), memory_copy_text(google_ids)}};
    char *rest = list->texts[0];
    for (char *pair = NULL; (pair = strtok_r(rest, SEPARATORS, &rest)) != NULL;) {
        const char *url = strsep(&pair, "=");
        if (pair == NULL || !add(list, ISSUERS_MAX, url, pair)) {
            return false;
        }
    }
    rest = list->texts[1];
    for (const char *id = NULL; (id = strtok_r(rest, SEPARATORS, &rest)) != NULL;) {
        if (!add(list, ISSUERS_MAX + 1, GOOGLE, id)) {
            return false;
        }
    }
    return true;
}

void issuer_list_free(struct issuer_list *list)
{
    free(list->texts[0]);
    free(list->texts[1]);
}
