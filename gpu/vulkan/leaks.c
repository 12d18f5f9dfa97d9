#include "gpu/vulkan/leaks.h"

#ifdef __SANITIZE_ADDRESS__

#include <sanitizer/lsan_interface.h>

/* lavapipe leaks a little through LLVM with each pipeline, on threads of its own. */
const char *__lsan_default_suppressions(void) {
    return "leak:libLLVM\n";
}

const char *__lsan_default_options(void);
const char *__lsan_default_options(void) {
    return "print_suppressions=0";
}

void qc_leaks_ignore_begin(void) {
    __lsan_disable();
}

void qc_leaks_ignore_end(void) {
    __lsan_enable();
}

#else

void qc_leaks_ignore_begin(void) {
}

void qc_leaks_ignore_end(void) {
}

#endif
