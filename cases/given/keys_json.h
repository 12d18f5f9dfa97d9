/* The keys of a folder's case.json. */
#ifndef QC_CASES_GIVEN_KEYS_JSON_H
#define QC_CASES_GIVEN_KEYS_JSON_H

#include "util/error.h"

#include <stddef.h>
#include <stdint.h>

#define QC_GIVEN_FILE "case.json"

typedef struct qc_keys qc_keys;

/* NULL where it cannot be read. This call and the ones below that fail fill that error, which then
 * starts with the file's name. */
qc_keys *qc_keys_load(const char *folder, qc_error *error);
void qc_keys_free(qc_keys *keys);

bool qc_keys_have(const qc_keys *keys, const char *key);

/* NULL, or 0, where the key is absent or has another type. */
const char *qc_keys_text(const qc_keys *keys, const char *key);
double qc_keys_number(const qc_keys *keys, const char *key);

/* One number, or a list of `count`. */
bool qc_keys_integers(const qc_keys *keys, const char *key, int32_t least, int32_t most,
                      size_t count, int32_t *numbers);

/* A decimal is seldom an fp32 value, so it stands for the nearest. */
bool qc_keys_real(const qc_keys *keys, const char *key, float *real);

#endif
