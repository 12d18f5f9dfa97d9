/* A program's text form, which docs/programs.md describes. */
#ifndef QC_PROGRAMS_TEXT_H
#define QC_PROGRAMS_TEXT_H

#include "programs/program.h"
#include "util/error.h"

#include <stddef.h>
#include <stdio.h>

#define QC_PROGRAM_TEXT_VERSION 1

/* A new string. It is the same for equal programs, and parses back to the program. */
char *qc_program_text(const qc_program *program);

/* No less than that string's size, and much cheaper to learn. */
size_t qc_program_text_capacity(const qc_program *program);

/* Each gives a program that passes qc_program_check, or an error that names the line. */
bool qc_program_read(const char *path, qc_program *program, qc_error *error);
bool qc_program_parse(const char *text, qc_program *program, qc_error *error);

/* One literal of that type, as the text spells it. */
void qc_literal_print(FILE *file, qc_value_type type, uint64_t number);

#endif
