#include "ledger/reconcile/statement/cell_text.h"

#include <ctype.h>
#include <string.h>

/* U+00C0 to U+00FF. */
static const char UNACCENTED[] = "aaaaaaaceeeeiiiidnooooo*ouuuuyts"
                                 "aaaaaaaceeeeiiiidnooooo/ouuuuyty";

int32_t text_take(const char **text)
{
    unsigned char lead = (unsigned char)*(*text)++;
    if (lead < 0x80) {
        return lead;
    }
    int more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    int32_t point = lead & (0x3F >> more);
    for (; more > 0 && ((unsigned char)**text & 0xC0) == 0x80; more--) {
        point = point << 6 | (*(*text)++ & 0x3F);
    }
    return more == 0 && lead >= 0xC2 && point >= 0x80 ? point : TEXT_REPLACEMENT;
}

size_t text_put(char out[TEXT_POINT_BYTES], int32_t point)
{
    static const int32_t LEADS[] = {0, 0, 0xC0, 0xE0, 0xF0};
    size_t bytes = point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
    for (size_t i = bytes - 1; i > 0; i--, point >>= 6) {
        out[i] = (char)(0x80 | (point & 0x3F));
    }
    out[0] = (char)(LEADS[bytes] | point);
    return bytes;
}

bool text_is_control(int32_t point)
{
    return point < ' ' || (point >= 0x7F && point < 0xA0);
}

static bool is_invisible(int32_t point)
{
    return (point >= 0x200B && point <= 0x200F) || (point >= 0x202A && point <= 0x202E) ||
           point == 0x2060 || point == 0xFEFF;
}

static bool is_space(int32_t point)
{
    return point <= ' ' || point == 0xA0 || (point >= 0x2000 && point <= 0x200A) ||
           point == 0x202F || point == 0x3000;
}

char *text_trim(char *text)
{
    size_t start = 0;
    size_t end = 0;
    for (const char *at = text; *at != '\0';) {
        int32_t point = text_take(&at);
        if (!is_space(point) && !is_invisible(point)) {
            end = (size_t)(at - text);
        } else if (end == 0) {
            start = (size_t)(at - text);
        }
    }
    text[end] = '\0';
    return end > 0 ? text + start : text;
}

/* 0 for what folds to nothing. */
static int32_t fold_point(int32_t point)
{
    if (point >= 0xFF01 && point <= 0xFF5E) {
        point -= 0xFF01 - '!';
    }
    if (is_space(point)) {
        return ' ';
    }
    if (point < 0x80) {
        return tolower(point);
    }
    if (point >= 0xC0 && point <= 0xFF) {
        return UNACCENTED[point - 0xC0];
    }
    if ((point >= 0x2010 && point <= 0x2014) || point == 0x2212) {
        return '-';
    }
    if (point == 0x2018 || point == 0x2019 || point == 0x2BC) {
        return '\'';
    }
    bool is_accent = point >= 0x300 && point <= 0x36F;
    return is_accent || is_invisible(point) ? 0 : point;
}

bool text_fold(char folded[TEXT_FOLDED_SIZE], const char *text)
{
    size_t used = 0;
    while (*text != '\0' && used + TEXT_POINT_BYTES < TEXT_FOLDED_SIZE) {
        int32_t point = fold_point(text_take(&text));
        used += point != 0 ? text_put(folded + used, point) : 0;
    }
    folded[used] = '\0';
    return *text == '\0';
}

void text_keyword(char keyword[TEXT_FOLDED_SIZE], const char *text)
{
    text_fold(keyword, text);
    char *out = keyword;
    for (const char *at = keyword; *at != '\0'; at++) {
        if ((unsigned char)*at >= 0x80 || isalnum((unsigned char)*at)) {
            *out++ = *at;
        }
    }
    *out = '\0';
}

int text_rank(const char *words, const char *word)
{
    for (int rank = 0; *words != '\0'; rank++) {
        const char *rest = word;
        for (; *words != ' ' && *words != '\0'; words++) {
            rest = rest != NULL && *rest == *words ? rest + 1 : NULL;
        }
        if (rest != NULL && *rest == '\0') {
            return rank;
        }
        words += *words == ' ';
    }
    return -1;
}

bool text_has_digit(const char *text)
{
    return strpbrk(text, "0123456789") != NULL;
}
