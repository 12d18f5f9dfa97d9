/* The instructions of a program. One whose name is capitalized is SPIR-V's or GLSL.std.450's
 * instruction of that name; docs/programs.md has the others. The generator draws from ranges of
 * these values, so new ones go at the end. */
#ifndef QC_PROGRAMS_OPCODES_H
#define QC_PROGRAMS_OPCODES_H

#include <stdbool.h>
#include <stdint.h>

typedef enum qc_opcode {
    /* Sources */
    QC_DO_CONSTANT,
    QC_DO_SPECIALIZED,
    QC_DO_UNIFORM,
    QC_DO_PUSH,
    QC_DO_INPUT,
    QC_DO_INVOCATION,
    QC_DO_LOCAL_INDEX,
    QC_DO_WORKGROUP,
    QC_DO_LANE,
    QC_DO_LOCAL_ID,
    QC_DO_LOCAL_SIZE,
    /* Integers */
    QC_DO_S_NEGATE,
    QC_DO_NOT,
    QC_DO_S_ABS,
    QC_DO_S_SIGN,
    QC_DO_BIT_REVERSE,
    QC_DO_BIT_COUNT,
    QC_DO_FIND_I_LSB,
    QC_DO_FIND_S_MSB,
    QC_DO_FIND_U_MSB,
    QC_DO_I_ADD,
    QC_DO_I_SUB,
    QC_DO_I_MUL,
    QC_DO_U_DIV,
    QC_DO_S_DIV,
    QC_DO_U_MOD,
    QC_DO_S_REM,
    QC_DO_S_MOD,
    QC_DO_BITWISE_AND,
    QC_DO_BITWISE_OR,
    QC_DO_BITWISE_XOR,
    QC_DO_S_MIN,
    QC_DO_S_MAX,
    QC_DO_U_MIN,
    QC_DO_U_MAX,
    QC_DO_I_ADD_CARRY,
    QC_DO_I_SUB_BORROW,
    QC_DO_U_MUL_EXTENDED,
    QC_DO_S_MUL_EXTENDED,
    QC_DO_S_CLAMP,
    QC_DO_U_CLAMP,
    QC_DO_SHIFT_LEFT_LOGICAL,
    QC_DO_SHIFT_RIGHT_LOGICAL,
    QC_DO_SHIFT_RIGHT_ARITHMETIC,
    QC_DO_BIT_FIELD_S_EXTRACT,
    QC_DO_BIT_FIELD_U_EXTRACT,
    QC_DO_BIT_FIELD_INSERT,
    /* Comparisons and logic */
    QC_DO_I_EQUAL,
    QC_DO_I_NOT_EQUAL,
    QC_DO_S_LESS_THAN,
    QC_DO_S_LESS_THAN_EQUAL,
    QC_DO_S_GREATER_THAN,
    QC_DO_S_GREATER_THAN_EQUAL,
    QC_DO_U_LESS_THAN,
    QC_DO_U_LESS_THAN_EQUAL,
    QC_DO_U_GREATER_THAN,
    QC_DO_U_GREATER_THAN_EQUAL,
    QC_DO_F_ORD_EQUAL,
    QC_DO_F_UNORD_NOT_EQUAL,
    QC_DO_F_ORD_LESS_THAN,
    QC_DO_F_ORD_GREATER_THAN_EQUAL,
    QC_DO_LOGICAL_NOT,
    QC_DO_LOGICAL_AND,
    QC_DO_LOGICAL_OR,
    QC_DO_LOGICAL_EQUAL,
    QC_DO_LOGICAL_NOT_EQUAL,
    QC_DO_ANY,
    QC_DO_ALL,
    QC_DO_SELECT,
    /* Conversions */
    QC_DO_S_CONVERT,
    QC_DO_U_CONVERT,
    QC_DO_BITCAST,
    QC_DO_CONVERT_S_TO_F,
    QC_DO_CONVERT_U_TO_F,
    QC_DO_CONVERT_F_TO_S,
    QC_DO_CONVERT_F_TO_U,
    QC_DO_F_CONVERT,
    /* Vectors */
    QC_DO_COPY_OBJECT,
    QC_DO_COMPOSITE_CONSTRUCT,
    QC_DO_COMPOSITE_EXTRACT,
    QC_DO_COMPOSITE_INSERT,
    QC_DO_VECTOR_SHUFFLE,
    QC_DO_VECTOR_EXTRACT_DYNAMIC,
    QC_DO_VECTOR_INSERT_DYNAMIC,
    /* Dot products */
    QC_DO_S_DOT,
    QC_DO_U_DOT,
    QC_DO_SU_DOT,
    QC_DO_S_DOT_ACC_SAT,
    QC_DO_U_DOT_ACC_SAT,
    QC_DO_SU_DOT_ACC_SAT,
    /* Floats */
    QC_DO_F_NEGATE,
    QC_DO_F_ABS,
    QC_DO_F_SIGN,
    QC_DO_FLOOR,
    QC_DO_CEIL,
    QC_DO_TRUNC,
    QC_DO_ROUND_EVEN,
    QC_DO_ROUND,
    QC_DO_FRACT,
    QC_DO_QUANTIZE_TO_F16,
    QC_DO_F_ADD,
    QC_DO_F_SUB,
    QC_DO_F_MUL,
    QC_DO_F_MIN,
    QC_DO_F_MAX,
    QC_DO_F_CLAMP,
    QC_DO_FMA,
    QC_DO_LDEXP,
    QC_DO_VECTOR_TIMES_SCALAR,
    QC_DO_DOT,
    QC_DO_PACK_SNORM_4X8,
    QC_DO_PACK_UNORM_4X8,
    QC_DO_PACK_SNORM_2X16,
    QC_DO_PACK_UNORM_2X16,
    QC_DO_PACK_HALF_2X16,
    QC_DO_UNPACK_HALF_2X16,
    /* Memory */
    QC_DO_OUTPUT,
    QC_DO_VARIABLE,
    QC_DO_VIEW,
    QC_DO_LOAD,
    QC_DO_STORE,
    QC_DO_BARRIER,
    QC_DO_ATOMIC_I_ADD,
    QC_DO_ATOMIC_I_SUB,
    QC_DO_ATOMIC_S_MIN,
    QC_DO_ATOMIC_S_MAX,
    QC_DO_ATOMIC_U_MIN,
    QC_DO_ATOMIC_U_MAX,
    QC_DO_ATOMIC_AND,
    QC_DO_ATOMIC_OR,
    QC_DO_ATOMIC_XOR,
    QC_DO_ATOMIC_EXCHANGE,
    QC_DO_ATOMIC_COMPARE_EXCHANGE,
    /* Subgroups */
    QC_DO_GROUP_I_ADD,
    QC_DO_GROUP_I_MUL,
    QC_DO_GROUP_S_MIN,
    QC_DO_GROUP_S_MAX,
    QC_DO_GROUP_U_MIN,
    QC_DO_GROUP_U_MAX,
    QC_DO_GROUP_BITWISE_AND,
    QC_DO_GROUP_BITWISE_OR,
    QC_DO_GROUP_BITWISE_XOR,
    QC_DO_GROUP_LOGICAL_AND,
    QC_DO_GROUP_LOGICAL_OR,
    QC_DO_GROUP_LOGICAL_XOR,
    QC_DO_GROUP_F_ADD,
    QC_DO_GROUP_F_MIN,
    QC_DO_GROUP_F_MAX,
    QC_DO_GROUP_SHUFFLE,
    QC_DO_GROUP_SHUFFLE_XOR,
    QC_DO_GROUP_SHUFFLE_UP,
    QC_DO_GROUP_SHUFFLE_DOWN,
    QC_DO_GROUP_BROADCAST,
    QC_DO_GROUP_QUAD_BROADCAST,
    QC_DO_GROUP_QUAD_SWAP,
    QC_DO_GROUP_BROADCAST_FIRST,
    QC_DO_GROUP_ELECT,
    QC_DO_GROUP_ALL,
    QC_DO_GROUP_ANY,
    QC_DO_GROUP_ALL_EQUAL,
    QC_DO_GROUP_BALLOT,
    QC_DO_GROUP_INVERSE_BALLOT,
    QC_DO_GROUP_BALLOT_BIT_COUNT,
    QC_DO_GROUP_BALLOT_FIND_LSB,
    QC_DO_GROUP_BALLOT_FIND_MSB,
    /* Matrices */
    QC_DO_MATRIX_LOAD,
    QC_DO_MATRIX_STORE,
    QC_DO_MATRIX_MUL_ADD,
    QC_DO_MATRIX_TIMES_SCALAR,
    /* Control */
    QC_DO_IF,
    QC_DO_ELSE,
    QC_DO_LOOP,
    QC_DO_SWITCH,
    QC_DO_CASE,
    QC_DO_DEFAULT,
    QC_DO_FALLTHROUGH,
    QC_DO_BREAK,
    QC_DO_CONTINUE,
    QC_DO_FUNCTION,
    QC_DO_PARAMETER,
    QC_DO_RETURN,
    QC_DO_CALL,
    QC_DO_END,
    QC_OPCODE_COUNT
} qc_opcode;

