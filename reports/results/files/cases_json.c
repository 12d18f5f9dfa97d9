/* Most of a large file is the same few facets, over and over. So a record is read member by member,
 * and a facet whose text has been seen before is not parsed again. */
#include "reports/results/files/cases_json.h"

#include "reports/results/record_json.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define MAX_KNOWN_FACETS 65536

/* ---- Reading ---- */

typedef struct known_facet {
    uint16_t column, value;
    uint32_t size; /* of its text */
    uint32_t next; /* the number of the facet that last followed it, or 0 */
} known_facet;

typedef struct case_reader {
    qc_json_stream *stream;
    qc_table *table;
    qc_error *error;
    qc_dictionary facet_texts; /* "key":"value" as the file spells it */
    known_facet *facets;       /* one for each of those */
} case_reader;

/* A record whose members are still coming, in any order. */
typedef struct partial_record {
    qc_row row;
    json_t *name, *status, *chosen_kernel, *features;
} partial_record;

static const char *text_of(const json_t *string) {
    return qc_or_empty(json_string_value(string));
}

static float bounded(const json_t *number) {
    return (float)fmin(fmax(json_number_value(number), 0), 1e30);
}

static bool parse_facet(case_reader *self, qc_row *row, const qc_json_snippet *snippet) {
    qc_json_key key;
    json_t *string = qc_json_stream_key(self->stream, &key, self->error);
    json_t *value = string ? qc_json_stream_value(self->stream, self->error) : NULL;
    bool ok = value &&
              (json_is_string(value) ||
               qc_error_set(self->error, "the facet %.100s is not a string", key.name)) &&
              qc_row_set_facet(self->table, row, key.name, text_of(value), self->error);
    if (ok && *key.name && *text_of(value) && self->facet_texts.count < MAX_KNOWN_FACETS &&
        qc_json_stream_reached(self->stream) == key.text + snippet->size) {
        uint32_t column = qc_table_column(self->table, key.name);
        self->facets = qc_grow(self->facets, self->facet_texts.count, sizeof *self->facets);
        self->facets[self->facet_texts.count] =
            (known_facet){(uint16_t)column, qc_row_value(row, column), (uint32_t)snippet->size, 0};
        qc_dictionary_add(&self->facet_texts, snippet->text);
    }
    json_decref(string);
    json_decref(value);
    return ok;
}

/* Steps over a facet's text, and gives it to the row, if it is the one with this number. The text
 * ends with its value's closing quote, so it cannot be the start of a longer one. */
static bool accept_facet(case_reader *self, qc_row *row, uint32_t number) {
    if (!number) {
        return false;
    }
    const known_facet *facet = &self->facets[number - 1];
    if (!qc_json_stream_accept_text(self->stream, self->facet_texts.texts[number - 1],
                                    facet->size)) {
        return false;
    }
    qc_row_set_value(row, facet->column, facet->value);
    return true;
}

/* After the opening brace. Neighbouring cases are much alike, so the first guess is mostly right.
 */
static bool read_facets(case_reader *self, qc_row *row) {
    if (qc_json_stream_accept(self->stream, '}')) {
        return true;
    }
    uint32_t last = 0;
    do {
        uint32_t number = last ? self->facets[last - 1].next : 0;
        if (!accept_facet(self, row, number)) {
            qc_json_snippet snippet;
            qc_json_stream_look_ahead(self->stream, &snippet);
            number = qc_dictionary_find(&self->facet_texts, snippet.text);
            if (!accept_facet(self, row, number) && !parse_facet(self, row, &snippet)) {
                return false;
            }
            if (last) {
                self->facets[last - 1].next = number;
            }
        }
        last = number;
    } while (qc_json_stream_accept(self->stream, ','));
    return qc_json_stream_expect(self->stream, '}', self->error);
}

typedef enum record_member {
    NAME,
    STATUS,
    SECONDS,
    REASON,
    FACETS,
    MUST_PASS,
    SINCE,
    RAW_STATUS,
    SKIP_KIND,
    GROUP,
    BEFORE,
    CHANGE,
    MEDIAN_BEFORE,
    /* These and all unknown members are details. */
    PROOF,
    MISMATCH,
    TIMING,
    CHOSEN_KERNEL,
    FEATURES,
    OTHER
} record_member;

static record_member find_member(const char *key) {
    static const char *const keys[OTHER] = {
        [NAME] = "name",
        [STATUS] = "status",
        [SECONDS] = "seconds",
        [REASON] = "reason",
        [FACETS] = "facets",
        [MUST_PASS] = "must_pass",
        [SINCE] = "since",
        [RAW_STATUS] = "raw_status",
        [SKIP_KIND] = "skip_kind",
        [GROUP] = "group",
        [BEFORE] = "before",
        [CHANGE] = "change",
        [MEDIAN_BEFORE] = "median_before",
        [PROOF] = "proof",
        [MISMATCH] = "mismatch",
        [TIMING] = "timing",
        [CHOSEN_KERNEL] = "chosen_kernel",
        [FEATURES] = "features",
    };
    record_member found = 0;
    while (found < OTHER && (*key != *keys[found] || strcmp(key, keys[found]) != 0)) {
        found++;
    }
    return found;
}

