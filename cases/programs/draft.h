/* A program while it is drawn, and the ways to draw its parts. Each keeps the program defined by
 * construction, without evaluating it.
 *
 * No C expression here may hold two calls that draw, since C leaves their order open. */
#ifndef QC_CASES_PROGRAMS_DRAFT_H
#define QC_CASES_PROGRAMS_DRAFT_H

#include "cases/programs/profile.h"

/* The ways to make an integer from other values. */
typedef enum qc_production {
    QC_MAKE_UNARY,
    QC_MAKE_ARITHMETIC,
    QC_MAKE_DIVISION,
    QC_MAKE_BITWISE,
    QC_MAKE_EXTREME,
    QC_MAKE_EXTENDED,
    QC_MAKE_SHIFT,
    QC_MAKE_FIELD,
    QC_MAKE_SELECT,
    QC_MAKE_RESIZE,
    QC_MAKE_BITCAST,
    QC_MAKE_VECTOR,
    QC_MAKE_DOT,
    QC_MAKE_FLOAT,
    QC_MAKE_IDIOM,
    QC_MAKE_CALL,
    QC_MAKE_SUBGROUP,
    QC_PRODUCTION_COUNT
} qc_production;

typedef enum qc_sign_style {
    QC_SIGNS_NATURAL, /* as the opcode suggests, which is what GLSL gives */
    QC_SIGNS_SIGNED,
    QC_SIGNS_UNSIGNED,
    QC_SIGNS_MIXED
} qc_sign_style;

/* What the leaves of an expression may be. Each allows those before it. */
typedef enum qc_leaves {
    QC_LEAVES_CONSTANT,
    QC_LEAVES_SPECIALIZED,
    QC_LEAVES_UNIFORM, /* equal in a workgroup */
    QC_LEAVES_ANY
} qc_leaves;

/* The part of the vocabulary that one program uses. A small part makes rare pairs meet often. */
typedef struct qc_style {
    uint32_t features;
    bool opcodes[QC_OPCODE_COUNT];
    uint32_t productions[QC_PRODUCTION_COUNT]; /* weights */
    uint32_t widths[4], counts[4];          /* weights of 8 to 64 bits, and of 1 to 4 components */
    uint32_t sources[QC_DO_LOCAL_SIZE + 1]; /* weights, by opcode */
    uint32_t accesses[4];                   /* weights: plain, aliased, element, address */
    qc_sign_style signs;
    int depth;
    bool cooperates; /* has barriers or subgroup operations, so its invocations must meet again */
} qc_style;

/* A loaded value, and the range that its numbers were drawn from. */
typedef struct qc_draft_load {
    uint32_t value;
    qc_opcode source;
    uint64_t least, most;
} qc_draft_load;

#define QC_DRAFT_MAX_LOADS 64

typedef struct qc_draft {
    qc_program program;
    qc_random random;
    const qc_program_profile *profile;
    qc_style style;
    qc_leaves leaves;
    bool folds;     /* operations on constants become specialization constants */
    bool converged; /* the whole workgroup is here together */
    /* Values, variables and functions that may be used here, from `first_visible` on. */
    uint32_t visible[QC_PROGRAM_MAX_INSTRUCTIONS];
    uint32_t first_visible, visible_count;
    qc_draft_load loads[QC_DRAFT_MAX_LOADS]; /* of a program of pairs, which has no blocks */
    uint32_t load_count;
    uint32_t repeats; /* the most often that the loops around run what is drawn here */
    uint32_t next_constant_id, push_bytes, shared_bytes;
} qc_draft;

/* ---- Choices ---- */

uint32_t qc_draft_below(qc_draft *draft, uint32_t end);
bool qc_draft_one_in(qc_draft *draft, uint32_t chances);
/* The same in a program of corners. In any other it is false, and draws nothing. */
bool qc_draft_in_corner(qc_draft *draft, uint32_t chances);
uint32_t qc_draft_weighted(qc_draft *draft, const uint32_t *weights, uint32_t count);
bool qc_draft_has(const qc_draft *draft, uint32_t features);