/* Opcodes of one form take the same operands and give the same type. */
typedef enum qc_opcode_form {
    QC_FORM_LITERAL,
    QC_FORM_INDEX,
    QC_FORM_COORDINATES,
    QC_FORM_INTEGER_1,
    QC_FORM_INTEGER_2,
    QC_FORM_EXTENDED,
    QC_FORM_INTEGER_3,
    QC_FORM_SHIFT,
    QC_FORM_FIELD_EXTRACT,
    QC_FORM_FIELD_INSERT,
    QC_FORM_INTEGER_COMPARISON,
    QC_FORM_FLOAT_COMPARISON,
    QC_FORM_LOGIC_1,
    QC_FORM_LOGIC_2,
    QC_FORM_LOGIC_REDUCTION,
    QC_FORM_SELECT,
    QC_FORM_RESIZE,
    QC_FORM_BITCAST,
    QC_FORM_TO_FLOAT,
    QC_FORM_FROM_FLOAT,
    QC_FORM_FLOAT_RESIZE,
    QC_FORM_COPY,
    QC_FORM_CONSTRUCT,
    QC_FORM_EXTRACT,
    QC_FORM_INSERT,
    QC_FORM_SHUFFLE,
    QC_FORM_DYNAMIC_EXTRACT,
    QC_FORM_DYNAMIC_INSERT,
    QC_FORM_DOT,
    QC_FORM_DOT_ACCUMULATE,
    QC_FORM_FLOAT_1,
    QC_FORM_FLOAT_2,
    QC_FORM_FLOAT_3,
    QC_FORM_EXPONENT,
    QC_FORM_SCALE,
    QC_FORM_FLOAT_DOT,
    QC_FORM_PACK_4,
    QC_FORM_PACK_2,
    QC_FORM_UNPACK_2,
    QC_FORM_OUTPUT,
    QC_FORM_VARIABLE,
    QC_FORM_VIEW,
    QC_FORM_LOAD,
    QC_FORM_STORE,
    QC_FORM_BARRIER,
    QC_FORM_ATOMIC,
    QC_FORM_ATOMIC_COMPARE,
    QC_FORM_GROUP_INTEGER,
    QC_FORM_GROUP_LOGIC,
    QC_FORM_GROUP_FLOAT,
    QC_FORM_GROUP_SHUFFLE,
    QC_FORM_GROUP_MOVE,
    QC_FORM_GROUP_ELECT,
    QC_FORM_GROUP_VOTE,
    QC_FORM_GROUP_EQUAL,
    QC_FORM_GROUP_BALLOT,
    QC_FORM_BALLOT_TEST,
    QC_FORM_BALLOT_COUNT,
    QC_FORM_MATRIX_LOAD,
    QC_FORM_MATRIX_STORE,
    QC_FORM_MATRIX_PRODUCT,
    QC_FORM_MATRIX_SCALE,
    QC_FORM_IF,
    QC_FORM_MARK,
    QC_FORM_LOOP,
    QC_FORM_SWITCH,
    QC_FORM_FUNCTION,
    QC_FORM_PARAMETER,
    QC_FORM_RETURN,
    QC_FORM_CALL,
    QC_FORM_COUNT
} qc_opcode_form;

