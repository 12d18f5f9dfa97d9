#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_spirv_intrinsics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
// The pattern of each narrow fault, in their order. With NEAR_MISSES, each at another width or
// with another operand, which no narrow fault may touch.

#ifdef NEAR_MISSES
#define BYTE int
#define SHORT int
#define USHORT uint
#define LONG int
#define HALF float
#define SHORTS ivec3
#define COMPLEMENT -
#define CONSTANT word
#define COUNTER words[2]
#else
#define BYTE int8_t
#define SHORT int16_t
#define USHORT uint16_t
#define LONG int64_t
#define HALF float16_t
#define SHORTS i16vec3
#define COMPLEMENT ~
#define CONSTANT 5u
#define COUNTER counter
#endif

// clang-format off
spirv_instruction(set = "GLSL.std.450", id = 41) uint unfolded_max(uint a, uint b);
spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6016, 6019], id = 4450)
LONG dot_product(SHORTS a, SHORTS b);
// clang-format on

layout(local_size_x = 1) in;
layout(constant_id = 0) const USHORT SPECIALIZED = USHORT(1);
layout(binding = 0) buffer Words {
    uint words[];
};
shared USHORT tile;
shared uint counter;

void main() {
    uint word = words[0];
    BYTE b = BYTE(word);
    USHORT u = USHORT(word);
    SHORTS s = SHORTS(word);
    words[1] += uint(-b >> 1);
    words[1] += uint(u - USHORT(3) < u);
    words[1] += uint(bitfieldExtract(COMPLEMENT int(word), 2, 5));
    words[1] += uint(int(s.x << 3));
    words[1] += uint(LONG(word) * LONG(word) + LONG(7));
    words[1] += unfolded_max(CONSTANT, 0x80000000u);
    words[1] += uint(abs(s).z);
    words[1] += uint(clamp(b, BYTE(-9), BYTE(9)));
    words[1] += uint(int(floor(HALF(word))));
    words[1] += uint(dot_product(s, s));
    words[1] += uint(u - SPECIALIZED * USHORT(3));
    words[1] += uint(subgroupExclusiveAdd(b));
    tile = u ^ USHORT(0x1234);
    atomicMin(COUNTER, word);
}
