#include "util/dictionary.h"

#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

uint64_t qc_text_hash(const char *text) {
    /* FNV-1a, then mixed, since sums of these must tell sets of similar names apart. */
    uint64_t hash = 0xcbf29ce484222325u;
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * 0x100000001b3u;
    }
    hash = (hash ^ (hash >> 32)) * 0x9e3779b97f4a7c15u;
    return hash ^ (hash >> 29);
}

static uint32_t *find_slot(const qc_dictionary *dictionary, const char *text) {
    size_t mask = dictionary->slot_count - 1;
    size_t at = qc_text_hash(text) & mask;
    while (dictionary->slots[at] &&
           strcmp(dictionary->texts[dictionary->slots[at] - 1], text) != 0) {
        at = (at + 1) & mask;
    }
    return &dictionary->slots[at];
}

static void widen(qc_dictionary *dictionary) {
    free(dictionary->slots);
    dictionary->slot_count = dictionary->slot_count ? 2 * dictionary->slot_count : 16;
    dictionary->slots = qc_allocate(dictionary->slot_count, sizeof *dictionary->slots);
    for (uint32_t i = 0; i < dictionary->count; i++) {
        *find_slot(dictionary, dictionary->texts[i]) = i + 1;
    }
}

uint32_t qc_dictionary_add(qc_dictionary *dictionary, const char *text) {
    if (!*text) {
        return 0;
    }
    if (dictionary->count >= dictionary->slot_count / 2) {
        widen(dictionary);
    }
    uint32_t *slot = find_slot(dictionary, text);
    if (!*slot) {
        dictionary->texts = qc_grow(dictionary->texts, dictionary->count, sizeof(char *));
        dictionary->texts[dictionary->count] = qc_allocated(strdup(text));
        *slot = ++dictionary->count;
    }
    return *slot;
}

uint32_t qc_dictionary_find(const qc_dictionary *dictionary, const char *text) {
    return dictionary->count ? *find_slot(dictionary, text) : 0;
}

const char *qc_dictionary_text(const qc_dictionary *dictionary, uint32_t number) {
    return number ? dictionary->texts[number - 1] : "";
}

void qc_dictionary_free(qc_dictionary *dictionary) {
    for (uint32_t i = 0; i < dictionary->count; i++) {
        free(dictionary->texts[i]);
    }
    free(dictionary->texts);
    free(dictionary->slots);
    *dictionary = (qc_dictionary){0};
}
