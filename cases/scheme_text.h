/* A case's schemes in its name, its facets and its description. */
#ifndef QC_CASES_SCHEME_TEXT_H
#define QC_CASES_SCHEME_TEXT_H

#include "cases/op.h"

/* Sets `found` if the option is one of the op's schemes. False means that it is a faulty one. */
bool qc_schemes_parse(const char *part, qc_spec *spec, bool *found, qc_error *error);
void qc_schemes_print(const qc_spec *spec, char name[QC_NAME_CAPACITY]);

/* Only for what the kernel declares or the name has, so that other results stay as they were. */
void qc_schemes_facets(const qc_spec *spec, qc_facets facets);
void qc_schemes_describe(const qc_spec *spec, char description[QC_DESCRIPTION_CAPACITY]);

#endif
