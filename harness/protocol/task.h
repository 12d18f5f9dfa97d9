/* What the supervisor asks of a worker. */
#ifndef QC_HARNESS_PROTOCOL_TASK_H
#define QC_HARNESS_PROTOCOL_TASK_H

#include <stdbool.h>
#include <stdint.h>

typedef enum qc_action {
    /* A worker's first task is one of these, and loads the backend. */
    QC_ACTION_DESCRIBE, /* gives its name and catalogue */
    QC_ACTION_LIST,     /* gives its devices */
    QC_ACTION_OPEN,     /* gives the device that it opened */
    /* Cases follow QC_ACTION_OPEN. */
    QC_ACTION_RUN,
    QC_ACTION_BENCH,   /* also times a case that passed */
    QC_ACTION_DUMP,    /* also writes its tensors, and its parameters as case.json */
    QC_ACTION_EXPORT,  /* writes its reproducer, and runs nothing */
    QC_ACTION_COMPILE, /* builds its pipelines, and runs nothing */
    /* This follows QC_ACTION_DESCRIBE. */
    QC_ACTION_REDRAW, /* gives the nearest case that the backend takes */
    QC_ACTION_COUNT
} qc_action;

/* Its strings are borrowed, and may be any bytes. */
typedef struct qc_task {
    qc_action action;
    bool trace; /* the reply is to have spans */

    const char *library; /* the plug-in, or NULL for the built-in backend */
    uint32_t device_index;
    const char *const *options; /* the backend's; ends with NULL, or is NULL */
    bool validate, compile_only;

    const char *name;
    const char *program; /* its text, where the name does not give it; or NULL */
    const char *data;    /* the folder with its values, where they are not drawn; or NULL */
    /* For the built-in backend, or NULL. The case is skipped unless this fault alters it. */
    const char *fault;
    uint64_t seed;
    uint32_t repeat;
    uint32_t samples;   /* QC_ACTION_BENCH; 0 leaves it to the worker */
    const char *folder; /* for its files; for QC_ACTION_COMPILE, NULL or that of the machine code */
} qc_task;

#endif
