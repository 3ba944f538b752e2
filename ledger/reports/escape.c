#include "ledger/reports/escape.h"

#include <stdbool.h>
#include <string.h>

#include "engine/base/text.h"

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
    text_print(out, text, ' ');
}
