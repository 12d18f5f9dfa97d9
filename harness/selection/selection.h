/* The cases that a command line asks for. */
#ifndef QC_HARNESS_SELECTION_SELECTION_H
#define QC_HARNESS_SELECTION_SELECTION_H

#include "cases/cases.h"
#include "cases/programs/programs.h"
#include "harness/options/options.h"
#include "harness/runner/request.h"
#include "reports/results/results.h"
#include "util/dictionary.h"

#define QC_MAX_CASES 2000000

/* Start from zeros. Each case is in it once, under its canonical name, in order of arrival. */
typedef struct qc_selection {
    qc_request *requests;
    size_t count;
    qc_dictionary names; /* a request's number there is one more than its index */
    qc_name_set whole;   /* what it was before sharding */
    const char *suite;   /* its name, if the selection is one whole suite */
    uint32_t version;    /* of the suites that it is for, and so of its must-pass list */
    /* For each request: the first version whose list of a selected suite holds it, or 0 for a case
     * that another source gave. */
    uint32_t *since;
    /* For each request: its layer's name in --shapes, its file of --program, or NULL. */
    char **origins;
    qc_dictionary other_shards; /* the names that sharding took away */
    size_t folder_count;        /* of --data; 0 where a glob asks for only some of their cases */
    qc_strings untaken_folders; /* those whose problem no kernel takes */
} qc_selection;

/* Unites the sources, filters them by the globs, and takes the shard. With no source it takes
 * `default_shapes`, a list that ends with NULL, or where that is NULL the default suite. Refuses a
 * selection that is empty before sharding. Free it whatever the outcome.
 *
 * `bare_version` stands wherever no `@N` is given: QC_SUITE_VERSION, or the version of a journal
 * that is resumed. */
bool qc_select(const qc_options *options, const qc_catalogue *catalogue,
               const char *const *default_shapes, uint32_t bare_version, qc_selection *selection,
               qc_error *error);

void qc_selection_free(qc_selection *selection);

/* A qc_spec_sink whose `user` is the selection. */
void qc_selection_add(void *user, const qc_spec *spec);

/* A case with its values attached, which came from that folder. */
void qc_selection_add_given(qc_selection *selection, const qc_spec *spec, const char *folder);

/* A program that no name gives. Refuses one that has no result, or no single right answer. */
bool qc_selection_add_program(qc_selection *selection, const qc_catalogue *catalogue,
                              const qc_program *program, qc_error *error);

/* The same, from a file in the text form. */
bool qc_selection_add_program_file(qc_selection *selection, const qc_catalogue *catalogue,
                                   const char *path, qc_error *error);

/* Gives an origin to the requests from `first` on. */
void qc_selection_set_origin(qc_selection *selection, size_t first, const char *origin);

/* A copy of another selection's request. */
void qc_selection_add_request(qc_selection *selection, const qc_request *request);

/* The index of a canonical name, or QC_NO_REQUEST. */
size_t qc_selection_find(const qc_selection *selection, const char *name);

/* Drops each case whose flag is false. */
void qc_selection_keep(qc_selection *selection, const bool *kept);

/* A new flag for each case: whether it is in the must-pass list of the selection's version, which
 * `list` then stands for. It comes as zeros, unless the caller knows it already. That spares
 * generating the cases of the kernels that are not selected. */
bool *qc_selection_must_pass(const qc_selection *selection, const qc_catalogue *catalogue,
                             qc_name_set *list);

#endif
