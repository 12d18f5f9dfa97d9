/* cmocka, after the headers that it needs. */
#ifndef QC_TESTS_UNIT_H
#define QC_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define UNIT_TEST(name) static void name(__attribute__((unused)) void **state)

#endif
