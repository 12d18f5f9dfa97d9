#include "reports/results/header.h"

#include "util/dictionary.h"
#include "util/memory.h"

#include <stdlib.h>
#include <string.h>

void qc_name_set_add(qc_name_set *set, const char *name) {
    set->count++;
    set->hash += qc_text_hash(name);
}

bool qc_name_set_equal(const qc_name_set *a, const qc_name_set *b) {
    return a->count == b->count && a->hash == b->hash;
}

/* Where a header keeps its strings and its lists. */
static const size_t text_offsets[] = {offsetof(qc_header, release),
                                      offsetof(qc_header, suite),
                                      offsetof(qc_header, label),
                                      offsetof(qc_header, backend_name),
                                      offsetof(qc_header, backend_version),
                                      offsetof(qc_header, backend_library),
                                      offsetof(qc_header, fault),
                                      offsetof(qc_header, shader_dir),
                                      offsetof(qc_header, manifest),
                                      offsetof(qc_header, device_argument),
                                      offsetof(qc_header, slug)};
static const size_t list_offsets[] = {
    offsetof(qc_header, command), offsetof(qc_header, ops), offsetof(qc_header, compiler_ops),
    offsetof(qc_header, backend_options), offsetof(qc_header, environment)};

static void *member_at(qc_header *header, size_t offset) {
    return (char *)header + offset;
}

qc_header qc_header_copy(const qc_header *header) {
    qc_header copy = *header;
    copy.slug = header->slug ? header->slug : "device";
    for (size_t i = 0; i < QC_COUNT(text_offsets); i++) {
        const char **text = member_at(&copy, text_offsets[i]);
        *text = qc_duplicate(*text);
    }
    for (size_t i = 0; i < QC_COUNT(list_offsets); i++) {
        const char *const **items = member_at(&copy, list_offsets[i]);
        qc_strings list = {0};
        qc_strings_add_all(&list, *items);
        *items = list.items;
    }
    const qc_identity device = header->device ? qc_identity_copy(header->device) : (qc_identity){0};
    copy.device = qc_clone(&device, sizeof device);
    return copy;
}

void qc_header_free(qc_header *header) {
    for (size_t i = 0; i < QC_COUNT(text_offsets); i++) {
        const char **text = member_at(header, text_offsets[i]);
        free((char *)*text);
    }
    for (size_t i = 0; i < QC_COUNT(list_offsets); i++) {
        const char *const **items = member_at(header, list_offsets[i]);
        qc_strings list = qc_header_list(*items);
        qc_strings_free(&list);
    }
    qc_identity *device = (qc_identity *)header->device;
    qc_identity_free(device);
    free(device);
    *header = (qc_header){0};
}

void qc_header_replace(qc_header *header, const qc_header *next) {
    const qc_header copy = qc_header_copy(next);
    qc_header_free(header);
    *header = copy;
}

qc_strings qc_header_list(const char *const *items) {
    qc_strings list = {(const char **)items, 0};
    while (items && items[list.count]) {
        list.count++;
    }
    return list;
}

static bool has_built_in_option(const qc_header *header, const char *start) {
    const qc_strings options = qc_header_list(header->backend_options);
    for (size_t i = 0; !header->backend_library && i < options.count; i++) {
        if (strncmp(options.items[i], start, strlen(start)) == 0) {
            return true;
        }
    }
    return false;
}

bool qc_header_replaces_shaders(const qc_header *header) {
    return has_built_in_option(header, "variation=") || header->device->replaced_modules.count > 0;
}

bool qc_header_lowers_limits(const qc_header *header) {
    return has_built_in_option(header, "limits=");
}
