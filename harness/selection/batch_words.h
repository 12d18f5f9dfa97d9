/* The words of a benchdnn batch file, with its comments dropped and its continued words joined. */
#ifndef QC_HARNESS_SELECTION_BATCH_WORDS_H
#define QC_HARNESS_SELECTION_BATCH_WORDS_H

#include "util/error.h"

typedef struct qc_batch_word {
    const char *path;
    unsigned line; /* on which it starts */
    const char *text;
} qc_batch_word;

/* To stop, fill the error, with the word's place first, and return false. */
typedef bool qc_batch_word_sink(void *user, const qc_batch_word *word, qc_error *error);

/* The sink may read another file. */
bool qc_batch_words_read(const char *path, qc_batch_word_sink *sink, void *user, qc_error *error);

#endif
