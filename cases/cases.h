/* Cases by name: parsing, printing, generating, and what can be told of one without running it. */
#ifndef QC_CASES_CASES_H
#define QC_CASES_CASES_H

#include "cases/spec.h"

/* The newest version of the suites' lists, which a bare `standard` stands for. */
#define QC_SUITE_VERSION 2

typedef enum qc_suite { QC_SUITE_SMOKE, QC_SUITE_STANDARD, QC_SUITE_FULL } qc_suite;

typedef void qc_spec_sink(void *user, const qc_spec *spec);
typedef void qc_facet_sink(void *user, const char *key, const char *value);

/* Takes any spelling. Refuses a case past the limits on a name's length, on memory and on work. */
bool qc_spec_parse(const qc_catalogue *catalogue, const char *name, qc_spec *spec,
                   qc_message *message);

/* The canonical name. */
void qc_spec_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* Whether the kernel's catalogue entry takes the case; if not, the message says why. */
bool qc_spec_supported(const qc_spec *spec, qc_message *message);

/* Each key at most once. The strings are good for the call only. */
void qc_spec_facets(const qc_spec *spec, qc_facet_sink *sink, void *user);

/* The case in plain words. */
void qc_spec_describe(const qc_spec *spec, qc_message *description);

/* Equal for cases that build the same pipelines. */
uint64_t qc_spec_pipeline_key(const qc_spec *spec);

typedef struct qc_cost {
    double multiply_adds;
    double bytes;            /* of its tensors, scratch left out */
    double seconds;          /* a rough guess for one core of a software driver */
    double pipeline_seconds; /* likewise, paid once for each pipeline key */
} qc_cost;

qc_cost qc_spec_cost(const qc_spec *spec);

/* Valid, supported cases that are simpler than this one, the boldest step first. Taking any of
 * them again and again comes to an end. */
void qc_spec_shrink(const qc_spec *spec, qc_spec_sink *sink, void *user);

/* Each case once, in a fixed order, with its `since`. smoke is part of standard, and standard of
 * full. A version's list starts with the whole list of the version before. */
void qc_suite_generate(const qc_catalogue *catalogue, qc_suite suite, uint32_t version,
                       qc_spec_sink *sink, void *user);

/* One case for every conv kernel of that version that supports the shape. `rotation`, the shape's
 * number in its list, picks the layout pair. False where the shape is past the limits. */
bool qc_shape_generate(const qc_catalogue *catalogue, uint32_t version, const qc_shape *shape,
                       uint32_t rotation, qc_spec_sink *sink, void *user, qc_message *message);

#endif
