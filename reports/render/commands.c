#include "reports/render/commands.h"

#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A case that failed only at times runs this often. */
#define FLAKE_REPEATS 64

typedef struct text_file {
    FILE *file;
    char *text;
    size_t size;
} text_file;

static FILE *open_text(text_file *self) {
    *self = (text_file){0};
    return self->file = qc_allocated(open_memstream(&self->text, &self->size));
}

static char *close_text(text_file *self) {
    fclose(self->file);
    return qc_allocated(self->text);
}

static void print_option(FILE *file, const char *option, const char *value) {
    if (value && *value) {
        fprintf(file, " %s ", option);
        qc_text_print_shell(file, value);
    }
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

/* ---- The recorded command line ---- */

/* Options may be abbreviated, down to `least` characters. */
static bool is_option(const char *word, const char *option, size_t least) {
    const size_t length = strcspn(word, "=");
    return length >= least && strncmp(word, option, length) == 0;
}

/* Gives the value of the option at `*word`, and moves on to it if it is the next word. */
static const char *take_value(const char *const **word) {
    const char *equals = strchr(**word, '=');
    if (equals || !(*word)[1]) {
        return equals ? equals + 1 : "";
    }
    return *++*word;
}

/* FNV-1a, which is as short in the page's script. */
static uint32_t hash_more(uint32_t hash, const char *text) {
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 16777619u;
    }
    return hash;
}

static uint32_t hash_out_folder(const qc_header *header) {
    uint32_t hash = 2166136261u;
    for (const char *const *word = header->command; word && *word; word++) {
        if (is_option(*word, "--out", 3)) {
            hash = hash_more(hash, take_value(&word));
        }
    }
    return hash;
}

uint32_t qc_command_salt(const qc_header *header) {
    return hash_more(hash_out_folder(header), header->slug);
}

static void print_out(FILE *file, const char *verb, uint32_t hash) {
    fprintf(file, " --out qconform-%s-%06" PRIx32, strcmp(verb, "run") == 0 ? "rerun" : verb,
            hash & 0xffffff);
}

static bool is_overridden_by_driver_option(const char *setting) {
    return starts_with(setting, "VK_") && !starts_with(setting, "VK_LOADER_");
}

static void print_program(FILE *file, const qc_header *header, bool names_driver) {
    for (const char *const *setting = header->environment; setting && *setting; setting++) {
        const size_t name = strspn(*setting, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_");
        if (name && (*setting)[name] == '=' &&
            !(names_driver && is_overridden_by_driver_option(*setting))) {
            fprintf(file, "%.*s=", (int)name, *setting);
            qc_text_print_shell(file, *setting + name + 1);
            fputc(' ', file);
        }
    }
    const char *program = header->command ? qc_or_empty(header->command[0]) : "";
    qc_text_print_shell(file, *program ? program : "qconform");
}

static void print_word(FILE *file, const char *word) {
    fputc(' ', file);
    qc_text_print_shell(file, word);
}

char *qc_command_line(const qc_header *header) {
    text_file line;
    FILE *file = open_text(&line);
    const qc_strings words = qc_header_list(header->command);
    if (words.count) {
        print_program(file, header, false);
    }
    for (size_t i = 1; i < words.count; i++) {
        print_word(file, words.items[i]);
    }
    return close_text(&line);
}

/* A bare name means the newest version, which a resumed run or an older release did not have. */
static void print_suite(FILE *file, const char *option, const char *suite, uint32_t version) {
    char *fixed =
        strchr(suite, '@') ? qc_duplicate(suite) : qc_format("%s@%" PRIu32, suite, version);
    print_option(file, option, fixed);
    free(fixed);
}

char *qc_command_again(const qc_header *header) {
    if (qc_header_list(header->command).count < 2) {
        return qc_duplicate("");
    }
    text_file line;
    FILE *file = open_text(&line);
    print_program(file, header, false);
    bool names_suite = false;
    for (const char *const *word = header->command + 1; *word; word++) {
        const bool is_suite = is_option(*word, "--suite", 4);
        if (is_option(*word, "--out", 3) || is_option(*word, "--trace", 4) ||
            (is_option(*word, "--shard", 6) && !header->shard_count)) {
            take_value(&word);
        } else if (is_suite || is_option(*word, "--default-suite", 5)) {
            print_suite(file, is_suite ? "--suite" : "--default-suite", take_value(&word),
                        header->suite_version);
            names_suite = true;
        } else if (!is_option(*word, "--resume", 5)) {
            print_word(file, *word);
        }
    }
    if (header->suite && !names_suite) {
        print_suite(file, "--suite", header->suite, header->suite_version);
    }
    print_out(file, "run", hash_out_folder(header));
    return close_text(&line);
}

/* ---- One case ---- */

char *qc_command_program(const qc_header *header) {
    text_file line;
    print_program(open_text(&line), header, header->manifest != NULL);
    return close_text(&line);
}

char *qc_command_options(const qc_header *header) {
    text_file line;
    FILE *file = open_text(&line);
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
    return close_text(&line);
}

char *qc_command_data(const qc_header *header) {
    text_file line;
    FILE *file = open_text(&line);
    for (const char *const *word = header->command; word && *word; word++) {
        if (is_option(*word, "--data", 4)) {
            print_option(file, "--data", take_value(&word));
        }
    }
    return close_text(&line);
}

static void print_case(FILE *file, const qc_table *table, const char *name) {
    if (!starts_with(name, "program.text.")) {
        print_word(file, name);
        return;
    }
    /* Such a name is only a hash of the file's text. */
    const qc_row *row = qc_table_find(table, name);
    const char *path = row ? qc_row_facet(table, row, QC_FILE_FACET) : "";
    print_option(file, "--program", *path ? path : "FILE");
}

static qc_record details_of(const qc_table *table, const char *name) {
    const qc_row *row = qc_table_find(table, name);
    return row ? qc_row_details(table, row) : (qc_record){0};
}

static void print_owned(FILE *file, char *text) {
    fputs(text, file);
    free(text);
}

char *qc_command_for_case(const qc_results *results, const char *verb, const char *name) {
    const qc_header *header = &results->header;
    const qc_row *row = qc_table_find(&results->table, name);
    qc_record details = details_of(&results->table, name);
    const char *before = strcmp(verb, "run") == 0 ? details.needs_case : NULL;
    text_file line;
    FILE *file = open_text(&line);
    print_owned(file, qc_command_program(header));
    const bool reruns = strcmp(verb, "run") == 0;
    print_word(file, header->compile_only && reruns ? "compile" : verb);
    fputs(header->compile_only && !reruns ? " --compile-only" : "", file);
    if (before) {
        print_case(file, &results->table, before);
    }
    print_case(file, &results->table, name);
    fputs(before ? " --in-order --jobs 1" : "", file);
    if (row && row->raw == QC_STATUS_FLAKE && !header->repeat) {
        fprintf(file, " --repeat %d", FLAKE_REPEATS);
    }
    if (strstr(name, ".data-") || (before && strstr(before, ".data-"))) {
        print_owned(file, qc_command_data(header));
    }
    print_owned(file, qc_command_options(header));
    print_out(file, verb, hash_more(qc_command_salt(header), name));
    qc_record_free(&details);
    return close_text(&line);
}

char *qc_command_for_example(const qc_results *results, const char *name) {
    qc_record details = details_of(&results->table, name);
    char *command = qc_command_for_case(results, details.needs_case ? "run" : "shrink", name);
    qc_record_free(&details);
    return command;
}
