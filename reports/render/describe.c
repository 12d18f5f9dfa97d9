#include "reports/render/formats.h"
#include "reports/results/wording.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

char *qc_describe_device(const qc_results *results) {
    const json_t *device = qc_results_member(results, "device");
    const char *driver = qc_string_at(device, "driver_name");
    const char *version = qc_string_at(device, "driver_version");
    const char *label = qc_string_at(results->header, "label");
    return qc_format("%.200s%s%.100s%s%.100s%s%.100s%s", qc_string_at(device, "name"),
                     *driver || *version ? ", " : "", driver, *driver && *version ? " " : "",
                     version, *label ? " [" : "", label, *label ? "]" : "");
}

char *qc_describe_counts(const qc_results *results) {
    json_t *parts = json_array();
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        const char *name = qc_status_name(status);
        size_t count = qc_count_at(qc_results_member(results, "counts"), name);
        if (count || status == QC_STATUS_PASS) {
            json_array_append_new(parts, qc_sentence("%s %s", qc_number(count).text, name));
        }
    }
    char *text = qc_join(parts, ", ", QC_STATUS_COUNT);
    json_decref(parts);
    return text;
}

char *qc_describe_program(const qc_results *results) {
    const char *program = qc_string(json_array_get(qc_results_member(results, "command"), 0));
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    qc_text_print_shell(file, *program ? program : "qconform");
    fclose(file);
    return qc_allocated(text);
}

static void print_option(FILE *file, const char *option, const json_t *value) {
    if (*qc_string(value)) {
        fprintf(file, " %s ", option);
        qc_text_print_shell(file, qc_string(value));
    } else if (json_integer_value(value) > 0) {
        fprintf(file, " %s %lld", option, (long long)json_integer_value(value));
    } else if (json_real_value(value) > 0) {
        fprintf(file, " %s %g", option, json_real_value(value));
    } else if (json_is_true(value)) {
        fprintf(file, " %s", option);
    }
}

char *qc_describe_options(const qc_results *results) {
    static const char *const options[][2] = {
        {"manifest", "--driver"},
        {"device_argument", "--device"},
        {"backend_library", "--backend"},
        {"backend_options", "--backend-option"},
        {"shader_dir", "--shader-dir"},
        {"fault", "--fault"},
        {"seed", "--seed"},
        {"repeat", "--repeat"},
        {"timeout", "--timeout"},
        {"validate", "--validate"},
    };
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    for (size_t i = 0; i < sizeof options / sizeof *options; i++) {
        const json_t *value = qc_results_member(results, options[i][0]);
        print_option(file, options[i][1], value);
        for (size_t j = 0; j < json_array_size(value); j++) {
            print_option(file, options[i][1], json_array_get(value, j));
        }
    }
    fclose(file);
    return qc_allocated(text);
}

char *qc_describe_command(const qc_results *results, const char *verb, const char *name) {
    char *program = qc_describe_program(results);
    char *options = qc_describe_options(results);
    char *command = qc_format("%s %s %s%s --out qconform-%s", program, verb, name, options,
                              strcmp(verb, "run") == 0 ? "rerun" : verb);
    free(program);
    free(options);
    return command;
}

bool qc_case_fails_gate(const qc_results *results, const qc_case *item) {
    if (json_is_object(qc_results_member(results, "against"))) {
        return item->change != QC_CHANGE_NONE && item->change != QC_CHANGE_FIX;
    }
    return !qc_status_expected(item->status);
}
