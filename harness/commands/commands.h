/* The commands: one file each. */
#ifndef QC_HARNESS_COMMANDS_COMMANDS_H
#define QC_HARNESS_COMMANDS_COMMANDS_H

#include "harness/options/options.h"

extern const qc_command_row qc_command_bench;
extern const qc_command_row qc_command_compile;
extern const qc_command_row qc_command_devices;
extern const qc_command_row qc_command_diff;
extern const qc_command_row qc_command_dump;
extern const qc_command_row qc_command_explain;
extern const qc_command_row qc_command_fuzz;
extern const qc_command_row qc_command_help;
extern const qc_command_row qc_command_import;
extern const qc_command_row qc_command_list;
extern const qc_command_row qc_command_report;
extern const qc_command_row qc_command_run;
extern const qc_command_row qc_command_selftest;
extern const qc_command_row qc_command_shaders;
extern const qc_command_row qc_command_shrink;

/* In the order of the help text. Ends with NULL. */
extern const qc_command_row *const qc_commands[];

/* NULL where there is none. */
const qc_command_row *qc_command_find(const char *name, qc_error *error);

#endif
