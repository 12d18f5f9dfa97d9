/* Strings, each kept once and numbered from 1 in order of arrival. Number 0 is the empty string. */
#ifndef QC_UTIL_DICTIONARY_H
#define QC_UTIL_DICTIONARY_H

#include <stddef.h>
#include <stdint.h>

/* Start from zeros. */
typedef struct qc_dictionary {
    char **texts;
    uint32_t count; /* which is also the highest number */
    uint32_t *slots;
    size_t slot_count;
} qc_dictionary;

uint32_t qc_dictionary_add(qc_dictionary *dictionary, const char *text);

/* 0 where it is absent. */
uint32_t qc_dictionary_find(const qc_dictionary *dictionary, const char *text);

const char *qc_dictionary_text(const qc_dictionary *dictionary, uint32_t number);
void qc_dictionary_free(qc_dictionary *dictionary);

/* Stored in results.json, so it must never change. */
uint64_t qc_text_hash(const char *text);

#endif
