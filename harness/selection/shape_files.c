#include "harness/selection/shape_files.h"

#include "cases/matrix/benchdnn.h"
#include "harness/selection/batch_words.h"
#include "util/dictionary.h"
#include "util/memory.h"
#include "util/text.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define INCLUDE "--batch="

/* benchdnn's drivers. Several share conv's notation, in which a shape then means something else. */
static const char *const drivers[] = {
    "",          "--conv",    "--deconv",    "--matmul",  "--ip",         "--binary", "--bnorm",
    "--brgemm",  "--concat",  "--eltwise",   "--gnorm",   "--graph",      "--lnorm",  "--lrn",
    "--pool",    "--prelu",   "--reduction", "--reorder", "--resampling", "--rnn",    "--sdpa",
    "--shuffle", "--softmax", "--sum",       "--zeropad"};
enum { NO_DRIVER, CONV, DECONV, MATMUL, INNER_PRODUCT };

enum {
    OPTIONS,
    VOLUMES,
    OTHER_OPS,
    EMPTY,
    GROUPED,
    PAST_LIMITS,
    UNSUPPORTED,
    FOLDED,
    LIKELY_DECONVS,
    NOTE_COUNT
};

static const char *const notes[NOTE_COUNT] = {
    [OPTIONS] = "ignored benchdnn's options, which do not apply here",
    [VOLUMES] = "skipped 3-D shapes",
    [OTHER_OPS] = "skipped problems of ops that qconform does not have",
    [EMPTY] = "skipped products with a size of 0",
    [GROUPED] = "skipped grouped products",
    [PAST_LIMITS] = "skipped shapes that are past the limits",
    [UNSUPPORTED] = "shapes that no kernel of this backend supports",
    [FOLDED] = "products with a broadcast batch axis, which runs as more rows or outputs",
    [LIKELY_DECONVS] = "shapes that were read as convs, and may need --shapes-as deconv"};

typedef struct noted_words {
    size_t count;
    char *first;
} noted_words;