/* One of the style's opcodes in that range, or any in it if the style has none. */
qc_opcode qc_draft_opcode(qc_draft *draft, qc_opcode first, qc_opcode last);

/* Types have no declared sign yet; the instruction that gives one draws it. */
static inline qc_value_type qc_integer_type(unsigned bits, unsigned count) {
    return qc_vector_type(QC_SCALAR_UNSIGNED, bits, count);
}

unsigned qc_draft_width(qc_draft *draft);
qc_value_type qc_draft_type(qc_draft *draft);

/* An integer of that width, mostly from the edges. */
uint64_t qc_draft_number(qc_draft *draft, unsigned bits);

/* 0, or how to reach memory in a buffer. */
uint32_t qc_draft_access(qc_draft *draft);

/* ---- Instructions. Each returns the index. ---- */

#define QC_OPERANDS(...)                                                                           \
    .operands = {__VA_ARGS__}, .operand_count = sizeof((uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

/* Draws the declared sign, and folds where the draft does. */
uint32_t qc_draft_add(qc_draft *draft, qc_instruction instruction, const uint64_t *literals);

uint32_t qc_draft_unary(qc_draft *draft, qc_opcode opcode, qc_value_type type, uint32_t a);

/* The result has the type of `a`, or its shape for a comparison. */
uint32_t qc_draft_binary(qc_draft *draft, qc_opcode opcode, uint32_t a, uint32_t b);
uint32_t qc_draft_ternary(qc_draft *draft, qc_opcode opcode, uint32_t a, uint32_t b, uint32_t c);

/* The second operand is a constant. */
uint32_t qc_draft_with(qc_draft *draft, qc_opcode opcode, uint32_t a, uint64_t number);

uint32_t qc_draft_constant(qc_draft *draft, qc_value_type type, uint64_t number);
uint32_t qc_draft_word(qc_draft *draft, uint32_t number);
uint32_t qc_draft_position(qc_draft *draft, qc_opcode opcode);
uint32_t qc_draft_splat(qc_draft *draft, uint32_t scalar, unsigned count);
uint32_t qc_draft_extract(qc_draft *draft, uint32_t vector, uint32_t component);

/* By SConvert or UConvert, unless it has that width already. */
uint32_t qc_draft_resize(qc_draft *draft, qc_opcode opcode, uint32_t value, unsigned bits);

/* An instruction with no result and no operand. */
uint32_t qc_draft_mark(qc_draft *draft, qc_opcode opcode);

/* Stores any value, in a type that the device can store. */
void qc_draft_output(qc_draft *draft, uint32_t value);

static inline qc_value_type qc_draft_type_of(const qc_draft *draft, uint32_t value) {
    return draft->program.instructions[value].type;
}

/* ---- Leaves ---- */

/* Lets later expressions use it. */
uint32_t qc_draft_show(qc_draft *draft, uint32_t index);

/* A random visible variable, function or value (QC_DO_COPY_OBJECT), of that type if it is one.
 * QC_NO_VALUE if there is none. */
uint32_t qc_draft_find(qc_draft *draft, qc_opcode opcode, qc_value_type type);

/* An integer. */
uint32_t qc_draft_leaf(qc_draft *draft, qc_value_type type);

/* An integer from `least` to `most`, as unsigned, with no instruction to keep it there. */
uint32_t qc_draft_bounded_leaf(qc_draft *draft, qc_value_type type, uint64_t least, uint64_t most);

/* A source that gives those components, and is a constant only if the draft's leaves must be. */
uint32_t qc_draft_source(qc_draft *draft, qc_value_type type, const uint64_t *components);

/* An integer input with that many values, which the invocations take in turn. */
uint32_t qc_draft_input(qc_draft *draft, qc_value_type type, const uint64_t *numbers,
                        uint32_t values);

#endif