typedef enum qc_opcode_flag {
    QC_OPCODE_FOLDS = 1 << 0,       /* may be part of a specialization constant */
    QC_OPCODE_ONLY_32 = 1 << 1,     /* Vulkan has it for 32 bits only */
    QC_OPCODE_ON_MATRICES = 1 << 2, /* SPIR-V has it for whole matrices */
    QC_OPCODE_NUMBERED = 1 << 3     /* the instruction's `number` has a meaning */
} qc_opcode_flag;

typedef struct qc_opcode_row {
    const char *name;
    qc_opcode_form form;
    uint32_t flags;
} qc_opcode_row;

extern const qc_opcode_row qc_opcodes[QC_OPCODE_COUNT];

static inline bool qc_opcode_within(qc_opcode opcode, qc_opcode first, qc_opcode last) {
    return opcode >= first && opcode <= last;
}

/* Words that may follow an opcode. */
typedef enum qc_modifier {
    QC_MODIFIER_FOLDED, /* an OpSpecConstantOp */
    /* Where a variable is, if not in its function: */
    QC_MODIFIER_PRIVATE,
    QC_MODIFIER_SHARED,
    QC_MODIFIER_BUFFER,
    QC_MODIFIER_ZEROED, /* shared memory with an initializer */
    /* How memory in a buffer is reached, if not as a member of the binding's one block: */
    QC_MODIFIER_ALIASED,   /* through a block of its own on the same binding */
    QC_MODIFIER_ELEMENT,   /* through an element of an array of descriptors */
    QC_MODIFIER_ADDRESS,   /* through a buffer device address */
    QC_MODIFIER_ALWAYS,    /* a hint to unroll, flatten or inline */
    QC_MODIFIER_NEVER,     /* and the opposite one */
    QC_MODIFIER_TEST_LAST, /* a loop that runs at least once */
    QC_MODIFIER_INCLUSIVE,
    QC_MODIFIER_EXCLUSIVE,
    QC_MODIFIER_COLUMN_MAJOR,
    QC_MODIFIER_SIGNED_A,
    QC_MODIFIER_SIGNED_B,
    QC_MODIFIER_SIGNED_C, /* and the result */
    QC_MODIFIER_SATURATING,
    QC_MODIFIER_COUNT
} qc_modifier;

#define QC_MODIFIER(name) (UINT32_C(1) << QC_MODIFIER_##name)
#define QC_STORAGE_MODIFIERS (QC_MODIFIER(PRIVATE) | QC_MODIFIER(SHARED) | QC_MODIFIER(BUFFER))
#define QC_ACCESS_MODIFIERS (QC_MODIFIER(ALIASED) | QC_MODIFIER(ELEMENT) | QC_MODIFIER(ADDRESS))

extern const char *const qc_modifier_names[QC_MODIFIER_COUNT];

/* A mask of the modifiers that the opcode takes. */
uint32_t qc_opcode_modifiers(qc_opcode opcode);

#endif
