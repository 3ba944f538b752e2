#include "ledger/reports/escape.h"

#include <stdbool.h>
#include <string.h>

enum {
    DELETE = 0x7f,
    C1_LEAD = 0xc2,
    C1_FIRST = 0x80,
    C1_LAST = 0x9f
};

void escape_json(FILE *out, const char *text)
{
    (void)putc_unlocked('"', out);
    for (; *text != '\0'; text++) {
        if ((unsigned char)*text < ' ') {
            (void)fprintf(out, "\\u%04x", (unsigned)*text);
            continue;
        }
        if (*text == '"' || *text == '\\') {
            (void)putc_unlocked('\\', out);
        }
        (void)putc_unlocked(*text, out);
    }
    (void)putc_unlocked('"', out);
}

static bool opens_formula(const char *text)
{
    /* Spreadsheets set up for East Asia take the full-width signs too. */
    static const char *const SIGNS[] = {"=", "+", "-", "@", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    text += strspn(text, " \t\r\n\"");
    for (size_t i = 0; i < sizeof SIGNS / sizeof *SIGNS; i++) {
        if (strncmp(text, SIGNS[i], strlen(SIGNS[i])) == 0) {
            return true;
        }
    }
    return false;
}

void escape_csv(FILE *out, const char *text)
{
    /* A spreadsheet that expects another separator ignores our quotes, so a cell may begin after
     * any of these. */
    static const char BREAKS[] = ",;\t\r\n";
    bool quoted = strpbrk(text, BREAKS) != NULL || strchr(text, '"') != NULL;
    if (quoted) {
        (void)putc_unlocked('"', out);
    }
    for (bool cell_begins = true; *text != '\0'; text++) {
        if (cell_begins && opens_formula(text)) {
            (void)putc_unlocked('\'', out);
        }
        if (*text == '"') {
            (void)putc_unlocked('"', out);
        }
        (void)putc_unlocked(*text, out);
        cell_begins = quoted && strchr(BREAKS, *text) != NULL;
    }
    if (quoted) {
        (void)putc_unlocked('"', out);
    }
}

void escape_line(FILE *out, const char *text)
{
    for (const unsigned char *at = (const unsigned char *)text; *at != '\0'; at++) {
        bool is_c1 = at[0] == C1_LEAD && at[1] >= C1_FIRST && at[1] <= C1_LAST;
        bool blanked = is_c1 || *at < ' ' || *at == DELETE;
        (void)putc_unlocked(blanked ? ' ' : *at, out);
        at += is_c1 ? 1 : 0;
    }
}
