#include "harness/selection/shape_files.h"

#include "util/lines.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define BLANKS " \t\v\f"
#define INCLUDE "--batch="

typedef struct omission {
    size_t count;
    char *first;
} omission;

typedef struct reader {
    int32_t batch;
    qc_shape_sink *sink;
    void *user;
    struct stat open_files[QC_MAX_INCLUDE_DEPTH + 1];
    size_t depth, includes, tokens;
    omission options, volumes;
    qc_error innermost; /* the first error, which includes would otherwise crowd out */
} reader;

static qc_line_sink read_line;

static bool read_file(reader *self, const char *path, qc_error *error) {
    if (self->depth > QC_MAX_INCLUDE_DEPTH) {
        return qc_error_set(error, "--batch includes are nested more than %d deep",
                            QC_MAX_INCLUDE_DEPTH);
    }
    if (self->includes++ > QC_MAX_INCLUDES) {
        return qc_error_set(error, "more than %d --batch includes", QC_MAX_INCLUDES);
    }
    struct stat *own = &self->open_files[self->depth];
    bool found = stat(path, own) == 0;
    for (const struct stat *outer = self->open_files; found && outer < own; outer++) {
        if (outer->st_dev == own->st_dev && outer->st_ino == own->st_ino) {
            return qc_error_set(error, "a cycle of --batch includes: %s includes itself", path);
        }
    }
    self->depth++;
    bool good = qc_lines_read(path, read_line, self, error);
    self->depth--;
    if (!good && found && !self->innermost.text[0]) {
        self->innermost = *error;
    }
    return good;
}

static bool include(reader *self, const char *from, const char *name, qc_error *error) {
    const char *slash = strrchr(from, '/');
    int folder = slash && name[0] != '/' ? (int)(slash - from) + 1 : 0;
    char *path = qc_format("%.*s%s", folder, from, name);
    bool good =
        *name ? read_file(self, path, error) : qc_error_set(error, INCLUDE " names no file");
    free(path);
    return good;
}

static void omit(omission *omitted, const qc_line *line, const char *token) {
    if (omitted->count++ == 0) {
        omitted->first = qc_format("%s at %s:%u", token, line->path, line->number);
    }
}

static bool read_token(reader *self, const qc_line *line, const char *token, qc_error *error) {
    if (++self->tokens > QC_MAX_SHAPE_TOKENS) {
        return qc_error_set(error, "more than %d shapes and options", QC_MAX_SHAPE_TOKENS);
    }
    if (strncmp(token, INCLUDE, strlen(INCLUDE)) == 0) {
        return include(self, line->path, token + strlen(INCLUDE), error);
    }
    if (strncmp(token, "--", 2) == 0) {
        omit(&self->options, line, token);
        return true;
    }
    qc_shape shape;
    qc_shape_reading reading = qc_shape_parse(token, &shape, error);
    if (reading == QC_SHAPE_BAD) {
        return false;
    }
    if (reading == QC_SHAPE_3D) {
        omit(&self->volumes, line, token);
        return true;
    }
    shape.batch = self->batch ? self->batch : shape.batch;
    return self->sink(self->user, &shape, error) ||
           qc_error_set(error, "%.200s: %s", token, error->text);
}

/* A quoted name may hold blanks. */
static size_t token_length(const char *text) {
    size_t length = 0;
    for (bool quoted = false; text[length] && (quoted || !strchr(BLANKS, text[length])); length++) {
        quoted ^= text[length] == '"';
    }
    return length;
}

static bool read_line(void *user, qc_line *line, qc_error *error) {
    for (char *token = line->text; *token && *token != '#';) {
        char *end = token + token_length(token);
        char *next = end + strspn(end, BLANKS);
        *end = '\0';
        /* benchdnn's batch files continue a line with a backslash. */
        if (strcmp(token, "\\") != 0 && !read_token(user, line, token, error)) {
            return false;
        }
        token = next;
    }
    return true;
}

bool qc_shapes_read(const char *path, int32_t batch, qc_shape_sink *sink, void *user,
                    qc_error *error) {
    reader self = {.batch = batch, .sink = sink, .user = user};
    bool good = read_file(&self, path, error);
    if (!good && self.innermost.text[0]) {
        *error = self.innermost;
    }
    if (good && self.options.count) {
        qc_note("ignored benchdnn's options, which do not apply here: %zu, the first being %s",
                self.options.count, self.options.first);
    }
    if (good && self.volumes.count) {
        qc_note("skipped 3-D shapes: %zu, the first being %s", self.volumes.count,
                self.volumes.first);
    }
    free(self.options.first);
    free(self.volumes.first);
    return good;
}
