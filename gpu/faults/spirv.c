#include "gpu/faults/spirv.h"

#include <stdlib.h>
#include <string.h>

#define HEADER_WORDS 5
#define BOUND_WORD 3

static uint32_t opcode_of(const uint32_t *words) {
    return words[0] & 0xffff;
}

static uint32_t length_of(const uint32_t *words) {
    return words[0] >> 16;
}

static void append(qc_words *to, const uint32_t *words, size_t count) {
    if (count == 0) {
        return;
    }
    if (to->count + count > to->capacity) {
        to->capacity = 2 * (to->count + count);
        uint32_t *grown = realloc(to->data, to->capacity * sizeof *words);
        if (!grown) {
            abort();
        }
        to->data = grown;
    }
    memcpy(to->data + to->count, words, count * sizeof *words);
    to->count += count;
}

static bool is_type(uint32_t opcode) {
    return opcode >= OP_TYPE_VOID && opcode <= OP_TYPE_FUNCTION;
}

/* Of the core instructions that rules look at; the rest are passed on untouched. */
static bool has_typed_result(uint32_t opcode) {
    static const uint32_t spans[][2] = {{12, 12},   {41, 52},   {54, 55},     {57, 57},
                                        {59, 61},   {65, 68},   {77, 98},     {100, 205},
                                        {245, 245}, {333, 366}, {4450, 4455}, {4459, 4459}};
    for (size_t span = 0; span < sizeof spans / sizeof *spans; span++) {
        if (opcode >= spans[span][0] && opcode <= spans[span][1]) {
            return true;
        }
    }
    return false;
}

static qc_instruction decode(const uint32_t *words) {
    const uint32_t opcode = opcode_of(words);
    const uint32_t skipped = has_typed_result(opcode) ? 3 : 1 + is_type(opcode);
    return (qc_instruction){.opcode = opcode,
                            .type = skipped == 3 ? words[1] : 0,
                            .result = skipped > 1 ? words[skipped - 1] : 0,
                            .operands = words + skipped,
                            .operand_count = length_of(words) - skipped};
}

qc_instruction qc_spirv_definition(const qc_rewriter *rewriter, uint32_t id) {
    if (id < rewriter->original_bound) {
        return rewriter->definitions[id] ? decode(rewriter->definitions[id]) : (qc_instruction){0};
    }
    const qc_words *added = &rewriter->globals;
    for (size_t at = 0; at < added->count; at += length_of(added->data + at)) {
        if (decode(added->data + at).result == id) {
            return decode(added->data + at);
        }
    }
    return (qc_instruction){0};
}

qc_instruction qc_spirv_source(const qc_rewriter *rewriter, uint32_t id) {
    const qc_instruction load = qc_spirv_definition(rewriter, id);
    if (load.opcode != OP_LOAD) {
        return load;
    }
    uint32_t stored = id;
    for (const uint32_t *words = rewriter->function; words != rewriter->definitions[id];
         words += length_of(words)) {
        const uint32_t opcode = opcode_of(words);
        if (opcode == OP_STORE && words[1] == load.operands[0]) {
            stored = words[2];
        } else if (opcode == OP_LABEL || opcode == OP_FUNCTION_CALL ||
                   (opcode == OP_ACCESS_CHAIN && words[3] == load.operands[0])) {
            stored = id;
        }
    }
    return qc_spirv_definition(rewriter, stored);
}

typedef struct shape {
    uint32_t scalar, components;
} shape;

static shape shape_of(const qc_rewriter *rewriter, uint32_t type) {
    const qc_instruction found = qc_spirv_definition(rewriter, type);
    return found.opcode == OP_TYPE_VECTOR ? (shape){found.operands[0], found.operands[1]}
                                          : (shape){type, 1};
}

uint32_t qc_spirv_width(const qc_rewriter *rewriter, uint32_t type, uint32_t kind) {
    const qc_instruction scalar = qc_spirv_definition(rewriter, shape_of(rewriter, type).scalar);
    return scalar.opcode == kind && scalar.operands ? scalar.operands[0] : 0;
}

