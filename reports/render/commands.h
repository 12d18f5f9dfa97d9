/* The commands that reports offer to copy. Each function gives a new string, quoted for the shell.
 * page/commands.js puts a case's commands together from the same parts, by the same rules. */
#ifndef QC_REPORTS_RENDER_COMMANDS_H
#define QC_REPORTS_RENDER_COMMANDS_H

#include "reports/render/gate_order.h"
#include "reports/results/report.h"

/* `verb` is run, dump or shrink. Each command has an output folder of its own, so none replaces a
 * report or what another command wrote. */
char *qc_command_for_case(const qc_results *results, const char *verb, const char *name);

typedef struct qc_group_command {
    const char *verb;
    char *text;
} qc_group_command;

/* `shrink`; or `run` where the fault does not show in one execution of one case. */
qc_group_command qc_command_for_group(const qc_results *results, const qc_ranked_group *ranked);

/* NULL unless `explain` has just run out of time, or a device that fails the gate has a group on
 * which no experiment was made. */
char *qc_command_to_explain(const qc_report *report, const char *folder);

/* The run's command line as it was given. */
char *qc_command_line(const qc_header *header);

/* The whole run once more: no --resume, and for merged results no --shard. */
char *qc_command_again(const qc_header *header);

/* ---- The parts of a case's command ---- */

/* The program as the user called it, after the variables that no option stands for. */
char *qc_command_program(const qc_header *header);

/* The options that put a case on this very device with this very data, each after a space. */
char *qc_command_options(const qc_header *header);

/* The run's --data options in the same way, for the cases whose values they give. */
char *qc_command_data(const qc_header *header);

/* Any text as one word. */
char *qc_command_word(const char *text);

/* The start of the hash that names an output folder. */
uint32_t qc_command_salt(const qc_header *header);

#endif
