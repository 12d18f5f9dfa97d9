#version 450
#extension GL_GOOGLE_include_directive : require
// An accumulator and the dot products of pairs of words, by the instruction OPCODE: from 4450,
// OpSDot, OpUDot, OpSUDot, and then their AccSat forms.
#ifndef FORM_PLAIN
#extension GL_EXT_spirv_intrinsics : require
#endif
#ifdef FORM_VECTOR
#extension GL_EXT_shader_explicit_arithmetic_types : require
#endif
#include "probes/probe.glsl"

#include "probes/plain.glsl"

layout(constant_id = 3) const uint IN_A_LOOP = 0;

#define SATURATES (OPCODE >= 4453)
#define FIRST_IS_SIGNED (OPCODE != 4451 && OPCODE != 4454)
#define SECOND_IS_SIGNED (OPCODE == 4450 || OPCODE == 4453)

#if FIRST_IS_SIGNED
#define FIRST int
#define FIRST_BYTES i8vec4
#else
#define FIRST uint
#define FIRST_BYTES u8vec4
#endif
#if SECOND_IS_SIGNED
#define SECOND int
#define SECOND_BYTES i8vec4
#else
#define SECOND uint
#define SECOND_BYTES u8vec4
#endif

// clang-format off
#define INSTRUCTION(input_capability)                                                              \
    spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"],                                \
                      capabilities = [input_capability, 6019], id = OPCODE)
#if defined(FORM_PACKED) && SATURATES
INSTRUCTION(6018) FIRST dot_product(uint a, uint b, FIRST sum, spirv_literal int format);
#elif defined(FORM_PACKED)
INSTRUCTION(6018) FIRST dot_product(uint a, uint b, spirv_literal int format);
#elif defined(FORM_VECTOR) && SATURATES
INSTRUCTION(6017) FIRST dot_product(FIRST_BYTES a, SECOND_BYTES b, FIRST sum);
#elif defined(FORM_VECTOR)
INSTRUCTION(6017) FIRST dot_product(FIRST_BYTES a, SECOND_BYTES b);
#endif
// clang-format on

#ifdef FORM_PLAIN
FIRST accumulate(FIRST sum, uint a, uint b) {
    ivec4 products = (FIRST_IS_SIGNED ? plain_signed_bytes(a) : ivec4(plain_unsigned_bytes(a))) *
                     (SECOND_IS_SIGNED ? plain_signed_bytes(b) : ivec4(plain_unsigned_bytes(b)));
    FIRST addend = FIRST(products.x + products.y + products.z + products.w);
#if SATURATES && FIRST_IS_SIGNED
    const int most = 0x7fffffff;
    const int least = -most - 1;
    sum = addend > 0 ? smaller(sum, most - addend) : larger(sum, least - addend);
#elif SATURATES
    sum = smaller(sum, ~addend);
#endif
    return sum + addend;
}
#else
FIRST accumulate(FIRST sum, uint a, uint b) {
#if defined(FORM_PACKED) && SATURATES
    return dot_product(a, b, sum, 0);
#elif defined(FORM_PACKED)
    return sum + dot_product(a, b, 0);
#elif SATURATES
    return dot_product(unpack8(FIRST(a)), unpack8(SECOND(b)), sum);
#else
    return sum + dot_product(unpack8(FIRST(a)), unpack8(SECOND(b)));
#endif
}
#endif

void run(uint item) {
    FIRST sum = FIRST(word(item, 0));
    if (IN_A_LOOP == 0) {
        sum = accumulate(sum, word(item, 1), word(item, 2));
    } else {
        for (uint step = 0; step < push.steps; step++) {
            sum = accumulate(sum, word(item, 1 + 2 * step), word(item, 2 + 2 * step));
        }
    }
    put(item, 0, uint(sum));
}