uint32_t qc_spirv_glsl_function(const qc_rewriter *rewriter, const qc_instruction *instruction) {
    return instruction->opcode == OP_EXT_INST && instruction->operands[0] == rewriter->glsl
               ? instruction->operands[1]
               : 0;
}

/* The first instruction before the functions with that opcode whose operands start so. */
static const uint32_t *find_about(const qc_rewriter *rewriter, uint32_t opcode,
                                  const uint32_t *start, size_t count) {
    const uint32_t *words = rewriter->code + HEADER_WORDS;
    for (; opcode_of(words) != OP_FUNCTION; words += length_of(words)) {
        if (opcode_of(words) == opcode && memcmp(words + 1, start, count * sizeof *start) == 0) {
            return words;
        }
    }
    return NULL;
}

bool qc_spirv_is_precise(const qc_rewriter *rewriter, uint32_t id) {
    return find_about(rewriter, OP_DECORATE, (const uint32_t[]){id, DECORATION_NO_CONTRACTION}, 2);
}

const char *qc_spirv_name(const qc_rewriter *rewriter, uint32_t id) {
    const uint32_t *name = find_about(rewriter, OP_NAME, &id, 1);
    return name ? (const char *)(name + 2) : "";
}

uint64_t qc_spirv_function_hash(const qc_rewriter *rewriter) {
    const uint64_t prime = UINT64_C(0x100000001b3);
    const uint32_t *words = rewriter->function;
    uint64_t hash = 0;
    for (const char *letter = qc_spirv_name(rewriter, words[2]); *letter; letter++) {
        hash = (hash ^ (unsigned char)*letter) * prime;
    }
    for (; opcode_of(words) != OP_FUNCTION_END; words += length_of(words)) {
        hash = (hash ^ words[0]) * prime;
    }
    return hash;
}

/* A type of 0 is left out. */
static uint32_t put(qc_words *to, uint32_t opcode, uint32_t type, uint32_t result,
                    const uint32_t *operands, uint32_t count) {
    const uint32_t head[] = {(count + (type ? 3 : 2)) << 16 | opcode, type ? type : result, result};
    append(to, head, type ? 3 : 2);
    append(to, operands, count);
    return result;
}

/* SPIR-V forbids declaring a type twice. */
static uint32_t find_or_add_type(qc_rewriter *rewriter, uint32_t opcode, const uint32_t *operands,
                                 uint32_t count) {
    for (uint32_t id = 1; id < rewriter->bound; id++) {
        const qc_instruction known = qc_spirv_definition(rewriter, id);
        if (known.opcode == opcode &&
            (count == 0 || memcmp(known.operands, operands, count * sizeof *operands) == 0)) {
            return id;
        }
    }
    return put(&rewriter->globals, opcode, 0, rewriter->bound++, operands, count);
}

uint32_t qc_spirv_type_like(qc_rewriter *rewriter, uint32_t type, uint32_t kind) {
    const uint32_t operand_counts[] = {[OP_TYPE_INT] = 2, [OP_TYPE_FLOAT] = 1};
    const uint32_t components = shape_of(rewriter, type).components;
    const uint32_t scalar =
        find_or_add_type(rewriter, kind, (const uint32_t[]){32, 1}, operand_counts[kind]);
    return components == 1 ? scalar
                           : find_or_add_type(rewriter, OP_TYPE_VECTOR,
                                              (const uint32_t[]){scalar, components}, 2);
}

static uint32_t repeat(qc_rewriter *rewriter, qc_words *to, uint32_t opcode, uint32_t type,
                       uint32_t scalar) {
    const uint32_t components = shape_of(rewriter, type).components;
    const uint32_t operands[] = {scalar, scalar, scalar, scalar};
    return components == 1 ? scalar
                           : put(to, opcode, type, rewriter->bound++, operands, components);
}

uint32_t qc_spirv_constant(qc_rewriter *rewriter, uint32_t type, uint32_t bits) {
    const uint32_t scalar_type = shape_of(rewriter, type).scalar;
    const uint32_t scalar =
        put(&rewriter->globals, OP_CONSTANT, scalar_type, rewriter->bound++, &bits, 1);
    return repeat(rewriter, &rewriter->globals, OP_CONSTANT_COMPOSITE, type, scalar);
}

