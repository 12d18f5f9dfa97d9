/* Shared libraries. */
#ifndef QC_HARNESS_OS_LIBRARY_H
#define QC_HARNESS_OS_LIBRARY_H

#include "util/error.h"
#include "util/strings.h"

typedef void qc_function(void);

/* Loads a library and finds a function in it. `path` gets a new string, the file that was loaded.
 * The library stays loaded: it may have started threads that outlive its use. */
qc_function *qc_library_load(const char *library, const char *symbol, char **path, qc_error *error);

/* Adds the paths of all the libraries in this process. */
void qc_libraries_list(qc_strings *paths);

/* Whether a library that is loaded exports the symbol. */
bool qc_library_exports(const char *path, const char *symbol);

#endif
