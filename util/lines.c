#include "util/lines.h"

#include "util/memory.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct line_reader {
    FILE *file;
    long bytes;
    bool ended;
    char text[QC_LIST_MAX_LINE_BYTES + 1];
} line_reader;

/* Not getline, which takes all the memory there is on a file with no line ends. */
static bool read_line(line_reader *from, qc_error *error) {
    size_t length = 0;
    int byte;
    while ((byte = getc_unlocked(from->file)) != EOF && byte != '\n' && byte != '\r') {
        if (byte == 0) {
            return qc_error_set(error, "has a NUL byte, as UTF-16 does: save the file as UTF-8");
        }
        if (length == QC_LIST_MAX_LINE_BYTES) {
            return qc_error_set(error, "the line is longer than the limit of %d bytes",
                                QC_LIST_MAX_LINE_BYTES);
        }
        from->text[length++] = (char)byte;
    }
    from->text[length] = 0;
    from->bytes += (long)length + 1;
    from->ended = byte == EOF;
    if (byte == '\r' && (byte = getc_unlocked(from->file)) != '\n') {
        ungetc(byte, from->file);
    }
    if (ferror(from->file)) {
        return qc_error_set(error, "cannot read: %s", strerror(errno));
    }
    return true;
}

/* A BOM may start any line, since people join files with cat. No-break spaces come with pasting. */
static char *trim(char *text) {
    static const char *const blanks[] = {" ", "\t", "\f", "\xEF\xBB\xBF", "\xC2\xA0"};
    size_t length = strlen(text);
    size_t before;
    do {
        before = length;
        for (size_t i = 0; i < sizeof blanks / sizeof *blanks; i++) {
            size_t size = strlen(blanks[i]);
            if (length >= size && memcmp(text, blanks[i], size) == 0) {
                text += size;
                length -= size;
            }
            if (length >= size && memcmp(text + length - size, blanks[i], size) == 0) {
                length -= size;
            }
        }
    } while (length != before);
    text[length] = 0;
    return text;
}

static bool take_line(line_reader *from, qc_line line, qc_line_sink *sink, void *user,
                      qc_error *error) {
    if (!read_line(from, error)) {
        return false;
    }
    line.text = trim(from->text);
    if (from->ended && !*line.text) {
        return true;
    }
    if (line.number > QC_LIST_MAX_LINES || from->bytes > QC_LIST_MAX_BYTES) {
        return qc_error_set(error, "the file is past the limit of %d lines or %ld MiB",
                            QC_LIST_MAX_LINES, QC_LIST_MAX_BYTES >> 20);
    }
    return !*line.text || *line.text == '#' || sink(user, &line, error);
}

bool qc_lines_read(const char *path, qc_line_sink *sink, void *user, qc_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return qc_error_set(error, "cannot read %s: %s", path, strerror(errno));
    }
    line_reader *from = qc_allocate(1, sizeof *from);
    from->file = file;
    qc_line line = {.path = path};
    bool ok = true;
    while (ok && !from->ended) {
        line.number++;
        ok = take_line(from, line, sink, user, error);
    }
    if (!ok) {
        qc_error_set(error, "%s:%u: %s", path, line.number, error->text);
    }
    fclose(file);
    free(from);
    return ok;
}
