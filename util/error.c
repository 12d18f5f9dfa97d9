#include "util/error.h"

#include <stdarg.h>
#include <stdio.h>

bool qc_error_set(qc_error *error, const char *format, ...) {
    qc_error next;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(next.text, sizeof next.text, format, arguments);
    va_end(arguments);
    *error = next;
    return false;
}