static void keep(json_t **place, json_t *value) {
    json_decref(*place);
    *place = json_incref(value);
}

static void summarize_mismatch(qc_row *row, const json_t *mismatch) {
    const json_t *patterns = json_object_get(mismatch, "patterns");
    row->elements = bounded(json_object_get(mismatch, "elements"));
    for (size_t i = 0; i < json_array_size(patterns); i++) {
        qc_row_add_pattern(row, qc_pattern_parse(qc_json_text(json_array_get(patterns, i), "id")));
    }
}

/* Gives whether the row now holds all that the member says. */
static bool take_member(qc_table *table, partial_record *record, record_member which,
                        json_t *value) {
    qc_row *row = &record->row;
    switch (which) {
    case NAME:
        keep(&record->name, value);
        return true;
    case STATUS:
        keep(&record->status, value);
        return true;
    case SECONDS:
        row->seconds = bounded(value);
        return true;
    case REASON:
        row->reason = qc_dictionary_add(&table->reasons, text_of(value));
        return true;
    case MUST_PASS:
        row->must_pass = json_is_true(value);
        return true;
    case SINCE:
        row->since = (uint8_t)fminf(bounded(value), UINT8_MAX);
        return true;
    case RAW_STATUS:
        row->raw = qc_status_parse(text_of(value));
        return true;
    case SKIP_KIND:
        row->skip_kind = qc_skip_kind_parse(text_of(value));
        return row->skip_kind != QC_SKIP_KIND_NONE;
    case BEFORE:
        row->before = qc_status_parse(text_of(value));
        return true;
    case CHANGE:
        row->change = qc_run_change_parse(text_of(value));
        return true;
    case MEDIAN_BEFORE:
        row->median_before = bounded(value);
        return true;
    case FACETS: /* it is no object */
    case GROUP:  /* groups are found anew */
        return true;
    case PROOF:
        row->weak = json_is_true(json_object_get(value, "weak"));
        return false;
    case MISMATCH:
        summarize_mismatch(row, value);
        return false;
    case TIMING:
        row->timed = json_is_object(value);
        return false;
    case FEATURES:
        keep(&record->features, value);
        return false;
    case CHOSEN_KERNEL:
        keep(&record->chosen_kernel, value);
        return false;
    default:
        return false;
    }
}

/* The member goes on as the file spelled it, unless that took several lines. */
static bool add_detail(case_reader *self, qc_extent *extent, const qc_json_key *key,
                       const char *text, const json_t *value) {
    qc_details_file *details = self->table->details;
    size_t size = (size_t)(qc_json_stream_reached(self->stream) - text);
    char *compact = NULL;
    if (memchr(text, '\n', size)) {
        text = compact = qc_allocated(json_dumps(value, QC_JSON_FLAGS));
        size = strlen(compact);
    }
    bool ok = qc_details_append(details, extent, extent->size ? "," : "{", 1, self->error) &&
              qc_details_append(details, extent, key->text, key->size, self->error) &&
              qc_details_append(details, extent, ":", 1, self->error) &&
              qc_details_append(details, extent, text, size, self->error);
    free(compact);
    return ok;
}

static bool read_member(case_reader *self, partial_record *record, const qc_json_key *key) {
    record_member which = find_member(key->name);
    if (which == FACETS && qc_json_stream_accept(self->stream, '{')) {
        return read_facets(self, &record->row);
    }
    const char *text = qc_json_stream_here(self->stream);
    bool common = which == FEATURES || (which != NAME && which != SECONDS && which < MEDIAN_BEFORE);
    json_t *value = common ? qc_json_stream_common_value(self->stream, self->error)
                           : qc_json_stream_value(self->stream, self->error);
    bool ok = value && (take_member(self->table, record, which, value) ||
                        add_detail(self, &record->row.details, key, text, value));
    json_decref(value);
    return ok;
}

static bool read_members(case_reader *self, partial_record *record) {
    if (!qc_json_stream_expect(self->stream, '{', self->error)) {
        return false;
    }
    do {
        qc_json_key key;
        json_t *string = qc_json_stream_key(self->stream, &key, self->error);
        bool ok = string && read_member(self, record, &key);
        json_decref(string);
        if (!ok) {
            return false;
        }
    } while (qc_json_stream_accept(self->stream, ','));
    return qc_json_stream_expect(self->stream, '}', self->error);
}

static bool finish_record(case_reader *self, partial_record *record) {
    qc_row *row = &record->row;
    row->status = qc_status_parse(text_of(record->status));
    if (row->status == QC_STATUS_COUNT) {
        return qc_error_set(self->error, "%.300s has the unknown status \"%.100s\"",
                            text_of(record->name), text_of(record->status));
    }
    row->raw = qc_status_raw(row->status, row->raw);
    if (json_is_array(record->features)) {
        qc_strings features = {0};
        qc_strings_add_json(&features, record->features);
        qc_table_add_features(self->table, row, &features);
        qc_strings_free(&features);
    }
    return (!row->details.size ||
            qc_details_append(self->table->details, &row->details, "}", 1, self->error)) &&
           qc_row_set_facet(self->table, row, "chosen_kernel", text_of(record->chosen_kernel),
                            self->error) &&
           qc_table_append(self->table, row, text_of(record->name), self->error);
}

