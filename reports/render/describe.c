#include "reports/render/describe.h"

#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

char *qc_describe_device(const qc_header *header) {
    const char *driver = qc_or_empty(header->device->driver_name);
    const char *version = qc_or_empty(header->device->driver_version);
    const char *label = qc_or_empty(header->label);
    return qc_format("%.200s%s%.100s%s%.100s%s%.100s%s", qc_or_empty(header->device->name),
                     *driver || *version ? ", " : "", driver, *driver && *version ? " " : "",
                     version, *label ? " [" : "", label, *label ? "]" : "");
}

char *qc_describe_counts(const qc_results *results) {
    qc_strings parts = {0};
    for (qc_status status = 0; status < QC_STATUS_COUNT; status++) {
        size_t count = results->status_counts[status];
        if (count || status == QC_STATUS_PASS) {
            qc_sentences_add(&parts, "%s %s", qc_number(count).text, qc_status_name(status));
        }
    }
    char *text = qc_join(&parts, ", ", QC_STATUS_COUNT);
    qc_strings_free(&parts);
    return text;
}

char *qc_describe_status(const qc_row *row) {
    const char *status = qc_status_name(row->status);
    if (row->change == QC_RUN_CHANGE_NONE) {
        return qc_duplicate(status);
    }
    if (row->change == QC_RUN_CHANGE_ADDED_FAILURE) {
        return qc_format("%s (added in suite version %d)", status, row->since);
    }
    return qc_format("%s (%s, was %s)", status, qc_run_change_name(row->change),
                     qc_status_name(row->before));
}

static char *quote_words(const char *const *words, size_t count) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    for (size_t i = 0; i < count; i++) {
        fputs(i ? " " : "", file);
        qc_text_print_shell(file, words[i]);
    }
    fclose(file);
    return qc_allocated(text);
}

char *qc_describe_command_line(const qc_header *header) {
    return quote_words(header->command, qc_header_list(header->command).count);
}

char *qc_describe_program(const qc_header *header) {
    const char *program = header->command ? qc_or_empty(header->command[0]) : "";
    return *program ? quote_words(&program, 1) : qc_duplicate("qconform");
}

static void print_option(FILE *file, const char *option, const char *value) {
    if (value && *value) {
        fprintf(file, " %s ", option);
        qc_text_print_shell(file, value);
    }
}

char *qc_describe_options(const qc_header *header) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    print_option(file, "--driver", header->manifest);
    print_option(file, "--device", header->device_argument);
    print_option(file, "--backend", header->backend_library);
    for (const char *const *option = header->backend_options; option && *option; option++) {
        print_option(file, "--backend-option", *option);
    }
    print_option(file, "--shader-dir", header->shader_dir);
    print_option(file, "--fault", header->fault);
    if (header->seed) {
        fprintf(file, " --seed %" PRIu64, header->seed);
    }
    if (header->repeat) {
        fprintf(file, " --repeat %" PRIu32, header->repeat);
    }
    if (header->timeout > 0) {
        fprintf(file, " --timeout %g", header->timeout);
    }
    fputs(header->validate ? " --validate" : "", file);
    fclose(file);
    return qc_allocated(text);
}

char *qc_describe_data(const qc_header *header) {
    char *text = NULL;
    size_t size = 0;
    FILE *file = qc_allocated(open_memstream(&text, &size));
    for (const char *const *word = header->command; word && *word; word++) {
        /* It may be abbreviated, and no other option starts with these letters. */
        if (strncmp(*word, "--da", strlen("--da")) == 0) {
            print_option(file, "--data", strchr(*word, '=') ? strchr(*word, '=') + 1 : word[1]);
        }
    }
    fclose(file);
    return qc_allocated(text);
}

char *qc_describe_command(const qc_header *header, const char *verb, const char *name) {
    char *program = qc_describe_program(header);
    char *options = qc_describe_options(header);
    /* Such a name is only a hash of the file's text. */
    const bool needs_file = strncmp(name, "program.text.", strlen("program.text.")) == 0;
    char *data = strstr(name, ".data-") ? qc_describe_data(header) : qc_duplicate("");
    char *command = qc_format("%s %s %s%s%s --out qconform-%s", program, verb,
                              needs_file ? "--program FILE" : name, data, options,
                              strcmp(verb, "run") == 0 ? "rerun" : verb);
    free(data);
    free(program);
    free(options);
    return command;
}
