/* index.html: the files of page/, with the run's data between them. */
#include "reports/render/page.h"
#include "reports/results/bench.h"
#include "reports/results/wording.h"

#include <stdlib.h>
#include <string.h>

#define MAX_DATA_BYTES 23000000
#define MAX_TABLE_BYTES 19000000
#define MAX_DETAIL_BYTES 8000000
#define MAX_CELLS 2000000
#define MAX_ROWS 500000

extern const char qc_page_html[], qc_page_base_css[], qc_page_views_css[], qc_page_bench_js[],
    qc_page_cases_js[], qc_page_coverage_js[], qc_page_data_js[], qc_page_detail_js[],
    qc_page_dom_js[], qc_page_main_js[], qc_page_overview_js[], qc_page_pictures_js[],
    qc_page_route_js[], qc_page_run_js[];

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

size_t qc_page_json(FILE *file, const json_t *value) {
    sink to = {file, 0};
    json_dump_callback(value, take_json, &to, QC_JSON_FLAGS);
    return to.size;
}

static void set_owned(json_t *object, const char *key, char *text) {
    json_object_set_new(object, key, qc_text_json(text));
    free(text);
}

static char *quote_command(const json_t *words) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = open_memstream(&text, &size);
    for (size_t i = 0; file && i < json_array_size(words); i++) {
        fputs(i ? " " : "", file);
        qc_text_print_shell(file, qc_string(json_array_get(words, i)));
    }
    if (file) {
        fclose(file);
    }
    return text;
}

static json_t *list_devices(const qc_report *report) {
    json_t *devices = json_array();
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        json_t *device = json_copy(results->header);
        set_owned(device, "program", qc_describe_program(results));
        set_owned(device, "options", qc_describe_options(results));
        set_owned(device, "command", quote_command(qc_results_member(results, "command")));
        json_array_append_new(devices, device);
    }
    return devices;
}

static json_t *gather_data(const qc_report *report) {
    json_t *data = json_pack("{si so so?}", "gate", qc_report_gate(report), "devices",
                             list_devices(report), "bench", qc_bench_json(report));
    size_t most = report->count > MAX_CELLS / MAX_ROWS ? MAX_CELLS / report->count : MAX_ROWS;
    for (;;) {
        qc_rows rows = qc_rows_select(report, most);
        json_object_set_new(data, "table", qc_rows_pack(&rows));
        size_t size = qc_page_json(NULL, data);
        if (size <= MAX_TABLE_BYTES || !most) {
            size_t room = size < MAX_DATA_BYTES ? MAX_DATA_BYTES - size : 0;
            json_object_set_new(
                data, "details",
                qc_rows_details(&rows, room < MAX_DETAIL_BYTES ? room : MAX_DETAIL_BYTES));
            free(rows.cells);
            return data;
        }
        most = (rows.count < most ? rows.count : most) * 2 / 3;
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
    const char *const scripts[] = {qc_page_dom_js,      qc_page_data_js,     qc_page_route_js,
                                   qc_page_overview_js, qc_page_coverage_js, qc_page_cases_js,
                                   qc_page_pictures_js, qc_page_detail_js,   qc_page_bench_js,
                                   qc_page_run_js,      qc_page_main_js};
    const char *page = print_until(file, qc_page_html, "/* styles */");
    fputs(qc_page_base_css, file);
    fputs(qc_page_views_css, file);
    page = print_until(file, page, "/* data */");
    json_t *data = gather_data(content);
    qc_page_json(file, data);
    json_decref(data);
    page = print_until(file, page, "/* scripts */");
    for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
        fputs(scripts[i], file);
    }
    fputs(page, file);
    return true;
}
