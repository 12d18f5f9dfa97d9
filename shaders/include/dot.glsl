// The dot product of two words of bytes, added to a sum. Define DOT_FORM as one of these.
#ifndef DOT_GLSL
#define DOT_GLSL

#define FORM_PLAIN 1
#define FORM_DOT 2
#define FORM_ACCSAT 3

#include "include/bytes.glsl"

// The instructions are named by number, because glslang 12 has no GL_EXT_integer_dot_product. Their
// last operand, 0, is the packed 4x8-bit format.
#if DOT_FORM == FORM_DOT && defined(UINT8)
#extension GL_EXT_spirv_intrinsics : require
// clang-format off
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4451)
uint op_udot(uint a, uint b, spirv_literal int format);
// clang-format on

int add_dot(int sum, int a, int b) {
    return sum + int(op_udot(uint(a), uint(b), 0));
}
#elif DOT_FORM == FORM_DOT
#extension GL_EXT_spirv_intrinsics : require
// clang-format off
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4450)
int op_sdot(int a, int b, spirv_literal int format);
// clang-format on

int add_dot(int sum, int a, int b) {
    return sum + op_sdot(a, b, 0);
}
#elif DOT_FORM == FORM_ACCSAT
#extension GL_EXT_spirv_intrinsics : require
// clang-format off
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6018, 6019], id = 4453)
int op_sdot_acc_sat(int a, int b, int sum, spirv_literal int format);
// clang-format on

int add_dot(int sum, int a, int b) {
    return op_sdot_acc_sat(a, b, sum, 0);
}
#else
int add_dot(int sum, int a, int b) {
    ivec4 products = unpack_bytes(a) * unpack_bytes(b);
    return sum + products.x + products.y + products.z + products.w;
}
#endif

ivec4 add_dots(ivec4 sums, ivec4 a, ivec4 b) {
    return ivec4(add_dot(sums.x, a.x, b.x), add_dot(sums.y, a.y, b.y), add_dot(sums.z, a.z, b.z),
                 add_dot(sums.w, a.w, b.w));
}

#endif
