/* A small program for each confirmed fault: the files of cases/programs/known/, embedded. */
#ifndef QC_CASES_PROGRAMS_KNOWN_H
#define QC_CASES_PROGRAMS_KNOWN_H

typedef struct qc_known_program {
    const char *name; /* the file's, without .txt: FAULT, or FAULT_VARIANT for a further form */
    const char *fault;
    const char *text;
} qc_known_program;

/* In the order of their names. Ends with zeros. */
extern const qc_known_program qc_known_programs[];

#endif
