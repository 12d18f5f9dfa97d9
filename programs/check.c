#include "programs/check.h"

#include "programs/layout.h"
#include "util/memory.h"

#include <stdlib.h>

typedef struct open_block {
    uint32_t opener;
    uint32_t arm; /* the opener, or its last else, case or default */
} open_block;

typedef struct checker {
    const qc_program *program;
    open_block blocks[QC_PROGRAM_MAX_DEPTH];
    uint32_t depth;
    bool *in_scope;
    uint64_t constants[QC_PROGRAM_MAX_CONSTANT_IDS];
    uint8_t constant_bits[QC_PROGRAM_MAX_CONSTANT_IDS];
    qc_error *error;
} checker;

/* Marks the ID that holds a 64-bit constant's high word. */
#define HIGH_WORD 255

static bool within(uint32_t value, uint32_t least, uint32_t most) {
    return value >= least && value <= most;
}

static bool check_header(const qc_program *program, qc_error *error) {
    const qc_program_header *header = &program->header;
    const uint32_t *size = header->local_size, subgroup = header->subgroup_size;
    const uint32_t m = header->matrix_m, n = header->matrix_n, k = header->matrix_k;
    if (!within(header->spirv_minor, 3, 6)) {
        return qc_error_set(error, "spirv must be 1.3 to 1.6");
    }
    if (!within(size[0], 1, QC_PROGRAM_MAX_LOCAL_SIZE) ||
        !within(size[1], 1, QC_PROGRAM_MAX_LOCAL_SIZE) || !within(size[2], 1, 64) ||
        qc_program_local_count(program) > QC_PROGRAM_MAX_LOCAL_SIZE) {
        return qc_error_set(error, "local_size must give 1 to %d invocations, with z at most 64",
                            QC_PROGRAM_MAX_LOCAL_SIZE);
    }
    if (!within(header->workgroups, 1, QC_PROGRAM_MAX_WORKGROUPS)) {
        return qc_error_set(error, "workgroups must be 1 to %d", QC_PROGRAM_MAX_WORKGROUPS);
    }
    if (subgroup && (subgroup < 4 || (subgroup & (subgroup - 1)) || size[0] % subgroup)) {
        return qc_error_set(error, "subgroup_size must be a power of two, at least 4, that divides "
                                   "the local size in x");
    }
    if ((m || n || k) && (!subgroup || !header->vulkan_memory_model)) {
        return qc_error_set(error, "matrix needs subgroup_size and vulkan_memory_model");
    }
    if ((m || n || k) && (!within(m, 1, 64) || !within(n, 1, 64) || !within(k, 1, 64) ||
                          m * n % subgroup || m * k % subgroup || k * n % subgroup)) {
        return qc_error_set(error, "matrix must have sides of 1 to 64, and as many elements in "
                                   "each matrix as the subgroup size divides");
    }
    return true;
}

static qc_opcode opcode_at(const checker *self, uint32_t index) {
    return index < self->program->count ? self->program->instructions[index].opcode
                                        : QC_OPCODE_COUNT;
}

static const qc_instruction *enclosing_function(const checker *self) {
    const bool inside = self->depth && opcode_at(self, self->blocks[0].opener) == QC_DO_FUNCTION;
    return inside ? &self->program->instructions[self->blocks[0].opener] : NULL;
}

static bool is_inside(const checker *self, qc_opcode opener) {
    for (uint32_t i = 0; i < self->depth; i++) {
        if (opcode_at(self, self->blocks[i].opener) == opener) {
            return true;
        }
    }
    return false;
}

static bool check_scopes(const checker *self, uint32_t index) {
    const qc_instruction *instruction = &self->program->instructions[index];
    const qc_instruction *function = enclosing_function(self);
    for (uint32_t i = 0; i < instruction->operand_count; i++) {
        const uint32_t from = instruction->operands[i];
        if (from >= index || !self->in_scope[from]) {
            return qc_error_set(self->error, "operand %u comes from a block that has ended", i + 1);
        }
        const qc_instruction *operand = &self->program->instructions[from];
        const bool global = qc_is_constant(operand) || qc_is_common_memory(operand) ||
                            (operand->modifiers & QC_MODIFIER(PRIVATE)) ||
                            operand->opcode == QC_DO_FUNCTION;
        if (function && (operand == function || (operand < function && !global))) {
            return qc_error_set(
                self->error,
                "operand %u: of what is outside it, a function sees only constants, "
                "earlier functions, and private, shared and buffer variables",
                i + 1);
        }
    }
    return true;
}

