#version 450
#extension GL_GOOGLE_include_directive : require
// An int8 matrix product. Where the variant is 1, an epilogue triples the negative results,
// which then leave through shared memory.
#ifdef FORM_COOP
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#pragma use_vulkan_memory_model
#define OWN_MAIN
#define UNIFORM_BUFFER
#endif
#include "probes/probe.glsl"

#include "probes/product.glsl"

#ifdef FORM_COOP

layout(constant_id = 3) const uint M = 8;
layout(constant_id = 4) const uint N = 8;
layout(constant_id = 5) const uint K = 8;

layout(binding = 0) readonly buffer InputBytes {
    int8_t input_bytes[];
};
layout(binding = 1) writeonly buffer OutputSums {
    int output_sums[];
};

// A comes through shared memory, and B straight from the buffer. Keep an ordinary access to each
// buffer: the validation layer reports false hazards on one that only matrices load or store.
shared int8_t rows[M * K];
shared int tile[M * N];

// A workgroup is one subgroup, and makes one tile. Bounds and strides come from a uniform buffer.
void main() {
    uint row = gl_WorkGroupID.y * M;
    uint column = gl_WorkGroupID.x * N;
    uint stride = 4 * uniforms.input_words;
    uint depth = stride / 2;
    coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator> sums =
        coopmat<int, gl_ScopeSubgroup, M, N, gl_MatrixUseAccumulator>(0);
    for (uint k = 0; k < depth; k += K) {
        coopmat<int8_t, gl_ScopeSubgroup, M, K, gl_MatrixUseA> a;
        coopmat<int8_t, gl_ScopeSubgroup, K, N, gl_MatrixUseB> b;
        barrier();
        for (uint i = gl_LocalInvocationIndex; i < M * K; i += GROUP_SIZE) {
            rows[i] = input_bytes[(row + i / K) * stride + k + i % K];
        }
        barrier();
        coopMatLoad(a, rows, 0, K, gl_CooperativeMatrixLayoutRowMajor);
        coopMatLoad(b, input_bytes, column * stride + depth + k, stride,
                    gl_CooperativeMatrixLayoutColumnMajor);
        sums = coopMatMulAdd(a, b, sums);
    }
    uint first = row * uniforms.output_words + column;
    if (uniforms.variant == 0) {
        coopMatStore(sums, output_sums, first, uniforms.output_words,
                     gl_CooperativeMatrixLayoutRowMajor);
        return;
    }
    for (int i = 0; i < sums.length(); i++) {
        sums[i] = min(sums[i], 3 * sums[i]);
    }
    coopMatStore(sums, tile, 0, N, gl_CooperativeMatrixLayoutRowMajor);
    barrier();
    for (uint i = gl_LocalInvocationIndex; i < M * N; i += GROUP_SIZE) {
        output_sums[first + i / N * uniforms.output_words + i % N] = tile[i];
    }
}

#else

void run(uint item) {
    for (uint column = 0; column < COLUMNS; column++) {
        int sum = product_element(item, column);
        put(item, column, uint(push.variant == 1 ? smaller(sum, 3 * sum) : sum));
    }
}

#endif