uint32_t qc_spirv_float(qc_rewriter *rewriter, uint32_t type, float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return qc_spirv_constant(rewriter, type, bits);
}

uint32_t qc_spirv_splat(qc_rewriter *rewriter, uint32_t type, uint32_t scalar) {
    return repeat(rewriter, &rewriter->body, OP_COMPOSITE_CONSTRUCT, type, scalar);
}

uint32_t qc_spirv_emit(qc_rewriter *rewriter, uint32_t opcode, uint32_t type,
                       const uint32_t *operands, uint32_t count) {
    return put(&rewriter->body, opcode, type, rewriter->bound++, operands, count);
}

uint32_t qc_spirv_emit_as(qc_rewriter *rewriter, const qc_instruction *instruction,
                          uint32_t opcode) {
    const uint32_t id = qc_spirv_emit(rewriter, opcode, instruction->type, instruction->operands,
                                      instruction->operand_count);
    return qc_spirv_is_precise(rewriter, instruction->result) ? qc_spirv_make_precise(rewriter, id)
                                                              : id;
}

uint32_t qc_spirv_make_precise(qc_rewriter *rewriter, uint32_t id) {
    return put(&rewriter->decorations, OP_DECORATE, 0, id,
               (const uint32_t[]){DECORATION_NO_CONTRACTION}, 1);
}

bool qc_spirv_replace(qc_rewriter *rewriter, const qc_instruction *instruction, uint32_t value) {
    put(&rewriter->body, OP_COPY_OBJECT, instruction->type, instruction->result, &value, 1);
    return true;
}

typedef struct sections {
    const uint32_t *types, *functions, *end;
} sections;

static sections survey(qc_rewriter *rewriter, size_t count) {
    sections found = {.end = rewriter->code + count};
    for (const uint32_t *words = rewriter->code + HEADER_WORDS; words < found.end;
         words += length_of(words)) {
        const qc_instruction instruction = decode(words);
        rewriter->definitions[instruction.result] = instruction.result ? words : NULL;
        if (instruction.opcode == OP_EXT_INST_IMPORT) {
            rewriter->glsl = words[1];
        } else if (!found.types && is_type(instruction.opcode)) {
            found.types = words;
        } else if (!found.functions && instruction.opcode == OP_FUNCTION) {
            found.functions = words;
        }
    }
    return found;
}

static void apply(qc_rewriter *rewriter, sections parts, qc_rule *rule) {
    for (const uint32_t *words = parts.functions; words < parts.end; words += length_of(words)) {
        const qc_instruction instruction = decode(words);
        if (instruction.opcode == OP_FUNCTION) {
            rewriter->function = words;
            rewriter->position = 0;
        }
        if (rule(rewriter, &instruction)) {
            rewriter->changed = true;
        } else {
            append(&rewriter->body, words, length_of(words));
        }
        rewriter->position++;
    }
}

qc_words qc_spirv_rewrite(const uint32_t *code, size_t words, qc_rule *rule,
                          const void *parameters) {
    qc_rewriter rewriter = {.parameters = parameters,
                            .code = code,
                            .definitions = calloc(code[BOUND_WORD], sizeof(const uint32_t *)),
                            .original_bound = code[BOUND_WORD],
                            .bound = code[BOUND_WORD]};
    if (!rewriter.definitions) {
        abort();
    }
    const sections parts = survey(&rewriter, words);
    qc_words module = {0};
    if (!parts.types || !parts.functions) {
        abort();
    }
    apply(&rewriter, parts, rule);
    if (rewriter.changed) {
        append(&module, (const uint32_t[]){code[0], code[1], code[2], rewriter.bound, 0},
               HEADER_WORDS);
        append(&module, code + HEADER_WORDS, parts.types - code - HEADER_WORDS);
        append(&module, rewriter.decorations.data, rewriter.decorations.count);
        append(&module, parts.types, parts.functions - parts.types);
        append(&module, rewriter.globals.data, rewriter.globals.count);
        append(&module, rewriter.body.data, rewriter.body.count);
    }
    free((void *)rewriter.definitions);
    free(rewriter.decorations.data);
    free(rewriter.globals.data);
    free(rewriter.body.data);
    return module;
}
