/* The Python files of this folder, which the build embeds. */
#ifndef QC_HARNESS_PYTHON_SOURCES_H
#define QC_HARNESS_PYTHON_SOURCES_H

typedef struct qc_python_source {
    const char *module, *text;
} qc_python_source;

/* Ends with zeros. */
extern const qc_python_source qc_python_sources[];
extern const char qc_python_bootstrap[];

#endif
