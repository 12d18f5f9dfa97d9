#include "util/files.h"

#include "util/memory.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A failure shows when the file is opened. */
static void make_parents(char *path) {
    for (char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = 0;
        mkdir(path, 0777);
        *slash = '/';
    }
}

static bool write_whole(const char *path, qc_file_writer *writer, const void *content) {
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return false;
    }
    bool ok = writer(file, content) && fflush(file) == 0 && !ferror(file);
    int cause = errno;
    bool closed = fclose(file) == 0;
    errno = ok ? errno : cause;
    return ok && closed;
}

bool qc_write_text(FILE *file, const void *text) {
    return fputs(text, file) >= 0;
}

bool qc_file_write(const char *folder, const char *subfolder, const char *name,
                   qc_file_writer *writer, const void *content, qc_error *error) {
    char *path = subfolder ? qc_format("%s/%s/%s", folder, subfolder, name)
                           : qc_format("%s/%s", folder, name);
    char *draft = qc_format("%s.partial", path);
    make_parents(path);
    bool ok = write_whole(draft, writer, content) && rename(draft, path) == 0;
    if (!ok) {
        qc_error_set(error, "cannot write %s: %s", path, strerror(errno));
        unlink(draft);
    }
    free(draft);
    free(path);
    return ok;
}

bool qc_folder_make(const char *folder) {
    char *path = qc_duplicate(folder);
    make_parents(path);
    free(path);
    return mkdir(folder, 0777) == 0 || errno == EEXIST;
}

bool qc_file_move(const char *from, const char *to, const char *name, qc_error *error) {
    char *source = qc_format("%s/%s", from, name);
    char *target = qc_format("%s/%s", to, name);
    make_parents(target);
    bool moved = rename(source, target) == 0 ||
                 qc_error_set(error, "cannot move %s to %s: %s", source, target, strerror(errno));
    for (char *slash; moved && (slash = strrchr(source + strlen(from) + 1, '/'));) {
        *slash = '\0';
        rmdir(source);
    }
    free(source);
    free(target);
    return moved;
}

bool qc_file_exists(const char *folder, const char *name) {
    char *path = qc_format("%s/%s", folder, name);
    struct stat about;
    bool exists = lstat(path, &about) == 0;
    free(path);
    return exists;
}

bool qc_file_hash(const char *path, uint64_t *hash) {
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return false;
    }
    uint64_t words[2048];
    *hash = 0;
    for (size_t bytes; (bytes = fread(words, 1, sizeof words, file)) > 0;) {
        memset((char *)words + bytes, 0, sizeof words - bytes);
        *hash += bytes;
        for (size_t i = 0; i < (bytes + 7) / 8; i++) {
            *hash = (*hash ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
            *hash ^= *hash >> 29;
        }
    }
    bool whole = !ferror(file);
    (void)fclose(file);
    return whole;
}

/* Everything in the folder and below it, each folder before what it holds. */
static void list_tree(const char *folder, qc_strings *files, qc_strings *folders) {
    qc_strings_add(folders, "");
    for (size_t next = 0; next < folders->count; next++) {
        const char *prefix = folders->items[next];
        char *path = qc_format("%s/%s", folder, prefix);
        DIR *listing = opendir(path);
        for (const struct dirent *entry; listing && (entry = readdir(listing));) {
            struct stat about;
            qc_replace(&path, "%s/%s%s", folder, prefix, entry->d_name);
            if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0 &&
                lstat(path, &about) == 0) {
                qc_replace(&path, "%s%s%s", prefix, entry->d_name,
                           S_ISDIR(about.st_mode) ? "/" : "");
                qc_strings_add(S_ISDIR(about.st_mode) ? folders : files, path);
            }
        }
        if (listing) {
            closedir(listing);
        }
        free(path);
    }
}

void qc_folder_list(const char *folder, qc_strings *names) {
    qc_strings folders = {0};
    list_tree(folder, names, &folders);
    qc_strings_sort(names);
    qc_strings_free(&folders);
}

char *qc_folder_set_aside(const char *from, const char *parent, qc_error *error) {
    char *to = NULL;
    struct stat about;
    unsigned number = 0;
    do {
        qc_replace(&to, "%s/earlier-%u", parent, ++number);
    } while (lstat(to, &about) == 0);
    if (rename(from, to) != 0) {
        qc_error_set(error, "cannot move %s to %s: %s", from, to, strerror(errno));
        free(to);
        return NULL;
    }
    return to;
}

void qc_folder_remove(const char *folder) {
    qc_strings files = {0};
    qc_strings folders = {0};
    char *path = NULL;
    if (unlink(folder) != 0) {
        list_tree(folder, &files, &folders);
    }
    for (size_t i = 0; i < files.count; i++) {
        qc_replace(&path, "%s/%s", folder, files.items[i]);
        unlink(path);
    }
    for (size_t i = folders.count; i-- > 0;) {
        qc_replace(&path, "%s/%s", folder, folders.items[i]);
        rmdir(path);
    }
    free(path);
    qc_strings_free(&files);
    qc_strings_free(&folders);
}
