#include "util/text.h"

#include "util/memory.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define NOT_UTF8 UINT32_MAX

/* Gives the bytes taken, which is 1 for a bad one. mbrtoc32 would depend on the user's locale. */
static size_t decode(const char *text, uint32_t *code) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)*text;
    *code = first < 0x80 ? first : NOT_UTF8;
    if (first < 0xC0 || first > 0xF4) {
        return 1;
    }
    size_t length = first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : 2;
    uint32_t value = first & (0x7Fu >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) {
            return 1;
        }
        value = value << 6 | (text[i] & 0x3F);
    }
    if (value < least[length] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return 1;
    }
    *code = value;
    return length;
}

static bool printable(uint32_t code) {
    bool control = code < 0x20 || (code >= 0x7F && code < 0xA0);
    bool reorders = (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return !control && !reorders && code != 0xFFFE && code != 0xFFFF && code != NOT_UTF8;
}

void qc_append(char *text, size_t capacity, const char *format, ...) {
    const size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, capacity - length, format, arguments);
    va_end(arguments);
}

void qc_append_text(char *text, size_t capacity, const char *prefix, const char *more) {
    strncat(text, prefix, capacity - strlen(text) - 1);
    strncat(text, more, capacity - strlen(text) - 1);
}

void qc_append_number(char *text, size_t capacity, const char *prefix, int32_t number) {
    char digits[12] = "";
    char *first = digits + sizeof digits - 1;
    long long rest = llabs(number);
    do {
        *--first = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) {
        *--first = '-';
    }
    qc_append_text(text, capacity, prefix, first);
}

bool qc_text_contains(const char *text, const char *part) {
    const size_t length = strlen(part);
    while (*text && strncasecmp(text, part, length) != 0) {
        text++;
    }
    return *text || length == 0;
}

int qc_text_compare_naturally(const char *a, const char *b) {
    static const char digits[] = "0123456789";
    for (; *a || *b; a++, b++) {
        const size_t a_digits = strspn(a, digits);
        const size_t b_digits = strspn(b, digits);
        if (a_digits && b_digits && a_digits != b_digits) {
            return a_digits < b_digits ? -1 : 1;
        }
        if (*a != *b) {
            return (unsigned char)*a < (unsigned char)*b ? -1 : 1;
        }
    }
    return 0;
}

char *qc_text_as_utf8(const char *text) {
    static const char replacement[] = "\xEF\xBF\xBD";
    char *valid = qc_allocate(strlen(text) + 1, sizeof replacement);
    char *end = valid;
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        end = code == NOT_UTF8 ? stpcpy(end, replacement) : stpncpy(end, text, length);
        text += length;
    }
    return valid;
}

void qc_text_print_escaped(FILE *file, const char *text, const qc_escapes *escapes) {
    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);
        if (code < 128 && escapes->of[code]) {
            fputs(escapes->of[code], file);
        } else if (printable(code)) {
            fwrite(text, 1, length, file);
        } else {
            for (size_t i = 0; i < length; i++) {
                fprintf(file, "\\x%02x", (unsigned char)text[i]);
            }
        }
        text += length;
    }
}

void qc_text_print(FILE *file, const char *text) {
    static const qc_escapes none;
    qc_text_print_escaped(file, text, &none);
}

static bool all_printable(const char *text) {
    uint32_t code = ' ';
    while (*text && printable(code)) {
        text += decode(text, &code);
    }
    return printable(code);
}

void qc_text_print_shell(FILE *file, const char *word) {
    static const char bare[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                               "0123456789_-+=.,/:@";
    static const qc_escapes in_quotes = {.of = {['\''] = "'\\''"}};
    static const qc_escapes in_dollar_quotes = {.of = {['\''] = "\\'", ['\\'] = "\\\\"}};
    if (*word && !word[strspn(word, bare)]) {
        fputs(word, file);
        return;
    }
    bool plain = all_printable(word);
    fputs(plain ? "'" : "$'", file);
    qc_text_print_escaped(file, word, plain ? &in_quotes : &in_dollar_quotes);
    fputc('\'', file);
}

void qc_note(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = qc_format_list(format, arguments);
    va_end(arguments);
    (void)fflush(stdout);
    (void)fputs("qconform: ", stderr);
    qc_text_print(stderr, text);
    (void)fputc('\n', stderr);
    free(text);
}
