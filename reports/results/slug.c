#include "reports/results/slug.h"

#include "util/dictionary.h"
#include "util/memory.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_NAME 48
#define MAX_WITH_VERSION 72
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789."

static bool is_version(const char *word, size_t length) {
    for (size_t i = 1; i + 1 < length; i++) {
        if (word[i] == '.' && isdigit((unsigned char)word[i - 1]) &&
            isdigit((unsigned char)word[i + 1])) {
            return true;
        }
    }
    return false;
}

static void append_word(qc_slug *slug, const char *word, size_t length, bool dots, size_t most) {
    size_t end = strlen(slug->text);
    char gap = '-';
    for (size_t i = 0; i < length && end + 2 <= most; i++) {
        if (word[i] == '.') {
            gap = dots && !gap ? '.' : '-';
            continue;
        }
        if (gap && end) {
            slug->text[end++] = gap;
        }
        gap = 0;
        slug->text[end++] = (char)tolower((unsigned char)word[i]);
    }
    slug->text[end] = 0;
}

/* Drivers put their compilers' versions in brackets: "llvmpipe (LLVM 15.0.6, 256 bits)". */
static void append_name(qc_slug *slug, const char *name) {
    int depth = 0;
    while (*name) {
        size_t length = strspn(name, WORD);
        if (depth == 0 && !is_version(name, length)) {
            append_word(slug, name, length, false, MAX_NAME);
        }
        depth += (*name == '(') - (*name == ')' && depth > 0);
        name += length ? length : 1;
    }
}

static void append_version(qc_slug *slug, const char *version) {
    while (version && *version) {
        size_t length = strspn(version, WORD);
        append_word(slug, version, length, true, MAX_WITH_VERSION);
        version += length ? length : 1;
    }
}

qc_slug qc_slug_plain(const qc_identity *device) {
    qc_slug slug = {{0}};
    append_name(&slug, device->name ? device->name : "");
    if (!*slug.text) {
        append_name(&slug, "device");
    }
    return slug;
}

qc_slug qc_slug_with_version(const qc_identity *device) {
    qc_slug slug = qc_slug_plain(device);
    append_version(&slug, device->driver_version);
    return slug;
}

static bool find_collisions(const qc_slug *slugs, size_t count, bool *collides) {
    qc_dictionary seen = {0};
    size_t *uses = qc_allocate(count + 1, sizeof *uses);
    for (size_t i = 0; i < count; i++) {
        uses[qc_dictionary_add(&seen, slugs[i].text)]++;
    }
    for (size_t i = 0; i < count; i++) {
        collides[i] = uses[qc_dictionary_find(&seen, slugs[i].text)] > 1;
    }
    bool any = seen.count < count;
    qc_dictionary_free(&seen);
    free(uses);
    return any;
}

void qc_slugs_make(const qc_identity *const *devices, size_t count, qc_slug *slugs) {
    for (size_t i = 0; i < count; i++) {
        slugs[i] = qc_slug_plain(devices[i]);
    }
    bool *collides = qc_allocate(count, sizeof *collides);
    find_collisions(slugs, count, collides);
    for (size_t i = 0; i < count; i++) {
        if (collides[i]) {
            slugs[i] = qc_slug_with_version(devices[i]);
        }
    }
    /* An index can make one slug into another's, so all get theirs on the second round. */
    for (int round = 0; round < 2 && find_collisions(slugs, count, collides); round++) {
        for (size_t i = 0; i < count; i++) {
            size_t end = strlen(slugs[i].text);
            if (collides[i] || round) {
                snprintf(slugs[i].text + end, QC_SLUG_CAPACITY - end, "-%zu", i);
            }
        }
    }
    free(collides);
}
