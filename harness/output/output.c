/* The private folder holds files on their way in or out, and is gone when there are none:
 *
 *     KIND.new/        files being written, or one that was discarded
 *     KIND.whole/      the same, once all are written, while the earlier files move out
 *     KIND.ready/      the same, while they move in
 *     KIND.earlier/    the earlier files, until the new ones are in place
 *     KIND.reference/  the last run that passed `--against` this folder, while later ones fail
 */
#include "harness/output/output.h"

#include "harness/os/lock.h"
#include "reports/results/report.h"
#include "util/files.h"
#include "util/memory.h"
#include "util/text.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define PRIVATE_FOLDER ".qconform"
#define UNFINISHED_TEXT                                                                            \
    "A run of qconform into this folder has not finished. Repeat its command with --resume.\n"     \
    "Any earlier reports are in " PRIVATE_FOLDER "/report.earlier until it does.\n"

typedef enum place { NEW, WHOLE, READY, EARLIER, REFERENCE, PLACE_COUNT } place;

struct qc_output {
    const char *folder;
    qc_output_kind kind;
    char *real; /* the folder's absolute path */
    char *places[PLACE_COUNT];
    qc_own_files own;  /* as they now stand in the folder */
    qc_strings inputs; /* the earlier files that the command reads */
    const char *discarded;
    bool created, was_unfinished, withdrawn, is_reference, keeps_reference;
};

static bool is_there(const qc_output *output, place where) {
    return qc_file_exists(output->places[where], ".");
}

static bool rename_place(const qc_output *output, const char *from, const char *to,
                         qc_error *error) {
    return rename(from, to) == 0 || qc_error_set(error, "cannot write to the folder %s: %s",
                                                 output->folder, strerror(errno));
}

static void find_own_files(qc_output *output) {
    qc_own_files_free(&output->own);
    output->own = qc_ledger_find(output->folder, output->kind);
    /* The program that was built from a reproducer goes along with it. */
    if (qc_strings_has(&output->own.earlier, "repro.c") &&
        qc_file_exists(output->folder, "repro")) {
        qc_strings_add(&output->own.earlier, "repro");
    }
}

static bool move_all(const char *from, const char *to, qc_error *error) {
    qc_strings names = {0};
    qc_folder_list(from, &names);
    bool moved = true;
    for (size_t i = 0; moved && i < names.count; i++) {
        moved = qc_file_move(from, to, names.items[i], error);
    }
    qc_strings_free(&names);
    return moved;
}

static bool move_own_files_out(qc_output *output, const qc_strings *spared, qc_error *error) {
    qc_strings *earlier = &output->own.earlier;
    /* Files with no ledger are known by each other, and some are about to go. */
    if (!output->own.listed && earlier->count &&
        !qc_ledger_write(output->folder, output->kind, output->folder, earlier, error)) {
        return false;
    }
    output->own.listed = true;
    qc_strings left = {0};
    bool moved = true;
    for (size_t i = 0; i < earlier->count; i++) {
        const char *name = earlier->items[i];
        if (moved && !qc_strings_has(spared, name)) {
            moved = !qc_file_exists(output->folder, name) ||
                    qc_file_move(output->folder, output->places[EARLIER], name, error);
        } else {
            qc_strings_add(&left, name);
        }
    }
    qc_strings_free(earlier);
    *earlier = left;
    return moved;
}

/* ---- The mark of an unfinished report ---- */

static bool mark_unfinished(const qc_output *output, qc_error *error) {
    if (output->kind != QC_OUTPUT_REPORT || qc_file_exists(output->folder, QC_UNFINISHED_NAME)) {
        return true;
    }
    return qc_file_write(output->places[NEW], NULL, QC_UNFINISHED_NAME, qc_write_text,
                         UNFINISHED_TEXT, error) &&
           qc_file_move(output->places[NEW], output->folder, QC_UNFINISHED_NAME, error);
}

static void mark_finished(const qc_output *output) {
    if (output->kind == QC_OUTPUT_REPORT) {
        char *path = qc_format("%s/" QC_UNFINISHED_NAME, output->folder);
        unlink(path);
        free(path);
    }
}

