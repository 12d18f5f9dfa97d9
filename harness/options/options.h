/* The command line. One table drives parsing, --help, and the data for the man page. */
#ifndef QC_HARNESS_OPTIONS_OPTIONS_H
#define QC_HARNESS_OPTIONS_OPTIONS_H

#include "util/error.h"
#include "util/strings.h"

#include <stdint.h>
#include <stdio.h>

enum { QC_EXIT_OK, QC_EXIT_UNEXPECTED, QC_EXIT_COULD_NOT_RUN };

#define QC_MAX_SHARDS 100000

typedef struct qc_shard {
    uint32_t index, count; /* from 1; a count of 0 is no sharding */
} qc_shard;

typedef struct qc_percentage {
    bool given;
    double value;
} qc_percentage;

/* What was not given is zero, unless it says otherwise. Single strings point into argv. */
typedef struct qc_options {
    const char *const *command_line;
    qc_strings arguments;
    const char *out; /* the command's default where not given */
    bool help;

    qc_strings suites, caselists, shapes, shape_options, programs, data;
    const char *default_suite, *shapes_as;
    uint64_t batch;
    bool every_layout;
    qc_shard shard;

    qc_strings drivers, devices, backend_options;
    const char *backend, *shader_dir;

    double timeout, seconds;
    uint64_t seed, repeat;
    bool validate, no_fork, compile_only;
    const char *fault;

    uint64_t jobs, memory, max_fails, samples, mutations, mutation_seed;
    bool resume, in_order, json, list, diagnose, explain, hash;
    qc_percentage min_ran;
    const char *label, *against, *trace, *expected_device, *expected_cases;
    qc_strings baselines, flakes, skips, required_features, known;
    qc_strings max_growth;
    const char *machine_code;
} qc_options;

/* A command takes the options of the groups in its mask. */
typedef enum qc_option_group {
    QC_GROUP_SELECTION = 1 << 0,
    QC_GROUP_BACKEND = 1 << 1,
    QC_GROUP_DEVICES = 1 << 2,
    QC_GROUP_TIMEOUT = 1 << 3,
    QC_GROUP_CASE = 1 << 4,
    QC_GROUP_JOBS = 1 << 5,
    QC_GROUP_RUN = 1 << 6,
    QC_GROUP_RECORD = 1 << 7,
    QC_GROUP_AGAINST = 1 << 8,
    QC_GROUP_BENCH = 1 << 9,
    QC_GROUP_SELFTEST = 1 << 10,
    QC_GROUP_JSON = 1 << 11,
    QC_GROUP_OUT = 1 << 12,
    QC_GROUP_HELP = 1 << 13,    /* every command has it */
    QC_GROUP_PROGRAM = 1 << 14, /* and --data: the files that give a case */
    QC_GROUP_RESUME = 1 << 15,
    QC_GROUP_FUZZ = 1 << 16,
    QC_GROUP_HASH = 1 << 20,
    QC_GROUP_COMPILE_ONLY = 1 << 24,
    QC_GROUP_GROWTH = 1 << 25,
    QC_GROUP_MACHINE_CODE = 1 << 26,
    QC_GROUP_EXPLAIN = 1 << 27,
    QC_GROUP_THEN_EXPLAIN = 1 << 28,
    QC_GROUPS_DEVICES = QC_GROUP_BACKEND | QC_GROUP_DEVICES | QC_GROUP_TIMEOUT
} qc_option_group;

typedef struct qc_command_row {
    const char *name;
    const char *usage;   /* what follows the name */
    const char *summary; /* one line */
    const char *details; /* one paragraph */
    uint32_t groups;
    size_t least_arguments, most_arguments;
    const char *default_out;
    int (*main)(const qc_options *options); /* gives the exit code */
} qc_command_row;

/* argv[1] is the command's name. Free the options whatever the outcome. */
bool qc_options_parse(const qc_command_row *command, int argc, char **argv, qc_options *options,
                      qc_error *error);
void qc_options_free(qc_options *options);

/* `commands` ends with NULL. */
void qc_help_overview(const qc_command_row *const *commands, FILE *file);
void qc_help_command(const qc_command_row *command, FILE *file);

/* Prints [{name, usage, summary, details, options [{name, value, repeatable, help}]}]. */
void qc_help_json(const qc_command_row *const *commands, FILE *file);

/* Prints the error, and gives exit code 2. */
int qc_refuse(const qc_error *error);

#endif
