#include "programs/check.h"
#include "programs/text.h"
#include "util/dictionary.h"
#include "util/lines.h"
#include "util/memory.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r,"

typedef struct parser {
    qc_program program;
    bool has_version;
    qc_dictionary names;
    uint32_t indices[QC_PROGRAM_MAX_INSTRUCTIONS + 1]; /* by the name's number */
    char *rest;                                        /* of the line */
} parser;

/* The empty string at the end of the line. */
static const char *next_word(parser *self) {
    char *word = self->rest + strspn(self->rest, BLANKS);
    self->rest = word + strcspn(word, BLANKS);
    if (*self->rest) {
        *self->rest++ = 0;
    }
    return word;
}

/* Decimal, or hexadecimal after 0x, and followed by nothing but `suffix`. */
static bool parse_natural(const char *word, const char *suffix, uint64_t most, uint64_t *value) {
    char *end;
    errno = 0;
    *value = strtoull(word, &end, word[0] == '0' && (word[1] == 'x' || word[1] == 'X') ? 16 : 10);
    return isdigit((unsigned char)*word) && !errno && strcmp(end, suffix) == 0 && *value <= most;
}

static bool parse_literal(const char *word, qc_value_type type, uint64_t *number) {
    if (type.kind == QC_SCALAR_FLOAT) {
        char *end;
        errno = 0;
        const double value = strtod(word, &end);
        return !*end && !errno && qc_real_number(value, type.bits, number);
    }
    const uint64_t mask = qc_low_bits(type.bits);
    if (*word != '-' || type.kind == QC_SCALAR_BOOL) {
        return parse_natural(word, "", mask, number);
    }
    const bool fits = parse_natural(word + 1, "", mask / 2 + 1, number);
    *number = (0 - *number) & mask;
    return fits;
}

/* They join those of the last instruction, which are the last of the program's. */
static bool parse_literals(parser *self, qc_error *error) {
    qc_program *program = &self->program;
    if (!program->count || !program->instructions[program->count - 1].type.kind) {
        return qc_error_set(error, "literals belong after an instruction with a type");
    }
    qc_instruction *last = &program->instructions[program->count - 1];
    const qc_value_type type = last->opcode == QC_DO_VECTOR_SHUFFLE
                                   ? qc_vector_type(QC_SCALAR_UNSIGNED, 32, 1)
                                   : qc_with_count(last->type, 1);
    for (const char *word; *(word = next_word(self)); last->literal_count++) {
        uint64_t number;
        if (!parse_literal(word, type, &number)) {
            char name[QC_VALUE_TYPE_CAPACITY];
            qc_value_type_print(type, name);
            return qc_error_set(error, "\"%.40s\" is no number that %s holds exactly", word, name);
        }
        if (program->literal_count == QC_PROGRAM_MAX_LITERALS) {
            return qc_error_set(error, "the limit is %d literals", QC_PROGRAM_MAX_LITERALS);
        }
        program->literals = qc_grow(program->literals, program->literal_count, sizeof number);
        program->literals[program->literal_count++] = number;
    }
    return true;
}

static bool parse_argument(parser *self, const char *word, qc_instruction *instruction,
                           qc_error *error) {
    if (*word == '%') {
        const uint32_t name = qc_dictionary_find(&self->names, word);
        if (!name) {
            return qc_error_set(error, "%.40s is not defined above", word);
        }
        if (instruction->operand_count == QC_PROGRAM_MAX_OPERANDS) {
            return qc_error_set(error, "the limit is %d operands", QC_PROGRAM_MAX_OPERANDS);
        }
        instruction->operands[instruction->operand_count++] = self->indices[name];
        return true;
    }
    uint64_t number;
    if (*word == '[' && parse_natural(word + 1, "]", UINT32_MAX, &number)) {
        instruction->number = (uint32_t)number;
        return true;
    }
    for (unsigned modifier = 0; modifier < QC_MODIFIER_COUNT; modifier++) {
        if (strcmp(word, qc_modifier_names[modifier]) == 0) {
            instruction->modifiers |= UINT32_C(1) << modifier;
            return true;
        }
    }
    return qc_error_set(
        error, "\"%.40s\" is no %%operand, [number] or modifier; literals follow a \" : \"", word);
}

static bool parse_instruction(parser *self, const char *word, unsigned line, qc_error *error) {
    qc_instruction instruction = {.line = line};
    const char *name = *word == '%' ? word : NULL;
    if (self->program.count == QC_PROGRAM_MAX_INSTRUCTIONS) {
        return qc_error_set(error, "the limit is %d instructions", QC_PROGRAM_MAX_INSTRUCTIONS);
    }
    if (name) {
        if (qc_dictionary_find(&self->names, name)) {
            return qc_error_set(error, "%.40s is defined twice", name);
        }
        if (strcmp(next_word(self), "=") != 0) {
            return qc_error_set(error, "expected \" = \" after %.40s", name);
        }
        word = next_word(self);
        if (strcmp(word, "function") != 0) {
            if (!qc_value_type_parse(word, &instruction.type)) {
                return qc_error_set(error, "\"%.40s\" is no type, such as i8, u32x4 or f16", word);
            }
            word = next_word(self);
        }
    }
    while (strcmp(word, qc_opcodes[instruction.opcode].name) != 0) {
        if (++instruction.opcode == QC_OPCODE_COUNT) {
            return qc_error_set(error, "\"%.40s\" is no instruction", word);
        }
    }
    while (*(word = next_word(self)) && strcmp(word, ":") != 0) {
        if (!parse_argument(self, word, &instruction, error)) {
            return false;
        }
    }
    const uint32_t index = qc_program_append(&self->program, instruction, NULL);
    if (name) {
        self->indices[qc_dictionary_add(&self->names, name)] = index;
    }
    return !*word || parse_literals(self, error);
}

