/* libFuzzer's entry to every parser of ours. An input's first byte picks the parser. */
#include "gpu/kernels/kernels.h"
#include "harness/selection/selection.h"
#include "harness/selection/shape_files.h"
#include "harness/session/journal.h"
#include "ref/programs/evaluate.h"
#include "reports/lists/lists.h"
#include "reports/results/report.h"
#include "reports/triage/groups.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

/* In the working directory. */
#define FOLDER "scratch"
#define LIST FOLDER "/list"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void require(bool truth) {
    if (!truth) {
        abort();
    }
}

static void save(const char *path, const char *bytes, size_t size) {
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

static void ignore_facet(void *user, const char *key, const char *value) {
    (void)user;
    require(key && value);
}

/* A canonical name is its own canonical name. */
static void check_spec(void *user, const qc_spec *spec) {
    char name[QC_NAME_CAPACITY];
    char again[QC_NAME_CAPACITY];
    qc_spec parsed;
    qc_error error;
    qc_spec_print(spec, name);
    require(qc_spec_parse(spec->catalogue, name, &parsed, &error));
    qc_spec_print(&parsed, again);
    require(strcmp(name, again) == 0);
    qc_spec_facets(spec, ignore_facet, user);
    char description[QC_DESCRIPTION_CAPACITY];
    qc_spec_describe(spec, description);
}

static void parse_name(const char *name) {
    qc_spec spec;
    qc_error error;
    if (qc_spec_parse(qc_kernels_catalogue(), name, &spec, &error)) {
        check_spec(NULL, &spec);
        qc_spec_shrink(&spec, check_spec, NULL);
    }
}

/* Its printed text is its own printed text, and the evaluator ends on anything that parses. */
static void parse_program(const char *text) {
    qc_program program = {0};
    qc_program again = {0};
    qc_error error;
    if (qc_program_parse(text, &program, &error)) {
        qc_evaluation evaluation;
        qc_program_evaluate(&program, false, &evaluation, &error);
        qc_evaluation_free(&evaluation);
        char *printed = qc_program_text(&program);
        require(qc_program_parse(printed, &again, &error));
        char *reprinted = qc_program_text(&again);
        require(strcmp(printed, reprinted) == 0);
        free(reprinted);
        free(printed);
    }
    qc_program_free(&again);
    qc_program_free(&program);
}

static qc_shape_fate check_shape(void *user, const qc_user_shape *listed, const char *layer,
                                 qc_error *error) {
    require(!strchr(layer, '"'));
    const qc_shape_request request = {qc_kernels_catalogue(), QC_SUITE_VERSION, *listed, NULL, 0};
    return qc_shape_generate(&request, check_spec, user, error);
}

static void parse_lists(qc_list_files files) {
    static const char *const slugs[] = {"device"};
    const qc_identity *device = &(qc_identity){0};
    qc_lists *loaded = NULL;
    qc_error error;
    const char *skip = NULL;
    if (qc_lists_load(&files, &device, slugs, 1, &loaded, &error)) {
        qc_lists_select(loaded, "pack.word.nchw-4c.1x2x3x4", &skip, &error);
        qc_results *results = qc_results_new(&(qc_header){0});
        qc_lists_apply(loaded, results);
        qc_results_free(results);
        qc_lists_free(loaded);
    }
}

static bool add_record(void *results, size_t device, const char *name, qc_record *record,
                       qc_error *error) {
    (void)device;
    if (!record || record->status == QC_STATUS_COUNT) {
        return true;
    }
    qc_replace(&record->name, "%s", name);
    return qc_results_add(results, record, false, error);
}

/* The header is that of the sample among the seeds, so that the rest is reached. */
static void parse_journal(const char *text, size_t size) {
    const qc_identity device = {.name = "Scripted", .driver_version = "1.0", .code_hash = "1"};
    qc_journal_header header = {.command = "run",
                                .options = &(qc_options){0},
                                .selection = {12, 0x565b8b073373b1dc},
                                .backend_name = "scripted",
                                .backend_version = "1",
                                .devices = &(qc_journal_device){.identity = &device},
                                .device_count = 1};
    qc_error error;
    qc_results *results = qc_results_new(&(qc_header){.slug = "device"});
    save(FOLDER "/" QC_JOURNAL_NAME, text, size);
    if (qc_journal_inspect(FOLDER, &header.suite_version, &header.started, &error)) {
        qc_journal_close(qc_journal_open(FOLDER, &header, add_record, results, &error));
    }
    qc_results_finish(results, 0, &error);
    qc_results_free(results);
}

static void parse_results(const char *text, size_t size) {
    qc_error error;
    qc_report report = {0};
    save(FOLDER "/results.json", text, size);
    if (qc_report_load(&report, FOLDER, &error) && qc_report_merge(&report, &error)) {
        require(qc_report_gate(&report) <= 2);
        qc_groups_find(report.devices[0]);
    }
    qc_report_free(&report);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const lists[] = {LIST, NULL};
    if (size-- == 0) {
        return 0;
    }
    char *text = memcpy(qc_allocate(size + 1, 1), data + 1, size);
    qc_error error;
    if (data[0] == 'n') {
        parse_name(text);
    } else if (data[0] == 'p') {
        parse_program(text);
    } else if (data[0] == 's' && !memchr(text, '/', size)) { /* includes stay in the folder */
        save(LIST, text, size);
        qc_shapes_read(LIST, NULL, 0, check_shape, NULL, &error);
    } else if (data[0] == 'b' || data[0] == 'k') {
        save(LIST, text, size);
        parse_lists(data[0] == 'b' ? (qc_list_files){.baselines = lists}
                                   : (qc_list_files){.skips = lists});
    } else if (data[0] == 'j') {
        parse_journal(text, size);
    } else if (data[0] == 'r') {
        parse_results(text, size);
    }
    free(text);
    return 0;
}