/* A jump ends the first arm of an `if`, so that every block can be reached. */
static const char *check_jump(const checker *self, uint32_t index) {
    const qc_instruction *jump = &self->program->instructions[index];
    const qc_instruction *function = enclosing_function(self);
    const qc_opcode arm = self->depth ? opcode_at(self, self->blocks[self->depth - 1].arm) : 0;
    const qc_opcode next = opcode_at(self, index + 1);
    const bool ends_if = arm == QC_DO_IF && (next == QC_DO_END || next == QC_DO_ELSE);
    if (jump->opcode == QC_DO_RETURN) {
        const qc_value_type none = {0};
        if (!qc_types_match(jump->operand_count ? qc_operand_type(self->program, jump, 0) : none,
                            function ? function->type : none)) {
            return "with a value of its function's type, if that has one";
        }
        return ends_if || (arm == QC_DO_FUNCTION && next == QC_DO_END)
                   ? NULL
                   : "last in a function, or in the first arm of an if";
    }
    const bool has_target = is_inside(self, QC_DO_LOOP) ||
                            (jump->opcode == QC_DO_BREAK && is_inside(self, QC_DO_SWITCH));
    return ends_if && has_target ? NULL : "last in the first arm of an if, inside what it leaves";
}

static const char *check_case(const checker *self, uint32_t index) {
    const qc_instruction *instructions = self->program->instructions;
    const uint32_t opener = self->blocks[self->depth - 1].opener;
    if (instructions[index].number >
        qc_low_bits(qc_operand_type(self->program, &instructions[opener], 0).bits - 1u)) {
        return "with a value that the selector holds without its sign bit";
    }
    for (uint32_t i = opener + 1; i < index; i++) {
        if (qc_opens_block(instructions[i].opcode)) {
            i = qc_program_block_end(self->program, i);
        } else if (instructions[i].opcode == QC_DO_CASE &&
                   instructions[i].number == instructions[index].number) {
            return "once for each value";
        }
    }
    return NULL;
}

/* Returns where the instruction may stand if it stands elsewhere, or NULL. */
static const char *check_place(const checker *self, uint32_t index) {
    const qc_opcode opcode = opcode_at(self, index), next = opcode_at(self, index + 1);
    const qc_opcode before = opcode_at(self, index - 1);
    const qc_opcode arm = self->depth ? opcode_at(self, self->blocks[self->depth - 1].arm) : 0;
    const bool in_switch = arm == QC_DO_SWITCH || arm == QC_DO_CASE;
    const bool arm_follows = next == QC_DO_CASE || next == QC_DO_DEFAULT;
    switch (opcode) {
    case QC_DO_ELSE:
        return arm == QC_DO_IF ? NULL : "once in an if";
    case QC_DO_SWITCH:
        return arm_follows ? NULL : "before a case or a default";
    case QC_DO_CASE:
        return in_switch ? check_case(self, index) : "in a switch, before its default";
    case QC_DO_DEFAULT:
        return in_switch ? NULL : "once in a switch";
    case QC_DO_FALLTHROUGH:
        return arm == QC_DO_CASE && arm_follows ? NULL : "last in a case that another follows";
    case QC_DO_FUNCTION:
        return self->depth ? "outside every block" : NULL;
    case QC_DO_PARAMETER:
        return before == QC_DO_FUNCTION || before == QC_DO_PARAMETER ? NULL : "first in a function";
    case QC_DO_END:
        if (arm == QC_DO_FUNCTION && enclosing_function(self)->type.kind &&
            before != QC_DO_RETURN) {
            return "after a return, in a function with a result";
        }
        return self->depth ? NULL : "at the end of a block";
    case QC_DO_BREAK:
    case QC_DO_CONTINUE:
    case QC_DO_RETURN:
        return check_jump(self, index);
    default:
        return NULL;
    }
}

