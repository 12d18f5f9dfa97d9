/* Packs a quarter of a million cases into a few megabytes of text that opens at once.
 *
 * A column is its distinct values and a string of numbers: for each run of equal cells, twice the
 * value's number, plus one if the run's length follows. A number is written in base 32, the lowest
 * digit first; the last digit comes from one half of DIGITS and the others from the other. Names
 * are one string: for each, the length that it shares with the name before, the rest, and a space.
 *
 * Descriptions differ mostly in their numbers. So each distinct sentence is kept once, with a 0 in
 * place of each number, and a row has: how many sentences, and for each its place and its numbers.
 */
#include "reports/render/page_columns.h"

#include "reports/results/verdict.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"

/* For the reasons of failures, each of which may have its own. */
#define REASON_BYTES 1500000

/* The columns that each device has for itself, apart from its reasons. */
typedef enum result {
    STATUS,
    RAW,
    GATE,
    SKIP_KIND,
    PATTERN,
    CHANGE,
    BEFORE,
    WEAK,
    GROUP,
    CHOSEN_KERNEL,
    RESULTS
} result;

typedef struct column {
    const qc_page_rows *rows;
    size_t device;
    result result;
    const char *key;          /* of a facet */
    const qc_table *searched; /* the last table in which it was looked up */
    uint32_t facet;           /* its column there */
    size_t reason_bytes;
    qc_dictionary values;
    char number[8];
} column;

typedef const char *cell_reader(column *of, const qc_table *table, const qc_row *item);

static void print_number(FILE *file, size_t number) {
    for (; number >= 32; number /= 32) {
        putc_unlocked(DIGITS[32 + number % 32], file);
    }
    putc_unlocked(DIGITS[number], file);
}

static json_t *close_as_string(FILE *file, char **text) {
    fclose(file);
    json_t *string = qc_allocated(json_string(*text));
    free(*text);
    return string;
}

static void print_run(FILE *file, size_t value, size_t length) {
    print_number(file, 2 * value + (length > 1));
    if (length > 1) {
        print_number(file, length);
    }
}

/* A device of SIZE_MAX is whichever has the case. */
static json_t *pack_column(column of, cell_reader *read) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    uint32_t last = 0;
    const char *last_cell = NULL;
    size_t run = 0;
    for (size_t row = 0; row < of.rows->count; row++) {
        size_t device = of.device == SIZE_MAX ? qc_page_row_device(of.rows, row) : of.device;
        const qc_row *item = qc_page_cell(of.rows, row, device);
        const char *cell = item ? read(&of, &of.rows->report->devices[device]->table, item) : "";
        /* Neighbours mostly share their text, which saves looking it up. */
        uint32_t value =
            cell == last_cell && cell != of.number ? last : qc_dictionary_add(&of.values, cell);
        last_cell = cell;
        if (run && value != last) {
            print_run(file, last, run);
            run = 0;
        }
        last = value;
        run++;
    }
    if (run) {
        print_run(file, last, run);
    }
    json_t *values = json_array();
    for (uint32_t number = 0; number <= of.values.count; number++) {
        json_array_append_new(values, qc_text_json(qc_dictionary_text(&of.values, number)));
    }
    qc_dictionary_free(&of.values);
    return json_pack("{so so}", "values", values, "runs", close_as_string(file, &text));
}

static json_t *pack_names(const qc_page_rows *rows) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    const char *last = "";
    for (size_t row = 0; row < rows->count; row++) {
        const char *name = qc_page_cell(rows, row, qc_page_row_device(rows, row))->name;
        size_t shared = 0;
        while (name[shared] && name[shared] == last[shared]) {
            shared++;
        }
        print_number(file, shared);
        fprintf(file, "%s ", name + shared);
        last = name;
    }
    return close_as_string(file, &text);
}

static const char *read_facet(column *of, const qc_table *table, const qc_row *item) {
    if (of->searched != table) {
        of->searched = table;
        of->facet = qc_table_column(table, of->key);
    }
    return qc_row_cell(table, item, of->facet);
}

static const char *read_result(column *of, const qc_table *table, const qc_row *item) {
    switch (of->result) {
    case STATUS:
        return qc_status_name(item->status);
    case RAW:
        return qc_status_name(item->raw);
    case GATE:
        return qc_row_fails_gate(of->rows->report->devices[of->device], item) ? "fails" : "";
    case SKIP_KIND:
        return qc_skip_kind_name(item->skip_kind);
    case PATTERN:
        return qc_pattern_name(item->first_pattern);
    case CHANGE:
        return qc_run_change_name(item->change);
    case BEFORE:
        return item->change ? qc_status_name(item->before) : "";
    case WEAK:
        return item->weak ? "yes" : "";
    case GROUP:
        if (item->group) {
            snprintf(of->number, sizeof of->number, "%d", item->group);
        }
        return item->group ? of->number : "";
    default:
        return read_facet(of, table, item);
    }
}