static bool read_record(case_reader *self) {
    partial_record record = {.row = {.facets = (uint16_t[QC_MAX_FACETS]){0},
                                     .raw = QC_STATUS_COUNT,
                                     .before = QC_STATUS_COUNT}};
    qc_json_stream_here(self->stream);
    self->stream->held = true;
    bool ok = read_members(self, &record) && finish_record(self, &record);
    self->stream->held = false;
    json_decref(record.name);
    json_decref(record.status);
    json_decref(record.chosen_kernel);
    json_decref(record.features);
    return ok;
}

bool qc_cases_read(qc_json_stream *stream, qc_table *table, qc_error *error) {
    if (!qc_json_stream_expect(stream, '[', error)) {
        return false;
    }
    if (qc_json_stream_accept(stream, ']')) {
        return true;
    }
    case_reader self = {.stream = stream, .table = table, .error = error};
    bool ok;
    do {
        ok = read_record(&self);
    } while (ok && qc_json_stream_accept(stream, ','));
    qc_dictionary_free(&self.facet_texts);
    free(self.facets);
    return ok && qc_json_stream_expect(stream, ']', error);
}

json_t *qc_row_details_json(const qc_table *table, const qc_row *row) {
    char *text = qc_details_text(table->details, row->details);
    json_t *details = text ? json_loads(text, 0, NULL) : NULL;
    free(text);
    return details ? details : json_object();
}

/* ---- Writing ---- */

static char *encode(const char *text) {
    json_t *string = qc_text_json(text);
    char *dumped = qc_allocated(json_dumps(string, QC_JSON_FLAGS));
    json_decref(string);
    return dumped;
}

/* `,"key":"value"` for each value of a column, since they come back in every record. */
static qc_strings encode_facets(const qc_table *table, uint32_t column) {
    qc_strings members = {0};
    char *key = encode(table->keys.texts[column]);
    for (uint32_t i = 0; i < table->values[column].count; i++) {
        char *value = encode(table->values[column].texts[i]);
        qc_sentences_add(&members, ",%s:%s", key, value);
        free(value);
    }
    free(key);
    return members;
}

/* Names of statuses and kinds need no escapes. */
static void write_optional_members(FILE *file, const qc_row *row) {
    if (row->raw != row->status) {
        fprintf(file, ",\"raw_status\":\"%s\"", qc_status_name(row->raw));
    }
    if (row->skip_kind) {
        fprintf(file, ",\"skip_kind\":\"%s\"", qc_skip_kind_name(row->skip_kind));
    }
    if (row->must_pass) {
        fputs(",\"must_pass\":true", file);
    }
    if (row->since) {
        fprintf(file, ",\"since\":%d", row->since);
    }
    if (row->group) {
        fprintf(file, ",\"group\":%d", row->group - 1);
    }
    if (row->before != QC_STATUS_COUNT) {
        fprintf(file, ",\"before\":\"%s\"", qc_status_name(row->before));
    }
    if (row->change) {
        fprintf(file, ",\"change\":\"%s\"", qc_run_change_name(row->change));
    }
    if (row->median_before > 0) {
        fprintf(file, ",\"median_before\":%g", row->median_before);
    }
}

static bool write_record(FILE *file, const qc_table *table, const qc_row *row,
                         const qc_strings *facets) {
    char *reason = row->reason ? encode(qc_row_reason(table, row)) : NULL;
    QC_PRINT(file, "{\"name\":\"", row->name, "\",\"status\":\"", qc_status_name(row->status),
             "\",\"seconds\":", qc_seconds(row->seconds).text,
             ",\"reason\":", reason ? reason : "\"\"");
    free(reason);
    write_optional_members(file, row);
    fputs(",\"facets\":{", file);
    bool first = true;
    for (uint32_t column = 0; column < table->keys.count; column++) {
        if (qc_row_value(row, column)) {
            fputs(facets[column].items[qc_row_value(row, column) - 1] + first, file);
            first = false;
        }
    }
    char *details = qc_details_text(table->details, row->details);
    if (!details) {
        return false;
    }
    /* The details' own closing brace ends the record. */
    fputs(*details ? "}," : "}}", file);
    fputs(*details ? details + 1 : "", file);
    free(details);
    return true;
}

bool qc_cases_write(FILE *file, const qc_table *table) {
    qc_strings facets[QC_MAX_FACETS] = {0};
    for (uint32_t column = 0; column < table->keys.count; column++) {
        facets[column] = encode_facets(table, column);
    }
    fputc('[', file);
    bool ok = true;
    for (size_t i = 0; ok && i < table->count; i++) {
        fputs(i ? ",\n    " : "\n    ", file);
        ok = write_record(file, table, &table->rows[i], facets);
    }
    fputs("\n  ]", file);
    for (uint32_t column = 0; column < table->keys.count; column++) {
        qc_strings_free(&facets[column]);
    }
    return ok;
}
