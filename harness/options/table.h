/* Every option, for the parser and for help. */
#ifndef QC_HARNESS_OPTIONS_TABLE_H
#define QC_HARNESS_OPTIONS_TABLE_H

#include "harness/options/options.h"

/* Each stands for a type of member in qc_options. */
typedef enum qc_value_kind {
    QC_VALUE_FLAG,
    QC_VALUE_TEXT,
    QC_VALUE_LIST,
    QC_VALUE_NUMBER,
    QC_VALUE_SIZE,
    QC_VALUE_SECONDS,
    QC_VALUE_SHARD,
    QC_VALUE_PERCENTAGE,
    QC_VALUE_HASH
} qc_value_kind;

typedef struct qc_option_row {
    const char *name;
    const char *value; /* its placeholder; NULL for a flag */
    qc_option_group group;
    qc_value_kind kind;
    size_t offset;
    uint64_t least, most; /* of a number */
    const char *help;
} qc_option_row;

extern const qc_option_row qc_option_rows[];
extern const size_t qc_option_row_count;

static inline bool qc_command_takes(const qc_command_row *command, const qc_option_row *row) {
    return ((command->groups | QC_GROUP_HELP) & row->group) != 0;
}

/* A new string: the row's help, with what the command adds to it. */
char *qc_option_help(const qc_command_row *command, const qc_option_row *row);

#endif
