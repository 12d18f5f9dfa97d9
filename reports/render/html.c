#include "reports/render/html.h"

#include "reports/render/commands.h"
#include "reports/render/describe.h"
#include "reports/render/page_columns.h"
#include "reports/render/page_pipelines_json.h"
#include "reports/results/files/bench_json.h"
#include "reports/results/files/cases_json.h"
#include "reports/results/files/results_json.h"
#include "reports/results/record_json.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DATA_BYTES 23000000
#define MAX_TABLE_BYTES 19000000
#define MAX_DETAIL_BYTES 8000000
#define MAX_DESCRIPTION_BYTES 6000000
#define MAX_CELLS 2000000
#define MAX_ROWS 500000

extern const char qc_page_html[], qc_page_base_css[], qc_page_views_css[], qc_page_bench_js[],
    qc_page_cases_js[], qc_page_commands_js[], qc_page_coverage_js[], qc_page_data_js[],
    qc_page_detail_js[], qc_page_dom_js[], qc_page_filters_js[], qc_page_groups_js[],
    qc_page_main_js[], qc_page_matrix_js[], qc_page_navigation_js[], qc_page_overview_js[],
    qc_page_pictures_js[], qc_page_route_js[], qc_page_run_js[], qc_page_statement_js[],
    qc_page_statistics_js[];

typedef struct sink {
    FILE *file;
    size_t size;
} sink;

/* With no "<" in it, no text can end the script element that holds it. */
static int take_json(const char *text, size_t size, void *user) {
    sink *to = user;
    for (const char *end = text + size; text < end;) {
        const char *angle = memchr(text, '<', (size_t)(end - text));
        size_t plain = (size_t)((angle ? angle : end) - text);
        const char *escape = angle ? "\\u003c" : "";
        if (to->file) {
            fwrite(text, 1, plain, to->file);
            fputs(escape, to->file);
        }
        to->size += plain + strlen(escape);
        text += plain + (angle != NULL);
    }
    return 0;
}

/* Gives the bytes that a value takes in the page. With no file, it only counts them. */
static size_t print_json(FILE *file, const json_t *value) {
    sink to = {file, 0};
    json_dump_callback(value, take_json, &to, QC_JSON_FLAGS);
    return to.size;
}

static void set_owned(json_t *object, const char *key, char *text) {
    json_object_set_new(object, key, qc_text_json(text));
    free(text);
}

/* An object for each device, from a row's number to the record's details, in `budget` bytes. */
static json_t *list_details(const qc_page_rows *rows, size_t budget) {
    json_t *devices = json_array();
    for (size_t device = 0; device < rows->report->count; device++) {
        json_array_append_new(devices, json_object());
    }
    size_t count;
    qc_page_place *places = qc_page_rank_details(rows, &count);
    for (size_t i = 0, spent = 0; i < count; i++) {
        const qc_table *table = &rows->report->devices[places[i].device]->table;
        const qc_row *row = qc_page_cell(rows, places[i].row, places[i].device);
        json_t *details =
            json_pack("{ss so sf}", "name", row->name, "reason",
                      qc_text_json(qc_row_reason(table, row)), "seconds", row->seconds);
        json_object_update_new(details, qc_row_details_json(table, row));
        /* A script cannot tell 1.0 from 1. */
        json_t *mismatch = json_object_get(details, "mismatch");
        if (json_is_real(json_object_get(mismatch, "largest_error"))) {
            json_object_set_new(mismatch, "floats", json_true());
        }
        char key[24];
        spent += sizeof key + print_json(NULL, details);
        if (spent > budget) {
            json_decref(details);
            break;
        }
        snprintf(key, sizeof key, "%zu", places[i].row);
        json_object_set_new(json_array_get(devices, places[i].device), key, details);
    }
    free(places);
    return devices;
}

static void mark_groups(json_t *groups, const qc_results *results) {
    qc_ranked_group *ranked = qc_groups_rank(results);
    for (size_t i = 0; i < results->group_count; i++) {
        json_t *group = json_array_get(groups, (size_t)(ranked[i].group - results->groups));
        json_object_set_new(group, "failing", json_integer((json_int_t)ranked[i].failing));
        json_object_set_new(group, "example", qc_text_json(ranked[i].example));
        const qc_group_command next = qc_command_for_group(results, &ranked[i]);
        json_object_set_new(group, "verb", json_string(next.verb));
        set_owned(group, "command", next.text);
    }
    free(ranked);
}