static bool follow_blocks(checker *self, uint32_t index) {
    const qc_opcode opcode = opcode_at(self, index);
    self->in_scope[index] = true;
    if (qc_opens_block(opcode)) {
        if (self->depth == QC_PROGRAM_MAX_DEPTH) {
            return qc_error_set(self->error, "blocks nest deeper than %d", QC_PROGRAM_MAX_DEPTH);
        }
        self->blocks[self->depth++] = (open_block){index, index};
    } else if (opcode == QC_DO_END || opcode == QC_DO_ELSE || opcode == QC_DO_CASE ||
               opcode == QC_DO_DEFAULT) {
        open_block *block = &self->blocks[self->depth - 1];
        for (uint32_t i = block->arm; i < index; i++) {
            self->in_scope[i] = opcode_at(self, i) == QC_DO_FUNCTION;
        }
        block->arm = index;
        self->depth -= opcode == QC_DO_END;
    }
    return true;
}

static bool claim_id(checker *self, uint32_t id, uint8_t bits, uint64_t value) {
    if (self->constant_bits[id] &&
        (self->constant_bits[id] != bits || self->constants[id] != value)) {
        return qc_error_set(self->error, "the ID %u already has another width or value", id);
    }
    self->constant_bits[id] = bits;
    self->constants[id] = value;
    return true;
}

static bool check_at(checker *self, uint32_t index) {
    const qc_instruction *instruction = &self->program->instructions[index];
    if (!check_scopes(self, index) ||
        !qc_instruction_check(self->program, instruction, self->error)) {
        return false;
    }
    const char *place = check_place(self, index);
    if (place) {
        return qc_error_set(self->error, "%s can only stand %s",
                            qc_opcodes[instruction->opcode].name, place);
    }
    if (instruction->opcode == QC_DO_SPECIALIZED) {
        const uint64_t value = qc_program_literals(self->program, instruction)[0];
        if (!claim_id(self, instruction->number, instruction->type.bits, value) ||
            (instruction->type.bits == 64 &&
             !claim_id(self, instruction->number + 1, HIGH_WORD, value))) {
            return false;
        }
    }
    return follow_blocks(self, index);
}

static bool check_sizes(const qc_program *program, qc_error *error) {
    qc_program_layout layout = qc_program_lay_out(program);
    const struct {
        const char *what;
        uint32_t bytes, limit;
    } sizes[] = {{"push constants", layout.push_bytes, QC_PROGRAM_MAX_PUSH_BYTES},
                 {"uniform values", layout.uniform_bytes, QC_PROGRAM_MAX_UNIFORM_BYTES},
                 {"shared variables", layout.shared_bytes, QC_PROGRAM_MAX_SHARED_BYTES},
                 {"inputs", layout.input_bytes, QC_PROGRAM_MAX_BUFFER_BYTES},
                 {"outputs and buffers", layout.output_bytes, QC_PROGRAM_MAX_BUFFER_BYTES}};
    qc_program_layout_free(&layout);
    for (size_t i = 0; i < QC_COUNT(sizes); i++) {
        if (sizes[i].bytes > sizes[i].limit) {
            return qc_error_set(error, "the %s take %u bytes, and the limit is %u", sizes[i].what,
                                sizes[i].bytes, sizes[i].limit);
        }
    }
    return true;
}

bool qc_program_check(const qc_program *program, uint32_t *culprit, qc_error *error) {
    *culprit = QC_NO_VALUE;
    if (program->count > QC_PROGRAM_MAX_INSTRUCTIONS ||
        program->literal_count > QC_PROGRAM_MAX_LITERALS) {
        return qc_error_set(error,
                            "the program is past the limit of %d instructions or %d literals",
                            QC_PROGRAM_MAX_INSTRUCTIONS, QC_PROGRAM_MAX_LITERALS);
    }
    if (!check_header(program, error)) {
        return false;
    }
    checker self = {
        .program = program, .in_scope = qc_allocate(program->count, sizeof(bool)), .error = error};
    for (uint32_t axis = 0; axis < 3; axis++) {
        claim_id(&self, axis, 32, program->header.local_size[axis]);
    }
    for (uint32_t i = 0; i < program->count && *culprit == QC_NO_VALUE; i++) {
        *culprit = check_at(&self, i) ? QC_NO_VALUE : i;
    }
    free(self.in_scope);
    if (*culprit == QC_NO_VALUE && self.depth) {
        *culprit = self.blocks[self.depth - 1].opener;
        return qc_error_set(error, "this block has no end");
    }
    return *culprit == QC_NO_VALUE && check_sizes(program, error);
}
