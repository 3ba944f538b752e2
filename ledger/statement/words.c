/* Compares what people write with the lists of layouts.txt. */
#include <assert.h>
#include <utf8proc.h>

#include "engine/base/text.h"
#include "ledger/statement/reader.h"

extern const char *const statement_layouts_texts[];

/* In the order of enum list. */
static const char LIST_NAMES[] =
    "reference amount debit credit net fee balance type currency date status net-debit net-credit "
    "converted refunded disputed refund-date net-currency fee-currency direction description time "
    "zone signature total-fee date-order fee-types transfer-types memo-types carry-types in-types "
    "out-types settled returned pending failed totals likely-totals opening closing zones "
    "currencies signs";

char *words_fold(char folded[WORD_SIZE], const char *text, bool keyword)
{
    const utf8proc_option_t folding = UTF8PROC_COMPAT | UTF8PROC_DECOMPOSE | UTF8PROC_CASEFOLD |
                                      UTF8PROC_STRIPMARK | UTF8PROC_LUMP | UTF8PROC_IGNORE;
    int32_t parts[4];
    char *out = folded;
    while (*text != '\0' && out + sizeof parts + sizeof "~" <= folded + WORD_SIZE) {
        parts[0] = (unsigned char)*text;
        text += parts[0] < 0x80 ? 1 : text_decode(text, parts);
        /* A raised footnote mark is no digit. */
        bool as_is = parts[0] < 0x80 || utf8proc_category(parts[0]) == UTF8PROC_CATEGORY_NO;
        ssize_t count = as_is ? 1 : utf8proc_decompose_char(parts[0], parts, 4, folding, NULL);
        for (int i = 0; i < count && i < 4; i++) {
            int32_t c = parts[i] >= 'A' && parts[i] <= 'Z' ? parts[i] - 'A' + 'a' : parts[i];
            if (c >= 0x80) {
                out += utf8proc_encode_char(c, (uint8_t *)out);
            } else if (!keyword || (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9')) {
                *out++ = (char)c;
            }
        }
    }
    stpcpy(out, *text != '\0' ? "~" : "");
    return folded;
}

/* Moves past `size` bytes to the next word, and returns its size: 0 at the list's end. */
static size_t next_word(const char **list, size_t size)
{
    const char *at = *list + size;
    while (*at == ' ' || (*at == '\n' && at[1] == ' ')) {
        at++;
    }
    for (*list = at; (unsigned char)*at > ' ';) {
        at++;
    }
    return (size_t)(at - *list);
}

int words_rank(const char *list, const char *keyword)
{
    size_t length = strlen(keyword);
    size_t size = 0;
    for (int rank = 1; length > 0 && list != NULL && (size = next_word(&list, size)) > 0; rank++) {
        bool any_start = *list == '*';
        bool any_end = list[size - 1] == '*';
        size_t fixed = size - any_start - any_end;
        const char *word = list + any_start;
        const char *from = keyword + (any_start && fixed < length ? length - fixed : 0);
        if (any_start && any_end
                ? memmem(keyword, length, word, fixed) != NULL
                : *from == *word && (fixed < size ? fixed <= length : fixed == length) &&
                      memcmp(from, word, fixed) == 0) {
            return rank;
        }
    }
    return 0;
}

const char *words_value(const char *list, const char *key)
{
    size_t length = strlen(key);
    for (size_t size = 0; length > 0 && (size = next_word(&list, size)) > 0;) {
        if (length < size && list[length] == '=' && memcmp(list, key, length) == 0) {
            return list + length + 1;
        }
    }
    return NULL;
}

bool words_typed(const char *list, const char *keyword)
{
    bool found = false;
    for (size_t size = 0; list != NULL && *list != '\0'; list += size + (list[size] == ',')) {
        char item[WORD_SIZE];
        size = strcspn(list, ",");
        (void)snprintf(item, sizeof item, "%.*s", (int)size, list);
        found |= strcmp(KEYWORD(item), keyword) == 0;
    }
    return found;
}

bool words_listed(const struct reader *r, enum list list, const char *keyword)
{
    const char *own = r->header.layout->lists[list];
    return words_rank(r->any->lists[list], keyword) ||
           (own != r->any->lists[list] && words_rank(own, keyword));
}

void words_read_layouts(struct reader *r)
{
    struct layout *layout = NULL;
    for (const char *at = statement_layouts_texts[0]; (at = strchr(at, '\n')) != NULL;) {
        size_t size = strspn(++at, LETTERS "-");
        if (*at == '[') {
            r->any = layout = layout != NULL ? layout + 1 : r->layouts;
            assert(layout < r->layouts + LAYOUTS_MAX);
            layout->name = at + 1;
        } else if (size > 0) {
            char name[WORD_SIZE] = "";
            int list = words_rank(LIST_NAMES, memcpy(name, at, size)) - 1;
            assert(layout != NULL && list >= 0 && at[size] == ':');
            layout->lists[list] = at + size + 1;
        }
    }
}
