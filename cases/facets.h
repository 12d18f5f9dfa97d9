/* A case described as keys and values, by which reports group it, and in plain words. */
#ifndef QC_CASES_FACETS_H
#define QC_CASES_FACETS_H

#include "cases/op.h"

/* Each key at most once. */
void qc_spec_facets(const qc_spec *spec, qc_facet_sink *sink, void *user);

void qc_spec_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);

/* For the ops' descriptors. A NULL text is left out. */
void qc_facet_text(qc_facets facets, const char *key, const char *value);
void qc_facet_number(qc_facets facets, const char *key, int64_t value);
void qc_facet_flag(qc_facets facets, const char *key, bool value);
void qc_facet_depth(qc_facets facets, int64_t depth);

#endif
