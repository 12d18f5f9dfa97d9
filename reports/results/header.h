/* How a run was made, on one device. */
#ifndef QC_REPORTS_RESULTS_HEADER_H
#define QC_REPORTS_RESULTS_HEADER_H

#include "reports/results/identity.h"

/* Stands for a set of names, whatever their order. Start from zeros, and add each name once. */
typedef struct qc_name_set {
    uint64_t count, hash;
} qc_name_set;

void qc_name_set_add(qc_name_set *set, const char *name);
bool qc_name_set_equal(const qc_name_set *a, const qc_name_set *b);

/* Strings may be NULL. Lists end with NULL, or are NULL. */
typedef struct qc_header {
    const char *release;        /* of qconform */
    const char *suite;          /* "smoke", "standard" or "full"; NULL for other selections */
    uint32_t suite_version;     /* always given */
    const char *const *command; /* argv */
    uint64_t seed;              /* 0 is the default, and the only one that can conform */
    uint32_t shard_index, shard_count; /* from 1; a count of 0 is no sharding */
    const char *label;
    qc_name_set selection;  /* before sharding */
    qc_name_set must_pass;  /* `standard` for this backend's catalogue, whatever was selected */
    const char *const *ops; /* all that qconform knows, as the facet `op` spells them */
    const char *const *compiler_ops; /* those among them that test the shader compiler alone */
    double min_ran;                  /* the percentage of the selection that a green gate needs */
    int64_t started;                 /* Unix time */

    const char *backend_name, *backend_version;
    /* The rest, as the user gave it, also makes the commands that rerun a case. */
    const char *backend_library;        /* NULL for the built-in backend */
    const char *const *backend_options; /* without those that stand for the next two */
    const char *fault, *shader_dir;
    /* "NAME=VALUE" for each variable that chose the drivers, or a plug-in's Python. */
    const char *const *environment;
    const char *manifest;        /* for --driver, or NULL where there was no choice */
    const char *device_argument; /* the --device that picks this one alone, or NULL for no need */
    double timeout;              /* 0 where not given, like the repeats */
    uint32_t repeat;
    bool validate;
    bool compile_only; /* nothing was executed: a Pass says that the case's pipelines were built */

    const char *slug;
    const qc_identity *device;
} qc_header;

/* The copy owns all that it points to, and always has a slug and a device. */
qc_header qc_header_copy(const qc_header *header);

/* Only for such a copy. */
void qc_header_free(qc_header *header);

/* Frees the copy in `header`, and puts a copy of `next` there, which may point into the old. */
void qc_header_replace(qc_header *header, const qc_header *next);

/* One of a header's lists, borrowed: do not change or free it. */
qc_strings qc_header_list(const char *const *items);

/* Whether the run's shaders were not the built-in ones as released. */
bool qc_header_replaces_shaders(const qc_header *header);

/* Whether the built-in kernels were held to lower limits than the device's own. */
bool qc_header_lowers_limits(const qc_header *header);

#endif
