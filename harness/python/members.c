#include "harness/python/members.h"

#include "util/memory.h"
#include "util/text.h"

#include <stdlib.h>
#include <string.h>

/* ---- To Python ---- */

static json_t *mask_json(const char *const *words, uint32_t mask) {
    json_t *set = json_array();
    for (uint32_t bit = 0; words[bit]; bit++) {
        if (mask & QC_BIT(bit)) {
            json_array_append_new(set, json_string(words[bit]));
        }
    }
    return json_pack("{so}", "$set", set);
}

static json_t *value_json(const qc_member *member, const void *at) {
    switch (member->kind) {
    case QC_MEMBER_BOOL:
        return json_boolean(*(const bool *)at);
    case QC_MEMBER_SIGNED:
        return json_integer(*(const int32_t *)at);
    case QC_MEMBER_UNSIGNED:
        return json_integer(member->bytes == 4 ? *(const uint32_t *)at : *(const int64_t *)at);
    case QC_MEMBER_FLOAT:
        return json_real(*(const float *)at);
    case QC_MEMBER_TEXT:
        return qc_text_json(*(const char *const *)at);
    case QC_MEMBER_ENUM:
        return json_string(member->words[*(const uint32_t *)at]);
    case QC_MEMBER_MASK:
        return mask_json(member->words, *(const uint32_t *)at);
    case QC_MEMBER_TENSOR: {
        const qc_tensor *tensor = *(const qc_tensor *const *)at;
        return tensor ? json_pack("{si}", "$tensor", tensor->index) : json_null();
    }
    default:
        return NULL;
    }
}

json_t *qc_members_write(const qc_member *table, const void *from) {
    json_t *object = json_object();
    for (const qc_member *member = table; member->name; member++) {
        const char *at = (const char *)from + member->offset;
        json_t *value = member->inner ? json_object() : value_json(member, at);
        for (const qc_member *inner = member->inner; inner && inner->name; inner++) {
            json_object_set_new(value, inner->name, value_json(inner, at + inner->offset));
        }
        json_object_set_new(object, member->name, value);
    }
    return object;
}

/* ---- From Python ---- */

static bool read_word(const qc_member *member, const json_t *value, uint32_t *number,
                      qc_error *error) {
    const char *word = json_is_string(value) ? json_string_value(value) : NULL;
    qc_error_set(error, "%s%s%s is none of", word ? "\"" : "", word ? word : "its value",
                 word ? "\"" : "");
    for (*number = 0; member->words[*number]; ++*number) {
        if (word && strcmp(word, member->words[*number]) == 0) {
            return true;
        }
        qc_append(error->text, sizeof error->text, " %s", member->words[*number]);
    }
    return false;
}

static bool read_group_size(const json_t *value, uint32_t *bit, qc_error *error) {
    const json_int_t size = json_integer_value(value);
    *bit = (uint32_t)(size / 32);
    return (size >= 32 && size <= 256 && size % 32 == 0) ||
           qc_error_set(error, "each must be a multiple of 32 from 32 to 256, as in [32, 128]");
}

/* One value may stand for a set of one. */
static bool read_mask(const qc_member *member, const json_t *value, uint32_t *mask,
                      qc_error *error) {
    const bool many = json_is_array(value);
    for (size_t i = 0; i < (many ? json_array_size(value) : 1); i++) {
        uint32_t bit = 0;
        const json_t *each = many ? json_array_get(value, i) : value;
        if (!(member->words ? read_word(member, each, &bit, error)
                            : read_group_size(each, &bit, error))) {
            return false;
        }
        *mask |= QC_BIT(bit);
    }
    return true;
}

static bool read_integer(const qc_member *member, const json_t *value, void *at, qc_error *error) {
    const json_int_t number = json_integer_value(value);
    const bool is_signed = member->kind == QC_MEMBER_SIGNED;
    const json_int_t least = is_signed ? INT32_MIN : 0;
    const json_int_t most_unsigned = member->bytes == 4 ? UINT32_MAX : INT64_MAX;
    const json_int_t most = is_signed ? INT32_MAX : most_unsigned;
    if (member->bytes == 4) {
        *(uint32_t *)at = (uint32_t)number;
    } else {
        *(uint64_t *)at = (uint64_t)number;
    }
    return (json_is_integer(value) && number >= least && number <= most) ||
           qc_error_set(error, "it must be a whole number from %lld to %lld", least, most);
}

static bool read_texts(const json_t *value, const char ***at, qc_error *error) {
    bool good = json_is_array(value);
    *at = qc_allocate(json_array_size(value) + 1, sizeof **at);
    for (size_t i = 0; good && i < json_array_size(value); i++) {
        (*at)[i] = json_string_value(json_array_get(value, i));
        good = (*at)[i] != NULL;
    }
    return good || qc_error_set(error, "it must be a list of strings");
}

static bool read_value(const qc_member *member, json_t *value, void *at, qc_error *error) {
    switch (member->kind) {
    case QC_MEMBER_BOOL:
        *(bool *)at = json_is_true(value);
        return json_is_boolean(value) || qc_error_set(error, "it must be True or False");
    case QC_MEMBER_FLOAT:
        *(float *)at = (float)json_number_value(value);
        return json_is_number(value) || qc_error_set(error, "it must be a number");
    case QC_MEMBER_TEXT:
        *(const char **)at = json_string_value(value);
        return json_is_string(value) || qc_error_set(error, "it must be a string");
    case QC_MEMBER_TEXTS:
        return read_texts(value, at, error);
    case QC_MEMBER_ENUM:
        return read_word(member, value, at, error);
    case QC_MEMBER_MASK:
    case QC_MEMBER_GROUP_SIZES:
        return read_mask(member, value, at, error);
    default:
        return read_integer(member, value, at, error);
    }
}

static const qc_member *find_member(const qc_member *table, const char *name, qc_error *error) {
    qc_error_set(error, "there is no such attribute; there are");
    for (; table->name; table++) {
        if (strcmp(table->name, name) == 0) {
            return table;
        }
        qc_append(error->text, sizeof error->text, " %s", table->name);
    }
    return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion): only as deep as the tables
bool qc_members_read(const qc_member *table, json_t *object, void *to, qc_error *error) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        const qc_member *member = find_member(table, key, error);
        void *at = member ? (char *)to + member->offset : NULL;
        if (!member || (!json_is_null(value) &&
                        !(member->inner ? qc_members_read(member->inner, value, at, error)
                                        : read_value(member, value, at, error)))) {
            return qc_error_set(error, "%.100s: %s", key, error->text);
        }
    }
    return json_is_object(object) || qc_error_set(error, "it must be one of qconform's classes");
}

void qc_members_free(const qc_member *table, void *read) {
    for (; table->name; table++) {
        if (table->kind == QC_MEMBER_TEXTS) {
            free(*(void **)((char *)read + table->offset));
        }
    }
}