/* From each file of --program to its path as a word of the shell. */
static json_t *list_files(const qc_table *table) {
    json_t *files = json_object();
    const uint32_t column = qc_table_column(table, QC_FILE_FACET);
    for (uint32_t i = 0; column < QC_MAX_FACETS && i < table->values[column].count; i++) {
        char *path = qc_text_as_utf8(table->values[column].texts[i]);
        set_owned(files, path, qc_command_word(table->values[column].texts[i]));
        free(path);
    }
    return files;
}

static json_t *list_devices(const qc_report *report) {
    json_t *devices = json_array();
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        const qc_header *header = &results->header;
        json_t *device = qc_results_to_json(results);
        set_owned(device, "program", qc_command_program(header));
        set_owned(device, "options", qc_command_options(header));
        set_owned(device, "data", qc_command_data(header));
        set_owned(device, "again", qc_command_again(header));
        set_owned(device, "command_line", qc_command_line(header));
        json_object_set_new(device, "files", list_files(&results->table));
        json_object_set_new(device, "salt", json_integer(qc_command_salt(header)));
        json_object_set_new(device, "caveats", qc_strings_json(results->caveats.items));
        if (results->against) {
            set_owned(device, "earlier_run", qc_describe_earlier_run(results->against));
        }
        mark_groups(json_object_get(device, "groups"), results);
        json_array_append_new(devices, device);
    }
    return devices;
}

static size_t at_most(size_t size, size_t limit) {
    return size < limit ? size : limit;
}

static json_t *gather_data(const qc_page *page) {
    const qc_report *report = page->report;
    json_t *data = json_pack("{si so so?}", "gate", qc_report_gate(report), "devices",
                             list_devices(report), "bench", qc_bench_to_json(report));
    json_object_set_new(data, "folder", qc_text_json(page->folder));
    json_object_set_new(data, "pipelines", qc_page_pipelines_json(report));
    size_t most = report->count > MAX_CELLS / MAX_ROWS ? MAX_CELLS / report->count : MAX_ROWS;
    for (;;) {
        qc_page_rows rows = qc_page_rows_select(report, most);
        json_object_set_new(data, "table", qc_page_columns_json(&rows));
        size_t size = print_json(NULL, data);
        if (size <= MAX_TABLE_BYTES || !most) {
            size_t room = size < MAX_DATA_BYTES ? MAX_DATA_BYTES - size : 0;
            json_t *details = list_details(&rows, at_most(room, MAX_DETAIL_BYTES));
            room -= at_most(room, print_json(NULL, details));
            json_object_set_new(data, "details", details);
            json_object_set_new(
                data, "descriptions",
                qc_page_descriptions_json(&rows, at_most(room, MAX_DESCRIPTION_BYTES)));
            free(rows.cells);
            return data;
        }
        most = at_most(rows.count, most) * 2 / 3;
        free(rows.cells);
    }
}

/* Prints the page up to a marker, and gives what follows the marker. */
static const char *print_until(FILE *file, const char *page, const char *marker) {
    const char *at = strstr(page, marker);
    fwrite(page, 1, (size_t)(at - page), file);
    return at + strlen(marker);
}

bool qc_write_html(FILE *file, const void *content) {
    /* The order in which they run: main.js starts the page. */
    const char *const scripts[] = {
        qc_page_dom_js,        qc_page_data_js,       qc_page_commands_js, qc_page_route_js,
        qc_page_filters_js,    qc_page_navigation_js, qc_page_groups_js,   qc_page_overview_js,
        qc_page_matrix_js,     qc_page_coverage_js,   qc_page_cases_js,    qc_page_pictures_js,
        qc_page_detail_js,     qc_page_bench_js,      qc_page_run_js,      qc_page_statement_js,
        qc_page_statistics_js, qc_page_main_js};
    const char *page = print_until(file, qc_page_html, "/* styles */");
    fputs(qc_page_base_css, file);
    fputs(qc_page_views_css, file);
    page = print_until(file, page, "/* data */");
    json_t *data = gather_data(content);
    print_json(file, data);
    json_decref(data);
    page = print_until(file, page, "/* scripts */");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        fputs(scripts[i], file);
    }
    fputs(page, file);
    return true;
}
