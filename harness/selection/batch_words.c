#include "harness/selection/batch_words.h"

#include "cases/matrix/benchdnn.h"
#include "util/lines.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\v\f"

/* What followed the word that is held back. */
typedef enum continuation { NO_BACKSLASH, ATTACHED_BACKSLASH, LONE_BACKSLASH } continuation;

typedef struct word_reader {
    qc_batch_word_sink *sink;
    void *user;
    const char *path;
    unsigned line;
    continuation next;
    bool stopped;
    qc_error sink_error; /* kept apart, since the line reader would add a later line's number */
    size_t length;
    char held[QC_LIST_MAX_LINE_BYTES + 1]; /* the last word, which a later one may continue */
} word_reader;

static bool release(word_reader *self) {
    const qc_batch_word word = {self->path, self->line, self->held};
    self->stopped = self->length > 0 && !self->sink(self->user, &word, &self->sink_error);
    self->length = 0;
    return !self->stopped;
}

static bool is_complete(const char *word) {
    qc_user_shape listed;
    qc_error ignored;
    return strncmp(word, "--", 2) == 0 ||
           qc_shape_parse(word, &listed.shape, &ignored) != QC_SHAPE_BAD ||
           qc_shape_parse_transposed(word, &listed.shape, &ignored) != QC_SHAPE_BAD ||
           qc_matmul_parse(word, 0, &listed, &ignored) != QC_PRODUCT_BAD ||
           qc_inner_product_parse(word, 0, &listed, &ignored) != QC_PRODUCT_BAD;
}

/* benchdnn joins the words on both sides of a backslash, even of one that stands alone. But two
 * complete words joined make nothing of use, and people write them so for the shell. */
static bool continues(const word_reader *self, const char *word) {
    return self->length > 0 &&
           (self->next == ATTACHED_BACKSLASH ||
            (self->next == LONE_BACKSLASH && !(is_complete(self->held) && is_complete(word))));
}

static bool take_word(word_reader *self, unsigned line, char *word, qc_error *error) {
    size_t length = strlen(word);
    const bool backslash = word[length - 1] == '\\';
    length -= backslash;
    word[length] = '\0';
    if (length == 0) {
        self->next = self->next == NO_BACKSLASH ? LONE_BACKSLASH : self->next;
        return true;
    }
    if (!continues(self, word)) {
        if (!release(self)) {
            return qc_error_set(error, "stopped");
        }
        self->line = line;
    }
    if (self->length + length > QC_LIST_MAX_LINE_BYTES) {
        return qc_error_set(error, "the continued line is longer than the limit of %d bytes",
                            QC_LIST_MAX_LINE_BYTES);
    }
    memcpy(self->held + self->length, word, length + 1);
    self->length += length;
    self->next = backslash ? ATTACHED_BACKSLASH : NO_BACKSLASH;
    return true;
}

/* A quoted name may hold blanks. */
static size_t word_length(const char *text) {
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !strchr(BLANKS, text[length])); length++) {
        quoted ^= text[length] == '"';
    }
    return length;
}

static bool read_line(void *user, qc_line *line, qc_error *error) {
    for (char *word = line->text + strspn(line->text, BLANKS); *word && *word != '#';) {
        char *end = word + word_length(word);
        char *next = end + strspn(end, BLANKS);
        *end = '\0';
        if (!take_word(user, line->number, word, error)) {
            return false;
        }
        word = next;
    }
    return true;
}

bool qc_batch_words_read(const char *path, qc_batch_word_sink *sink, void *user, qc_error *error) {
    word_reader *self = qc_allocate(1, sizeof *self);
    self->sink = sink;
    self->user = user;
    self->path = path;
    const bool good = qc_lines_read(path, read_line, self, error) && release(self);
    if (self->stopped) {
        *error = self->sink_error;
    }
    free(self);
    return good;
}
