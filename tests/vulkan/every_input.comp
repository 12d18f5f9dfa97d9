#version 450
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Writes out a value from each way that a job has of passing one.

layout(local_size_x = 1) in;
layout(constant_id = 0) const uint8_t BYTE = uint8_t(1);
layout(constant_id = 1) const uint16_t SHORT = uint16_t(2);
layout(constant_id = 2) const uint64_t LONG = 3;
layout(constant_id = 4) const uint KEPT = 77;

layout(binding = 0) readonly buffer Element {
    uint word;
}
elements[2];
layout(binding = 1) writeonly buffer Results {
    uint results[];
};
layout(buffer_reference, buffer_reference_align = 4) readonly buffer Addressed {
    uint word;
};
layout(push_constant) uniform Push {
    uint pushed;
    Addressed addressed;
};

void main() {
    // Through variables: before SPIR-V 1.4, a specialization constant cannot be converted.
    uint8_t byte_value = BYTE;
    uint16_t short_value = SHORT;
    uint64_t long_value = LONG;
    results[0] = uint(byte_value);
    results[1] = uint(short_value);
    results[2] = uint(long_value >> 24);
    results[3] = KEPT;
    results[4] = elements[0].word;
    results[5] = elements[1].word;
    results[6] = pushed;
    results[7] = addressed.word;
}
