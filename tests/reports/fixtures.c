#include "tests/reports/fixtures.h"

#include "util/memory.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int enter_scratch(void **state) {
    char *folder = strdup(P_tmpdir "/qconform-test-XXXXXX");
    *state = folder;
    return folder && mkdtemp(folder) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *about, int type, struct FTW *walk) {
    (void)about, (void)type, (void)walk;
    return remove(path);
}

int leave_scratch(void **state) {
    int outcome = nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return outcome;
}

const char *write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
    return path;
}

qc_name_set name_set(const char *names) {
    qc_name_set set = {0};
    char name[64];
    for (int used; sscanf(names, "%63s%n", name, &used) == 1; names += used) {
        qc_name_set_add(&set, name);
    }
    return set;
}

qc_results *make_results(qc_header header, const qc_lists *lists, const char *cases) {
    qc_results *results = qc_results_new(&header);
    qc_error error;
    char word[64];
    for (int used; sscanf(cases, "%63s%n", word, &used) == 1; cases += used) {
        char *rest = word;
        const char *name = strsep(&rest, "=");
        const char *status = strsep(&rest, ":");
        qc_record record = {.name = qc_duplicate(name),
                            .status = qc_status_parse(status),
                            .skip_kind = qc_skip_kind_parse(rest),
                            .description = qc_duplicate(name)};
        qc_record_add_facet(&record, "op", "conv");
        qc_record_add_facet(&record, "kernel", name);
        assert_true(qc_results_add(results, &record, *name != 'x', &error));
        qc_record_free(&record);
    }
    qc_lists_apply(lists, results);
    assert_true(qc_results_finish(results, 1, &error));
    return results;
}

qc_report report_of(qc_results *first, qc_results *second) {
    qc_report report = {0};
    qc_report_add(&report, first);
    if (second) {
        qc_report_add(&report, second);
    }
    return report;
}

qc_lists *load_lists(const char *baseline, const char *flakes, const char *skips, qc_error *error) {
    const qc_list_files files = {.baselines =
                                     (const char *[]){write_file("baseline", baseline), NULL},
                                 .flakes = (const char *[]){write_file("flakes", flakes), NULL},
                                 .skips = (const char *[]){write_file("skips", skips), NULL}};
    const qc_identity *device = &(qc_identity){0};
    qc_lists *loaded = NULL;
    qc_lists_load(&files, &device, (const char *[]){"device"}, 1, &loaded, error);
    return loaded;
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part)) {
        fail_msg("\"%s\" is not in \"%s\"", part, text);
    }
}