typedef struct listed_shape {
    qc_user_shape shape;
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
    int32_t batch;
    noted_words noted[NOTE_COUNT];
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

static void note(noted_words *noted, const qc_batch_word *word, const char *driver) {
    if (noted->count++ == 0) {
        noted->first = qc_format("%s%s%.200s at %s:%u", driver, *driver ? " " : "", word->text,
                                 word->path, word->line);
    }
}

static void read_option(shape_reader *self, const qc_batch_word *word) {
    for (size_t driver = CONV; driver < QC_COUNT(drivers); driver++) {
        if (strcmp(word->text, drivers[driver]) == 0) {
            self->driver = driver;
            return;
        }
    }
    note(&self->noted[OPTIONS], word, "");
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

static void add_shape(shape_reader *self, const qc_batch_word *word, qc_user_shape shape) {
    self->shapes = qc_grow(self->shapes, self->shape_count, sizeof *self->shapes);
    self->shapes[self->shape_count++] =
        (listed_shape){shape, qc_dictionary_add(&self->paths, word->path),
                       add_layer(self, word->text), word->line};
}

/* benchdnn's own files leave their driver to the command line. */
static void suggest_driver(const char *text, qc_error *error) {
    qc_user_shape other;
    qc_error ignored;
    if (qc_inner_product_parse(text, 0, &other, &ignored) != QC_PRODUCT_BAD) {
        qc_error_set(error, "%s. For inner products, add --shapes-as ip", error->text);
    } else if (qc_shape_parse_transposed(text, &other.shape, &ignored) == QC_SHAPE_OK) {
        qc_error_set(error, "%s. For deconvs, add --shapes-as deconv", error->text);
    }
}

static bool read_window(shape_reader *self, const qc_batch_word *word, qc_error *error) {
    qc_shape shape;
    const qc_shape_reading reading =
        (self->driver == DECONV ? qc_shape_parse_transposed : qc_shape_parse)(word->text, &shape,
                                                                              error);
    if (reading == QC_SHAPE_3D) {
        note(&self->noted[VOLUMES], word, "");
    } else if (reading == QC_SHAPE_OK) {
        shape.batch = self->batch ? self->batch : shape.batch;
        add_shape(self, word, (qc_user_shape){.shape = shape});
        if (self->driver == NO_DRIVER &&
            (strstr(word->text, "deconv") || strstr(word->path, "deconv"))) {
            note(&self->noted[LIKELY_DECONVS], word, "");
        }
    } else if (self->driver == NO_DRIVER) {
        suggest_driver(word->text, error);
    }
    return reading != QC_SHAPE_BAD || fail_at(word, error);
}

static bool read_product(shape_reader *self, const qc_batch_word *word, qc_error *error) {
    static const int note_of[] = {[QC_PRODUCT_FOLDED] = FOLDED,
                                  [QC_PRODUCT_EMPTY] = EMPTY,
                                  [QC_PRODUCT_GROUPED] = GROUPED,
                                  [QC_PRODUCT_HUGE] = PAST_LIMITS};
    qc_user_shape product;
    const qc_product_reading reading =
        (self->driver == INNER_PRODUCT ? qc_inner_product_parse
                                       : qc_matmul_parse)(word->text, self->batch, &product, error);
    if (reading == QC_PRODUCT_BAD) {
        return fail_at(word, error);
    }
    if (reading != QC_PRODUCT_OK) {
        note(&self->noted[note_of[reading]], word, "");
    }
    if (reading == QC_PRODUCT_OK || reading == QC_PRODUCT_FOLDED) {
        add_shape(self, word, product);
    }
    return true;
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
    } else if (self->driver > INNER_PRODUCT) {
        note(&self->noted[OTHER_OPS], word, drivers[self->driver]);
    } else if (self->driver >= MATMUL ||
               (self->driver == NO_DRIVER && isdigit((unsigned char)word->text[0]))) {
        return read_product(self, word, error);
    } else {
        return read_window(self, word, error);
    }
    return true;
}

static bool read_kind(shape_reader *self, const char *kind, qc_error *error) {
    for (self->driver = CONV; self->driver <= INNER_PRODUCT; self->driver++) {
        if (strcmp(drivers[self->driver] + strlen("--"), kind) == 0) {
            return true;
        }
    }
    return qc_error_set(error, "--shapes-as takes conv, deconv, matmul or ip, not \"%s\"", kind);
}

static bool give_shape(shape_reader *self, const listed_shape *listed, qc_shape_sink *sink,
                       void *user, qc_error *error) {
    const qc_user_shape *shape = &listed->shape;
    const qc_shape_fate fate =
        sink(user, shape, qc_dictionary_text(&self->layers, listed->layer), error);
    if (fate == QC_SHAPE_SELECTED) {
        return true;
    }
    char text[QC_SHAPE_CAPACITY];
    qc_user_shape_print(shape, text);
    const char *path = qc_dictionary_text(&self->paths, listed->path);
    /* The lists of whole models have products that no test could hold, among many that run. */
    const bool is_conv = !shape->is_product && !qc_shape_is_transposed(&shape->shape);
    if (fate == QC_SHAPE_ONE_TOO_MANY || (fate == QC_SHAPE_PAST_LIMITS && is_conv)) {
        return qc_error_set(error, "%s:%u: %s: %s", path, listed->line, text, error->text);
    }
    noted_words *noted = &self->noted[fate == QC_SHAPE_UNSUPPORTED ? UNSUPPORTED : PAST_LIMITS];
    if (noted->count++ == 0) {
        noted->first = qc_format("%s at %s:%u: %s", text, path, listed->line, error->text);
    }
    return true;
}

bool qc_shapes_read(const char *path, const char *kind, int32_t batch, qc_shape_sink *sink,
                    void *user, qc_error *error) {
    shape_reader self = {.batch = batch};
    open_file file = {.path = path};
    bool good = (!kind || read_kind(&self, kind, error)) &&
                (stat(path, &file.identity) == 0
                     ? read_file(&self, file, error)
                     : qc_error_set(error, "cannot read %s: %s", path, strerror(errno)));
    for (size_t index = 0; good && index < self.shape_count; index++) {
        good = give_shape(&self, &self.shapes[index], sink, user, error);
    }
    for (size_t index = 0; index < NOTE_COUNT; index++) {
        const noted_words noted = self.noted[index];
        if (good && noted.count) {
            qc_note("%s: %zu, the first being %s", notes[index], noted.count, noted.first);
        }
        free(noted.first);
    }
    qc_dictionary_free(&self.paths);
    qc_dictionary_free(&self.layers);
    free(self.shapes);
    return good;
}