static bool check_mark(qc_output *output, qc_error *error) {
    char *path = qc_format("%s/" QC_UNFINISHED_NAME, output->folder);
    char start[sizeof "A run of qconform"] = "";
    output->was_unfinished = qc_file_exists(output->folder, QC_UNFINISHED_NAME);
    FILE *file = output->was_unfinished ? fopen(path, "re") : NULL;
    bool ours = file && fgets(start, sizeof start, file) &&
                strncmp(start, UNFINISHED_TEXT, sizeof start - 1) == 0;
    if (file) {
        (void)fclose(file);
    }
    free(path);
    return ours || qc_output_check(output, QC_UNFINISHED_NAME, error);
}

/* ---- Committing ---- */

static bool set_earlier_aside(const qc_output *output, qc_error *error) {
    char *aside = qc_folder_set_aside(output->places[EARLIER], output->folder, error);
    const bool moved = aside != NULL;
    if (moved) {
        qc_note("the earlier reproducer is now in %s", aside);
    }
    free(aside);
    return moved;
}

static bool list_whole_files(const qc_output *output, qc_error *error) {
    qc_strings names = {0};
    qc_folder_list(output->places[WHOLE], &names);
    bool listed =
        qc_ledger_write(output->folder, output->kind, output->places[WHOLE], &names, error);
    qc_strings_free(&names);
    return listed;
}

/* From the point at which the new files are whole, wherever an earlier command stopped. */
static bool install(qc_output *output, qc_error *error) {
    char *const *places = output->places;
    if (is_there(output, WHOLE) &&
        !(mark_unfinished(output, error) && move_own_files_out(output, &(qc_strings){0}, error) &&
          list_whole_files(output, error) &&
          rename_place(output, places[WHOLE], places[READY], error))) {
        return false;
    }
    if (!move_all(places[READY], output->folder, error) ||
        (output->kind == QC_OUTPUT_REPRODUCER && is_there(output, EARLIER) &&
         !set_earlier_aside(output, error))) {
        return false;
    }
    qc_folder_remove(places[EARLIER]);
    mark_finished(output);
    qc_folder_remove(places[READY]);
    output->withdrawn = false;
    return true;
}

bool qc_output_commit(qc_output *output, qc_error *error) {
    /* The user may have changed one while the command ran. */
    find_own_files(output);
    if (!qc_output_check_staged(output, error) ||
        !rename_place(output, output->places[NEW], output->places[WHOLE], error) ||
        !install(output, error)) {
        return false;
    }
    if (!output->keeps_reference) {
        /* At one stroke, since half a reference would pass for a whole one. */
        qc_folder_remove(output->places[NEW]);
        (void)rename(output->places[REFERENCE], output->places[NEW]);
    }
    return true;
}

/* ---- Opening ---- */

static bool claim(qc_output *output, qc_error *error) {
    static const char *const names[PLACE_COUNT] = {"new", "whole", "ready", "earlier", "reference"};
    output->created = !qc_file_exists(output->folder, ".");
    if (!qc_folder_make(output->folder) || !(output->real = realpath(output->folder, NULL))) {
        return qc_error_set(error, "cannot write to the folder %s: %s", output->folder,
                            strerror(errno));
    }
    if (!qc_folder_lock(output->folder, error)) {
        return false;
    }
    for (place where = 0; where < PLACE_COUNT; where++) {
        output->places[where] = qc_format("%s/" PRIVATE_FOLDER "/%s.%s", output->real,
                                          qc_output_kind_name(output->kind), names[where]);
    }
    find_own_files(output);
    if (is_there(output, WHOLE) || is_there(output, READY)) {
        if (!install(output, error)) {
            return false;
        }
        find_own_files(output);
    }
    return output->kind != QC_OUTPUT_REPORT || check_mark(output, error);
}

qc_output *qc_output_open(const char *folder, qc_output_kind kind, qc_error *error) {
    qc_output *output = qc_allocate(1, sizeof *output);
    output->folder = folder;
    output->kind = kind;
    if (!claim(output, error)) {
        qc_output_close(output);
        return NULL;
    }
    return output;
}

