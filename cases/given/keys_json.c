#include "cases/given/keys_json.h"

#include "util/json.h"
#include "util/memory.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

struct qc_keys {
    json_t *object;
    qc_error *error;
};

qc_keys *qc_keys_load(const char *folder, qc_error *error) {
    char *path = qc_format("%s/" QC_GIVEN_FILE, folder);
    FILE *file = fopen(path, "rbe");
    free(path);
    if (!file) {
        qc_error_set(error, QC_GIVEN_FILE ": %s", strerror(errno));
        return NULL;
    }
    /* Some editors start a file with a byte order mark. */
    char start[4] = "";
    const bool marked = fread(start, 3, 1, file) == 1 && strcmp(start, "\xef\xbb\xbf") == 0;
    (void)fseek(file, marked ? 3 : 0, SEEK_SET);
    json_error_t flaw;
    json_t *object = json_loadf(file, JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &flaw);
    (void)fclose(file);
    if (!object) {
        qc_error_set(error, QC_GIVEN_FILE ": line %d: %s", flaw.line, flaw.text);
        return NULL;
    }
    return qc_clone(&(qc_keys){object, error}, sizeof(qc_keys));
}

void qc_keys_free(qc_keys *keys) {
    if (keys) {
        json_decref(keys->object);
        free(keys);
    }
}

bool qc_keys_have(const qc_keys *keys, const char *key) {
    return json_object_get(keys->object, key) != NULL;
}

const char *qc_keys_text(const qc_keys *keys, const char *key) {
    return qc_json_text(keys->object, key);
}

double qc_keys_number(const qc_keys *keys, const char *key) {
    return qc_json_number(keys->object, key);
}

bool qc_keys_integers(const qc_keys *keys, const char *key, int32_t least, int32_t most,
                      size_t count, int32_t *numbers) {
    const json_t *value = json_object_get(keys->object, key);
    bool good = count == 1 || json_array_size(value) == count;
    for (size_t i = 0; good && i < count; i++) {
        const json_t *item = count == 1 ? value : json_array_get(value, i);
        const double number = json_number_value(item);
        good = json_is_number(item) && number >= least && number <= most && number == floor(number);
        numbers[i] = good ? (int32_t)number : 0;
    }
    if (good || count == 1) {
        return good ||
               qc_error_set(keys->error, QC_GIVEN_FILE ": %s must be a whole number from %d to %d",
                            key, least, most);
    }
    return qc_error_set(keys->error,
                        QC_GIVEN_FILE ": %s must be a list of %zu whole numbers from %d to %d", key,
                        count, least, most);
}

bool qc_keys_real(const qc_keys *keys, const char *key, float *real) {
    const json_t *value = json_object_get(keys->object, key);
    *real = (float)json_number_value(value);
    return json_is_number(value) ||
           qc_error_set(keys->error, QC_GIVEN_FILE ": %s must be a number", key);
}