/* Skips may go on to twice the allowance, so that failures never displace them. */
static const char *read_reason(column *of, const qc_table *table, const qc_row *item) {
    const char *reason = qc_row_reason(table, item);
    if (!*reason || qc_dictionary_find(&of->values, reason)) {
        return reason;
    }
    size_t allowance = REASON_BYTES / of->rows->report->count;
    if (of->reason_bytes + strlen(reason) > (item->group ? allowance : 2 * allowance)) {
        return "";
    }
    of->reason_bytes += strlen(reason);
    return reason;
}

static json_t *pack_device(const qc_page_rows *rows, size_t device) {
    static const char *const keys[RESULTS] = {"status",  "raw",          "gate",   "skip_kind",
                                              "pattern", "change",       "before", "weak",
                                              "group",   "chosen_kernel"};
    json_t *columns = json_object();
    column of = {.rows = rows, .device = device};
    json_object_set_new(columns, "reason", pack_column(of, read_reason));
    for (of.result = 0; of.result < RESULTS; of.result++) {
        of.key = keys[of.result];
        json_object_set_new(columns, of.key, pack_column(of, read_result));
    }
    return columns;
}

/* Takes a number off the text. A leading zero is one by itself, so that no digit is lost. */
static size_t take_number(const char **text) {
    size_t number = 0;
    do {
        number = 10 * number + (size_t)(*(*text)++ - '0');
    } while (number && number < 100000000 && isdigit((unsigned char)**text));
    return number;
}

/* Gives the bytes that it adds to the dictionary. */
static size_t print_sentence(FILE *file, const char *text, const char *end, qc_dictionary *forms) {
    char *form = qc_allocate((size_t)(end - text) + 1, 1);
    size_t length = 0;
    for (const char *at = text; at < end;) {
        if (isdigit((unsigned char)*at)) {
            take_number(&at);
            form[length++] = '0';
        } else {
            form[length++] = *at++;
        }
    }
    const uint32_t known = forms->count;
    print_number(file, qc_dictionary_add(forms, form) - 1);
    free(form);
    for (const char *at = text; at < end;) {
        if (isdigit((unsigned char)*at)) {
            print_number(file, take_number(&at));
        } else {
            at++;
        }
    }
    return forms->count > known ? length + strlen("\"\",") : 0;
}

static const char *sentence_end(const char *text) {
    const char *stop = strstr(text, ". ");
    return stop ? stop + strlen(". ") : text + strlen(text);
}

json_t *qc_page_descriptions_json(const qc_page_rows *rows, size_t budget) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    qc_dictionary forms = {0};
    size_t row = 0;
    for (size_t spent = 0; row < rows->count && spent + (size_t)ftell(file) < budget; row++) {
        const size_t device = qc_page_row_device(rows, row);
        qc_record details =
            qc_row_details(&rows->report->devices[device]->table, qc_page_cell(rows, row, device));
        const char *description = qc_or_empty(details.description);
        size_t count = 0;
        for (const char *at = description; *at; at = sentence_end(at)) {
            count++;
        }
        print_number(file, count);
        for (const char *at = description; *at; at = sentence_end(at)) {
            spent += print_sentence(file, at, sentence_end(at), &forms);
        }
        qc_record_free(&details);
    }
    json_t *sentences = json_array();
    for (uint32_t i = 0; i < forms.count; i++) {
        json_array_append_new(sentences, qc_text_json(forms.texts[i]));
    }
    qc_dictionary_free(&forms);
    return json_pack("{sI so so}", "count", (json_int_t)row, "sentences", sentences, "rows",
                     close_as_string(file, &text));
}

json_t *qc_page_columns_json(const qc_page_rows *rows) {
    json_t *facets = json_object();
    json_t *devices = json_array();
    for (size_t device = 0; device < rows->report->count; device++) {
        const qc_dictionary *keys = &rows->report->devices[device]->table.keys;
        for (uint32_t i = 0; i < keys->count; i++) {
            column of = {.rows = rows, .device = SIZE_MAX, .key = keys->texts[i]};
            if (!json_object_get(facets, of.key) && strcmp(of.key, "chosen_kernel") != 0) {
                json_object_set_new(facets, of.key, pack_column(of, read_facet));
            }
        }
        json_array_append_new(devices, pack_device(rows, device));
    }
    return json_pack("{sI sI so so so}", "count", (json_int_t)rows->count, "total",
                     (json_int_t)rows->total, "names", pack_names(rows), "facets", facets,
                     "results", devices);
}