void qc_output_close(qc_output *output) {
    if (!output) {
        return;
    }
    if (output->places[NEW]) {
        qc_folder_remove(output->places[NEW]);
        /* Each only if it is empty. */
        qc_replace(&output->real, "%s/" PRIVATE_FOLDER, output->real);
        rmdir(output->real);
        if (output->created) {
            rmdir(output->folder);
        }
    }
    for (place where = 0; where < PLACE_COUNT; where++) {
        free(output->places[where]);
    }
    free(output->real);
    qc_own_files_free(&output->own);
    qc_strings_free(&output->inputs);
    free(output);
}

const char *qc_output_folder(const qc_output *output) {
    return output->folder;
}

bool qc_output_is_shared(const qc_output *output) {
    bool shared = false;
    DIR *listing = opendir(output->folder);
    for (const struct dirent *entry; !shared && listing && (entry = readdir(listing));) {
        shared = entry->d_name[0] != '.' && strncmp(entry->d_name, "earlier-", 8) != 0 &&
                 !qc_strings_has(&output->own.earlier, entry->d_name);
    }
    if (listing) {
        closedir(listing);
    }
    return shared;
}

bool qc_output_check(const qc_output *output, const char *name, qc_error *error) {
    char *path = qc_format("%s/%s", output->folder, name);
    struct stat about;
    bool free_to_write = lstat(path, &about) == 0
                             ? qc_strings_has(&output->own.earlier, name) ||
                                   qc_strings_has(&output->own.replaceable, name)
                             : errno != ENOTDIR;
    if (!free_to_write && !qc_file_exists(output->folder, name)) {
        *strrchr(path, '/') = '\0';
    }
    if (!free_to_write) {
        qc_error_set(error,
                     "%s would be replaced, but qconform did not write it, or it was changed "
                     "since. Move it away, or pick another --out",
                     path);
    }
    free(path);
    return free_to_write;
}

bool qc_output_check_staged(const qc_output *output, qc_error *error) {
    qc_strings names = {0};
    qc_folder_list(output->places[NEW], &names);
    bool good = true;
    for (size_t i = 0; good && i < names.count; i++) {
        good = qc_output_check(output, names.items[i], error);
    }
    qc_strings_free(&names);
    return good;
}

const char *qc_output_stage(qc_output *output, qc_error *error) {
    qc_folder_remove(output->places[NEW]);
    if (!qc_folder_make(output->places[NEW])) {
        qc_error_set(error, "cannot write to the folder %s: %s", output->folder, strerror(errno));
        return NULL;
    }
    return output->places[NEW];
}

/* ---- Reports ---- */

/* A new string: what follows the folder in the path, or NULL if that lies elsewhere. */
static char *path_within(const qc_output *output, const char *path) {
    char *real = realpath(path, NULL);
    const size_t length = strlen(output->real);
    bool within = real && strncmp(real, output->real, length) == 0 &&
                  (real[length] == '/' || real[length] == '\0');
    char *rest = within ? qc_duplicate(real + length + (real[length] == '/')) : NULL;
    free(real);
    return rest;
}

void qc_output_add_inputs(qc_output *output, const qc_strings *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        char *name = path_within(output, paths->items[i]);
        if (name && qc_strings_has(&output->own.replaceable, name)) {
            qc_strings_add(&output->inputs, name);
        }
        free(name);
    }
}

bool qc_output_withdraw(qc_output *output, qc_error *error) {
    output->withdrawn = true;
    return mark_unfinished(output, error) && move_own_files_out(output, &output->inputs, error);
}

bool qc_output_discard(qc_output *output, const char *name, qc_error *error) {
    if (!qc_file_exists(output->folder, name)) {
        return true;
    }
    output->discarded = name;
    return qc_file_move(output->folder, output->places[NEW], name, error);
}

void qc_output_restore(qc_output *output) {
    qc_error error;
    if (!output) {
        return;
    }
    if (output->withdrawn && !output->was_unfinished) {
        if (!move_all(output->places[EARLIER], output->folder, &error)) {
            return;
        }
        qc_folder_remove(output->places[EARLIER]);
        mark_finished(output);
    }
    /* Last: beside the mark, --resume would take the earlier run's journal for this run's. */
    if (output->discarded) {
        qc_file_move(output->places[NEW], output->folder, output->discarded, &error);
    }
}

