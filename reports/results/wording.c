#include "reports/results/wording.h"

#include "util/memory.h"

#include <math.h>
#include <stdint.h>
#include <stdlib.h>

qc_phrase qc_number(size_t number) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", number);
    qc_phrase phrase = {{0}};
    char *end = phrase.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = digits[i];
    }
    return phrase;
}

qc_phrase qc_counted(size_t number, const char *noun) {
    qc_phrase phrase;
    snprintf(phrase.text, sizeof phrase.text, "%.32s %s%s", qc_number(number).text, noun,
             number == 1 ? "" : "s");
    return phrase;
}

qc_phrase qc_seconds(float seconds) {
    qc_phrase phrase = {"0.000000"};
    /* The product is exact in a double, so this rounds as printf does. */
    double microseconds = rint((double)seconds * 1e6);
    if (!(microseconds >= 0 && microseconds < 1e7)) {
        snprintf(phrase.text, sizeof phrase.text, "%.6f", seconds);
        return phrase;
    }
    uint32_t rest = (uint32_t)microseconds;
    for (size_t place = 7; place > 1; place--, rest /= 10) {
        phrase.text[place] = (char)('0' + rest % 10);
    }
    phrase.text[0] = (char)('0' + rest);
    return phrase;
}

void qc_print_pieces(FILE *file, const char *const *pieces) {
    for (; *pieces; pieces++) {
        fputs(*pieces, file);
    }
}

void qc_sentences_add(qc_strings *sentences, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = qc_format_list(format, arguments);
    va_end(arguments);
    qc_strings_add(sentences, text);
    free(text);
}

char *qc_join(const qc_strings *items, const char *last, size_t most) {
    char *text = qc_duplicate("");
    for (size_t i = 0; i < items->count && i < most; i++) {
        const char *separator = i + 1 == items->count ? last : ", ";
        qc_replace(&text, "%s%s%s", text, i ? separator : "", items->items[i]);
    }
    if (items->count > most) {
        qc_replace(&text, "%s%s%s more", text, last, qc_number(items->count - most).text);
    }
    return text;
}
