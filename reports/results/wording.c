#include "reports/results/wording.h"

#include "util/memory.h"

#include <stdarg.h>
#include <stdlib.h>

qc_words qc_number(size_t number) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%zu", number);
    qc_words words = {{0}};
    char *end = words.text;
    for (int i = 0; i < length; i++) {
        if (i && (length - i) % 3 == 0) {
            *end++ = ',';
        }
        *end++ = digits[i];
    }
    return words;
}

qc_words qc_counted(size_t number, const char *noun) {
    qc_words words;
    snprintf(words.text, sizeof words.text, "%.32s %s%s", qc_number(number).text, noun,
             number == 1 ? "" : "s");
    return words;
}

json_t *qc_sentence(const char *format, ...) {
    char text[4096];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return qc_text_json(text);
}

char *qc_join(const json_t *strings, const char *last, size_t most) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    size_t count = json_array_size(strings);
    for (size_t i = 0; i < count && i < most; i++) {
        fputs(i == 0 ? "" : i + 1 == count ? last : ", ", file);
        fputs(qc_string(json_array_get(strings, i)), file);
    }
    if (count > most) {
        fprintf(file, "%s%s more", last, qc_number(count - most).text);
    }
    fclose(file);
    return qc_allocated(text);
}

const char *qc_string(const json_t *string) {
    return json_is_string(string) ? json_string_value(string) : "";
}

const char *qc_string_at(const json_t *object, const char *key) {
    return qc_string(json_object_get(object, key));
}

size_t qc_count_at(const json_t *object, const char *key) {
    json_int_t count = json_integer_value(json_object_get(object, key));
    return count > 0 ? (size_t)count : 0;
}

bool qc_array_has(const json_t *array, const json_t *item) {
    for (size_t i = 0; i < json_array_size(array); i++) {
        if (json_equal(json_array_get(array, i), item)) {
            return true;
        }
    }
    return false;
}

typedef struct ranked {
    json_t *object;
    size_t cases, place;
} ranked;

static int by_cases(const void *left, const void *right) {
    const ranked *a = left;
    const ranked *b = right;
    if (a->cases != b->cases) {
        return a->cases > b->cases ? -1 : 1;
    }
    return a->place < b->place ? -1 : 1;
}

void qc_sort_by_cases(json_t *array) {
    size_t count = json_array_size(array);
    ranked *items = qc_allocate(count, sizeof *items);
    for (size_t i = 0; i < count; i++) {
        json_t *object = json_incref(json_array_get(array, i));
        items[i] = (ranked){object, qc_count_at(object, "cases"), i};
    }
    qsort(items, count, sizeof *items, by_cases);
    for (size_t i = 0; i < count; i++) {
        json_array_set_new(array, i, items[i].object);
    }
    free(items);
}