/* As path_within, for a device's folder too, which is gone once its files are withdrawn. */
static char *reference_within(const qc_output *output, const char *path) {
    char *trimmed = qc_duplicate(path);
    for (size_t end = strlen(trimmed); end > 1 && trimmed[end - 1] == '/';) {
        trimmed[--end] = '\0';
    }
    char *rest = path_within(output, trimmed);
    const char *last = strrchr(trimmed, '/');
    char *parent = qc_format("%.*s.", last ? (int)(last - trimmed + 1) : 0, trimmed);
    char *parent_rest = rest ? NULL : path_within(output, parent);
    if (parent_rest && !*parent_rest) {
        rest = qc_duplicate(last ? last + 1 : trimmed);
    }
    free(parent_rest);
    free(parent);
    free(trimmed);
    return rest;
}

/* A device's folder that the user copied in to compare with is part of the earlier run. */
static bool include_copied_devices(qc_output *output, const char *device, qc_error *error) {
    const size_t length = strlen(device);
    for (size_t i = 0; i < output->own.replaceable.count; i++) {
        const char *name = output->own.replaceable.items[i];
        if (length ? strncmp(name, device, length) == 0 && name[length] == '/'
                   : strchr(name, '/') != NULL) {
            qc_strings_unite(&output->own.earlier, &(qc_strings){&name, 1});
        }
    }
    return !output->withdrawn || move_own_files_out(output, &output->inputs, error);
}

char *qc_output_resolve_reference(qc_output *output, const char *path, qc_error *error) {
    char *rest = reference_within(output, path);
    if (rest && !is_there(output, REFERENCE) && !include_copied_devices(output, rest, error)) {
        free(rest);
        return NULL;
    }
    const char *home = output->places[is_there(output, REFERENCE) ? REFERENCE : EARLIER];
    char *results = rest ? qc_format("%s/results.json", rest) : NULL;
    output->is_reference = rest && (!*rest || qc_file_exists(home, results) ||
                                    qc_strings_has(&output->own.earlier, results));
    char *resolved = NULL;
    if (output->is_reference && qc_file_exists(home, rest)) {
        resolved = qc_format("%s/%s", home, rest);
    } else if (output->is_reference && output->withdrawn) {
        qc_error_set(error, "--against %s: the folder holds no finished run", path);
    } else {
        resolved = qc_duplicate(path);
    }
    if (output->is_reference && is_there(output, REFERENCE)) {
        qc_note("the last run in %s failed its gate, so this one is compared with the run before "
                "it. To accept that run, repeat it without --against",
                output->folder);
    }
    free(results);
    free(rest);
    return resolved;
}

bool qc_output_keep_reference(qc_output *output, qc_error *error) {
    output->keeps_reference = output->is_reference;
    if (!output->is_reference || is_there(output, REFERENCE)) {
        return true;
    }
    return qc_output_withdraw(output, error) &&
           rename_place(output, output->places[EARLIER], output->places[REFERENCE], error);
}

void qc_output_spare_reference(qc_output *output) {
    output->keeps_reference = true;
}

static bool write_copy(FILE *file, const void *path) {
    FILE *source = fopen(path, "rbe");
    char block[BUFSIZ];
    for (size_t bytes; source && (bytes = fread(block, 1, sizeof block, source)) > 0;) {
        (void)fwrite(block, 1, bytes, file);
    }
    bool whole = source && !ferror(source);
    return source && fclose(source) == 0 && whole;
}

bool qc_output_keep_inputs(qc_output *output, qc_error *error) {
    bool kept = true;
    for (size_t i = 0; kept && i < output->inputs.count; i++) {
        const char *name = output->inputs.items[i];
        char *path = qc_format("%s/%s", output->folder, name);
        qc_note("%s stays as it was, since --resume reads it again", path);
        kept = qc_file_write(output->places[NEW], NULL, name, write_copy, path, error);
        free(path);
    }
    return kept;
}