static bool parse_numbers(parser *self, const char *key, uint32_t *const *targets, size_t count,
                          qc_error *error) {
    for (size_t i = 0; i < count; i++) {
        uint64_t value;
        if (!parse_natural(next_word(self), "", UINT32_MAX, &value)) {
            return qc_error_set(error, "%s needs %s", key,
                                count == 1 ? "a number" : "three numbers");
        }
        *targets[i] = (uint32_t)value;
    }
    return true;
}

/* Clears `known` for a word that starts no line of the header. */
static bool parse_header(parser *self, const char *key, bool *known, qc_error *error) {
    qc_program_header *header = &self->program.header;
    uint32_t *size = header->local_size;
    uint64_t value;
    if (strcmp(key, "spirv") == 0) {
        const char *word = next_word(self);
        if (strncmp(word, "1.", 2) != 0 || !parse_natural(word + 2, "", 99, &value)) {
            return qc_error_set(error, "spirv needs a version, such as 1.3");
        }
        header->spirv_minor = (uint32_t)value;
    } else if (strcmp(key, "local_size") == 0) {
        return parse_numbers(self, key, (uint32_t *[]){size, size + 1, size + 2}, 3, error);
    } else if (strcmp(key, "matrix") == 0) {
        uint32_t *sides[] = {&header->matrix_m, &header->matrix_n, &header->matrix_k};
        return parse_numbers(self, key, sides, 3, error);
    } else if (strcmp(key, "workgroups") == 0) {
        return parse_numbers(self, key, (uint32_t *[]){&header->workgroups}, 1, error);
    } else if (strcmp(key, "subgroup_size") == 0) {
        return parse_numbers(self, key, (uint32_t *[]){&header->subgroup_size}, 1, error);
    } else if (strcmp(key, "specialized_axes") == 0) {
        for (const char *word; *(word = next_word(self));) {
            if (word[0] < 'x' || word[0] > 'z' || word[1]) {
                return qc_error_set(error, "\"%.40s\" is not x, y or z", word);
            }
            header->specialized_axes |= 1u << (word[0] - 'x');
        }
    } else if (strcmp(key, "local_size_by_id") == 0) {
        header->local_size_by_id = true;
    } else if (strcmp(key, "vulkan_memory_model") == 0) {
        header->vulkan_memory_model = true;
    } else {
        *known = false;
    }
    return true;
}

static bool parse_version(parser *self, const char *word, qc_error *error) {
    uint64_t version;
    if (strcmp(word, "program") != 0 || !parse_natural(next_word(self), "", UINT32_MAX, &version)) {
        return qc_error_set(error, "a program starts with the line \"program %d\"",
                            QC_PROGRAM_TEXT_VERSION);
    }
    self->has_version = true;
    return version == QC_PROGRAM_TEXT_VERSION ||
           qc_error_set(error, "the text has version %u, and this qconform reads version %d",
                        (unsigned)version, QC_PROGRAM_TEXT_VERSION);
}

static bool parse_line(void *user, qc_line *line, qc_error *error) {
    parser *self = user;
    line->text[strcspn(line->text, "#")] = 0;
    self->rest = line->text;
    const char *word = next_word(self);
    if (!*word) {
        return true;
    }
    bool in_header = true;
    if (!(self->has_version ? parse_header(self, word, &in_header, error)
                            : parse_version(self, word, error))) {
        return false;
    }
    if (in_header) {
        word = next_word(self);
        return !*word || qc_error_set(error, "unexpected \"%.40s\" at the end of the line", word);
    }
    return strcmp(word, ":") == 0 ? parse_literals(self, error)
                                  : parse_instruction(self, word, line->number, error);
}

static parser *begin(void) {
    parser *self = qc_allocate(1, sizeof *self);
    self->program = qc_program_new();
    return self;
}

static bool finish(parser *self, bool ok, const char *source, qc_program *program,
                   qc_error *error) {
    uint32_t culprit;
    if (ok && !self->has_version) {
        ok = qc_error_set(error, "%s: holds no program", source);
    } else if (ok && !qc_program_check(&self->program, &culprit, error)) {
        ok = culprit == QC_NO_VALUE
                 ? qc_error_set(error, "%s: %s", source, error->text)
                 : qc_error_set(error, "%s:%u: %s", source,
                                self->program.instructions[culprit].line, error->text);
    }
    if (!ok) {
        qc_program_free(&self->program);
    }
    *program = self->program;
    qc_dictionary_free(&self->names);
    free(self);
    return ok;
}

bool qc_program_read(const char *path, qc_program *program, qc_error *error) {
    parser *self = begin();
    return finish(self, qc_lines_read(path, parse_line, self, error), path, program, error);
}

bool qc_program_parse(const char *text, qc_program *program, qc_error *error) {
    parser *self = begin();
    char *copy = qc_duplicate(text);
    qc_line line = {.path = "program"};
    bool ok = true;
    for (char *rest = copy; ok && rest;) {
        line.number++;
        line.text = strsep(&rest, "\n");
        ok = parse_line(self, &line, error) ||
             qc_error_set(error, "%s:%u: %s", line.path, line.number, error->text);
    }
    free(copy);
    return finish(self, ok, line.path, program, error);
}
