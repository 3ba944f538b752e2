#include "ledger/statement/words.h"

#include <string.h>
#include <utf8proc.h>

#include "engine/base/text.h"

enum {
    PARTS_MAX = 4, /* that one character may decompose into */
    FOLDING = UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK |
              UTF8PROC_LUMP | UTF8PROC_IGNORE,
};

char *words_fold(char folded[WORDS_SIZE], const char *text)
{
    char *out = folded;
    while (*text != '\0' && out + PARTS_MAX * sizeof(int32_t) + sizeof "~" <= folded + WORDS_SIZE) {
        if ((unsigned char)*text < 0x80) {
            *out++ = (char)(*text >= 'A' && *text <= 'Z' ? *text - 'A' + 'a' : *text);
            text++;
            continue;
        }
        int32_t parts[PARTS_MAX] = {0};
        text += text_decode(text, parts);
        /* A raised footnote mark is no digit. */
        utf8proc_ssize_t count = utf8proc_category(parts[0]) == UTF8PROC_CATEGORY_NO
                                     ? 1
                                     : utf8proc_decompose_char(parts[0], parts, PARTS_MAX,
                                                               (utf8proc_option_t)FOLDING, NULL);
        for (int i = 0; i < count && i < PARTS_MAX; i++) {
            out += utf8proc_encode_char(parts[i], (uint8_t *)out);
        }
    }
    stpcpy(out, *text != '\0' ? "~" : "");
    return folded;
}

char *words_keyword(char keyword[WORDS_SIZE], const char *text)
{
    char *out = keyword;
    for (const char *at = words_fold(keyword, text); *at != '\0'; at++) {
        if ((*at >= 'a' && *at <= 'z') || (*at >= '0' && *at <= '9') ||
            (unsigned char)*at >= 0x80) {
            *out++ = *at;
        }
    }
    *out = '\0';
    return keyword;
}

int words_rank(const char *list, const char *keyword)
{
    size_t length = strlen(keyword);
    for (int rank = 1; length > 0 && list != NULL && *list != '\0'; rank++) {
        const char *end = strchrnul(list, ' ');
        bool any_start = *list == '*';
        bool any_end = end[-1] == '*';
        const char *word = list + any_start;
        size_t size = (size_t)(end - word) - any_end;
        if (any_start && any_end ? memmem(keyword, length, word, size) != NULL
            : any_start || any_end
                ? size <= length &&
                      memcmp(keyword + (any_start ? length - size : 0), word, size) == 0
                : size == length && memcmp(keyword, word, size) == 0) {
            return rank;
        }
        list = end + (*end == ' ');
    }
    return 0;
}

bool words_typed(const char *list, const char *keyword)
{
    while (list != NULL && *list != '\0') {
        char item[WORDS_SIZE];
        size_t length = strcspn(list, ",");
        (void)snprintf(item, sizeof item, "%.*s", (int)length, list);
        if (strcmp(KEYWORD(item), keyword) == 0) {
            return true;
        }
        list += length + (list[length] == ',');
    }
    return false;
}
