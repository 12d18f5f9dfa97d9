#include "reports/render/commands.h"

#include "reports/results/wording.h"
#include "util/memory.h"
#include "util/text.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define PROGRAM_TEXT "program.text."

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

char *qc_command_word(const char *text) {
    text_file line;
    qc_text_print_shell(open_text(&line), text);
    return close_text(&line);
}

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
    if (!starts_with(name, PROGRAM_TEXT)) {
        print_word(file, name);
        return;
    }
    /* Such a name is only a hash of the file's text. */
    const qc_row *row = qc_table_find(table, name);
    const char *path = row ? qc_row_facet(table, row, QC_FILE_FACET) : "";
    print_option(file, "--program", *path ? path : "FILE");
}

static void print_owned(FILE *file, char *text) {
    fputs(text, file);
    free(text);
}

/* `words` are cases and options. The output folder is named after `subject`. */
static char *make_command(const qc_results *results, const char *verb, const qc_strings *words,
                          const char *subject) {
    qc_header header = results->header;
    header.repeat = qc_strings_has(words, "--repeat") ? 0 : header.repeat;
    text_file line;
    FILE *file = open_text(&line);
    print_owned(file, qc_command_program(&header));
    const bool reruns = strcmp(verb, "run") == 0;
    print_word(file, header.compile_only && reruns ? "compile" : verb);
    fputs(header.compile_only && !reruns ? " --compile-only" : "", file);
    bool needs_data = false;
    for (size_t i = 0; i < words->count; i++) {
        print_case(file, &results->table, words->items[i]);
        needs_data = needs_data || strstr(words->items[i], ".data-");
    }
    if (needs_data) {
        print_owned(file, qc_command_data(&header));
    }
    print_owned(file, qc_command_options(&header));
    print_out(file, verb, hash_more(qc_command_salt(&header), subject));
    return close_text(&line);
}

char *qc_command_for_case(const qc_results *results, const char *verb, const char *name) {
    const qc_row *row = qc_table_find(&results->table, name);
    qc_record details = row ? qc_row_details(&results->table, row) : (qc_record){0};
    qc_strings words = {0};
    if (details.needs_case) {
        qc_strings_add_all(&words, (const char *[]){details.needs_case, name, "--in-order", NULL});
    } else {
        qc_strings_add(&words, name);
    }
    if (row && row->raw == QC_STATUS_FLAKE && !results->header.repeat) {
        qc_strings_add(&words, "--repeat");
        qc_sentences_add(&words, "%d", QC_UNSTEADY_REPEATS);
    }
    char *command = make_command(results, verb, &words, name);
    qc_strings_free(&words);
    qc_record_free(&details);
    return command;
}

static bool needs_another_case(const qc_table *table, const char *name) {
    const qc_row *row = qc_table_find(table, name);
    qc_record details = row ? qc_row_details(table, row) : (qc_record){0};
    const bool needs = details.needs_case != NULL;
    qc_record_free(&details);
    return needs;
}

qc_group_command qc_command_for_group(const qc_results *results, const qc_ranked_group *ranked) {
    const qc_group *group = ranked->group;
    /* What experiments found need not show a failure that is new. */
    const bool is_own_example = ranked->example == group->example;
    if (group->unsteady && !group->rerun.count) {
        return (qc_group_command){"run", qc_command_again(&results->header)};
    }
    if (group->unsteady && is_own_example) {
        return (qc_group_command){"run",
                                  make_command(results, "run", &group->rerun, group->example)};
    }
    if (group->unsteady || needs_another_case(&results->table, ranked->example)) {
        return (qc_group_command){"run", qc_command_for_case(results, "run", ranked->example)};
    }
    const bool has_smallest =
        is_own_example && group->smallest && !starts_with(group->smallest, PROGRAM_TEXT);
    return (qc_group_command){
        "shrink",
        qc_command_for_case(results, "shrink", has_smallest ? group->smallest : ranked->example)};
}

static bool needs_experiments(const qc_results *results) {
    for (size_t i = 0; results->gate.kind != QC_VERDICT_PASSED && i < results->group_count; i++) {
        if (!results->groups[i].checked && !results->groups[i].studied) {
            return true;
        }
    }
    return false;
}

char *qc_command_to_explain(const qc_report *report, const char *folder) {
    const qc_results *chosen = NULL;
    for (size_t i = 0; i < report->count; i++) {
        const qc_results *results = report->devices[i];
        if (results->explain_seconds_wanted > 0 || (!chosen && needs_experiments(results))) {
            chosen = results;
        }
    }
    if (!chosen) {
        return NULL;
    }
    text_file line;
    print_owned(open_text(&line), qc_command_program(&chosen->header));
    print_option(line.file, "explain", folder);
    if (chosen->explain_seconds_wanted > 0) {
        fprintf(line.file, " --seconds %.0f", chosen->explain_seconds_wanted);
    }
    return close_text(&line);
}
