#include "harness/os/library.h"

#include "util/memory.h"

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

qc_function *qc_library_load(const char *library, const char *symbol, char **path,
                             qc_error *error) {
    /* dlopen would search the system's folders for a bare name, and not this one. */
    bool here = !strchr(library, '/') && access(library, F_OK) == 0;
    char *name = qc_format("%s%s", here ? "./" : "", library);
    void *handle = dlopen(name, RTLD_NOW | RTLD_LOCAL);
    free(name);
    if (!handle) {
        qc_error_set(error, "%s", dlerror());
        return NULL;
    }
    void *address = dlsym(handle, symbol);
    if (!address) {
        qc_error_set(error, "it does not export the symbol %s", symbol);
        return NULL;
    }
    Dl_info place;
    *path = qc_duplicate(dladdr(address, &place) ? place.dli_fname : library);
    qc_function *function = NULL;
    memcpy(&function, &address, sizeof function);
    return function;
}

static int add_path(struct dl_phdr_info *library, size_t size, void *paths) {
    (void)size;
    /* The program itself and the kernel's library have no path. */
    if (library->dlpi_name && strchr(library->dlpi_name, '/')) {
        qc_strings_add(paths, library->dlpi_name);
    }
    return 0;
}

void qc_libraries_list(qc_strings *paths) {
    dl_iterate_phdr(add_path, paths);
}

bool qc_library_exports(const char *path, const char *symbol) {
    void *handle = dlopen(path, RTLD_LAZY | RTLD_NOLOAD);
    bool found = handle && dlsym(handle, symbol);
    if (handle) {
        dlclose(handle);
    }
    return found;
}
