#include "harness/selection/shape_files.h"

#include "harness/selection/batch_words.h"
#include "util/dictionary.h"
#include "util/memory.h"
#include "util/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define INCLUDE "--batch="

/* benchdnn's drivers. Several share conv's notation, in which a shape then means something else. */
static const char *const drivers[] = {
    "--conv",    "--deconv", "--binary",  "--bnorm",     "--brgemm",  "--concat",
    "--eltwise", "--gnorm",  "--graph",   "--ip",        "--lnorm",   "--lrn",
    "--matmul",  "--pool",   "--prelu",   "--reduction", "--reorder", "--resampling",
    "--rnn",     "--sdpa",   "--shuffle", "--softmax",   "--sum",     "--zeropad"};

typedef struct omission {
    size_t count;
    char *first;
} omission;

typedef struct listed_shape {
    qc_shape shape;
    uint32_t path, layer; /* their numbers among the reader's */
    unsigned line;
} listed_shape;

typedef struct open_file {
    const char *path;
    struct stat identity;
} open_file;

typedef struct shape_reader {
    listed_shape *shapes;
    size_t shape_count;
    qc_dictionary paths, layers;
    open_file files[QC_MAX_INCLUDE_DEPTH + 1]; /* the outermost first */
    size_t depth, includes, words;
    size_t driver; /* the last one named */
    omission options, volumes, other_ops;
} shape_reader;

static qc_batch_word_sink read_word;

/* Puts the word's place before the error. Always false. */
static bool fail_at(const qc_batch_word *word, qc_error *error) {
    return qc_error_set(error, "%s:%u: %s", word->path, word->line, error->text);
}

static bool read_file(shape_reader *self, open_file file, qc_error *error) {
    self->files[self->depth++] = file;
    bool good = qc_batch_words_read(file.path, read_word, self, error);
    self->depth--;
    return good;
}

/* A new path: beside the file that names it, or else beside one that includes that, or else from
 * the present folder. NULL where there is no such file. */
static char *find_include(const shape_reader *self, const char *name, struct stat *identity) {
    for (size_t depth = self->depth + 1; depth-- > 0;) {
        const char *from = depth > 0 && name[0] != '/' ? self->files[depth - 1].path : "";
        const char *slash = strrchr(from, '/');
        char *path = qc_format("%.*s%s", slash ? (int)(slash - from) + 1 : 0, from, name);
        if (stat(path, identity) == 0) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static bool may_include(shape_reader *self, const char *name, const open_file *file,
                        qc_error *error) {
    if (!*name) {
        return qc_error_set(error, INCLUDE " names no file");
    }
    if (!file->path) {
        return qc_error_set(error, "cannot find the included file %s", name);
    }
    if (self->depth > QC_MAX_INCLUDE_DEPTH) {
        return qc_error_set(error, "--batch includes are nested more than %d deep",
                            QC_MAX_INCLUDE_DEPTH);
    }
    if (++self->includes > QC_MAX_INCLUDES) {
        return qc_error_set(error, "more than %d --batch includes", QC_MAX_INCLUDES);
    }
    for (const open_file *outer = self->files; outer < self->files + self->depth; outer++) {
        if (outer->identity.st_dev == file->identity.st_dev &&
            outer->identity.st_ino == file->identity.st_ino) {
            return qc_error_set(error, "a cycle of --batch includes: %s includes itself",
                                file->path);
        }
    }
    return true;
}

static bool include(shape_reader *self, const qc_batch_word *word, qc_error *error) {
    const char *name = word->text + strlen(INCLUDE);
    open_file file = {0};
    char *path = find_include(self, name, &file.identity);
    file.path = path;
    bool good =
        may_include(self, name, &file, error) ? read_file(self, file, error) : fail_at(word, error);
    free(path);
    return good;
}

static void omit(omission *omitted, const qc_batch_word *word, const char *driver) {
    if (omitted->count++ == 0) {
        omitted->first = qc_format("%s%s%.200s at %s:%u", driver, *driver ? " " : "", word->text,
                                   word->path, word->line);
    }
}

static void read_option(shape_reader *self, const qc_batch_word *word) {
    for (size_t driver = 0; driver < QC_COUNT(drivers); driver++) {
        if (strcmp(word->text, drivers[driver]) == 0) {
            self->driver = driver;
            return;
        }
    }
    omit(&self->options, word, "");
}

/* No key has an n, so the first one starts the name. */
static uint32_t add_layer(shape_reader *self, const char *text) {
    const char *name = strchr(text, 'n');
    name = name ? name + 1 + (name[1] == '"') : "";
    char *layer = qc_format("%.*s", (int)strcspn(name, "\""), name);
    const uint32_t number = qc_dictionary_add(&self->layers, layer);
    free(layer);
    return number;
}

static bool read_shape(shape_reader *self, const qc_batch_word *word, qc_error *error) {
    qc_shape shape;
    qc_shape_reading reading = qc_shape_parse(word->text, &shape, error);
    if (reading == QC_SHAPE_3D) {
        omit(&self->volumes, word, "");
    } else if (reading == QC_SHAPE_OK) {
        self->shapes = qc_grow(self->shapes, self->shape_count, sizeof *self->shapes);
        self->shapes[self->shape_count++] =
            (listed_shape){shape, qc_dictionary_add(&self->paths, word->path),
                           add_layer(self, word->text), word->line};
    }
    return reading != QC_SHAPE_BAD || fail_at(word, error);
}

static bool read_word(void *user, const qc_batch_word *word, qc_error *error) {
    shape_reader *self = user;
    if (++self->words > QC_MAX_SHAPE_TOKENS) {
        qc_error_set(error, "more than %d shapes and options", QC_MAX_SHAPE_TOKENS);
        return fail_at(word, error);
    }
    if (strncmp(word->text, INCLUDE, strlen(INCLUDE)) == 0) {
        return include(self, word, error);
    }
    if (strncmp(word->text, "--", 2) == 0) {
        read_option(self, word);
    } else if (self->driver != 0) {
        omit(&self->other_ops, word, drivers[self->driver]);
    } else {
        return read_shape(self, word, error);
    }
    return true;
}

static void note_omission(omission omitted, bool wanted, const char *what) {
    if (wanted && omitted.count) {
        qc_note("%s: %zu, the first being %s", what, omitted.count, omitted.first);
    }
    free(omitted.first);
}

bool qc_shapes_read(const char *path, int32_t batch, qc_shape_sink *sink, void *user,
                    qc_error *error) {
    shape_reader self = {0};
    open_file file = {.path = path};
    bool good = stat(path, &file.identity) == 0
                    ? read_file(&self, file, error)
                    : qc_error_set(error, "cannot read %s: %s", path, strerror(errno));
    for (size_t index = 0; good && index < self.shape_count; index++) {
        listed_shape *listed = &self.shapes[index];
        listed->shape.batch = batch ? batch : listed->shape.batch;
        if (!sink(user, &listed->shape, qc_dictionary_text(&self.layers, listed->layer), error)) {
            char text[QC_SHAPE_CAPACITY];
            qc_shape_print(&listed->shape, text);
            good =
                qc_error_set(error, "%s:%u: %s: %s", qc_dictionary_text(&self.paths, listed->path),
                             listed->line, text, error->text);
        }
    }
    note_omission(self.options, good, "ignored benchdnn's options, which do not apply here");
    note_omission(self.volumes, good, "skipped 3-D shapes");
    note_omission(self.other_ops, good, "skipped problems that are not convs");
    qc_dictionary_free(&self.paths);
    qc_dictionary_free(&self.layers);
    free(self.shapes);
    return good;
}
