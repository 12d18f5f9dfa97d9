#version 450
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_NV_cooperative_matrix2 : require

// int8 by int8 on matrices that belong to the whole workgroup, loaded and stored as slices of
// tensors. The compiler decides how they pass through shared memory.

#include "linear/problem.glsl"

layout(constant_id = 3) const int THREADS = 128;
layout(constant_id = 4) const int TILE_ROWS = 128;
layout(constant_id = 5) const int TILE_OUTPUTS = 128;
layout(constant_id = 6) const int STEP = 64;

// The compiler overlaps one step's loads with another's products only within straight code.
const int STEPS_AT_ONCE = 4;

layout(binding = 1, std430) writeonly buffer Target {
    ivec4 target_quads[];
};
layout(binding = 2, std430) readonly buffer Source {
    ivec4 source_quads[];
};
layout(binding = 3, std430) readonly buffer Constants {
    ivec4 constants[];
};

#define RowMatrix coopmat<int8_t, gl_ScopeWorkgroup, TILE_ROWS, STEP, gl_MatrixUseA>
#define WeightMatrix coopmat<int8_t, gl_ScopeWorkgroup, STEP, TILE_OUTPUTS, gl_MatrixUseB>
#define SumMatrix coopmat<int, gl_ScopeWorkgroup, TILE_ROWS, TILE_OUTPUTS, gl_MatrixUseAccumulator>
// No device lists int8 for an accumulator, so the codes become an operand.
#define CodeMatrix coopmat<int8_t, gl_ScopeWorkgroup, TILE_ROWS, TILE_OUTPUTS, gl_MatrixUseA>

// Loads from outside such a tensor give 0, and stores there are dropped.
#define CLAMPED gl_CooperativeMatrixClampModeConstantNV
#define UNCLAMPED gl_CooperativeMatrixClampModeUndefinedNV

// Whole quads, in a form that shows the compiler that they are.
#define TENSOR(mode, lines)                                                                        \
    setTensorLayoutDimensionNV(createTensorLayoutNV(2, mode), lines, uint(depth_quads) * 16)

#define ADD_STEP(mode, k)                                                                          \
    {                                                                                              \
        RowMatrix codes;                                                                           \
        WeightMatrix weights;                                                                      \
        coopMatLoadTensorNV(                                                                       \
            codes, source_quads, 0,                                                                \
            sliceTensorLayoutNV(TENSOR(mode, rows), tile.first_row, TILE_ROWS, k, STEP));          \
        coopMatLoadTensorNV(                                                                       \
            weights, constants, 0,                                                                 \
            sliceTensorLayoutNV(TENSOR(mode, outputs), tile.first_output, TILE_OUTPUTS, k, STEP),  \
            createTensorViewNV(2, false, 1, 0));                                                   \
        sums = coopMatMulAdd(codes, weights, sums);                                                \
    }

shared int offsets[TILE_OUTPUTS];
shared float scales[TILE_OUTPUTS];
shared float biases[TILE_OUTPUTS];

int without_zero_point(const in uint row, const in uint column, const in int sum) {
    return sum + offsets[column];
}

int requantize(const in uint row, const in uint column, const in int sum) {
    float steps = float(sum + offsets[column]) * scales[column] + biases[column];
    steps = clamp(steps, target_least - target_zero_point, target_most - target_zero_point);
    return int(roundEven(steps)) + target_zero_point;
}

void stage_factors(Tile tile) {
    for (int i = int(gl_LocalInvocationID.x); i < TILE_OUTPUTS; i += THREADS) {
        int column = min(tile.first_output + i, outputs - 1);
        offsets[i] = -source_zero_point * constants[sums_start + (column >> 2)][column & 3];
        scales[i] = intBitsToFloat(constants[scales_start + (column >> 2)][column & 3]);
        biases[i] = intBitsToFloat(constants[biases_start + (column >> 2)][column & 3]);
    }
    barrier();
}

void main() {
    Tile tile;
    if (!locate_tile(group_index(), TILE_ROWS, TILE_OUTPUTS, tile)) {
        return;
    }
    stage_factors(tile);

    // Clamped loads are slower, so only the edges get them.
    bool is_inside =
        tile.first_row + TILE_ROWS <= rows && tile.first_output + TILE_OUTPUTS <= outputs;
    int unclamped_end = is_inside ? depth & -(STEPS_AT_ONCE * STEP) : 0;
    SumMatrix sums = SumMatrix(0);
    [[dont_unroll]] for (int k = 0; k < unclamped_end; k += STEPS_AT_ONCE * STEP) {
        [[unroll]] for (int step = 0; step < STEPS_AT_ONCE; step++) {
            ADD_STEP(UNCLAMPED, k + step * STEP)
        }
    }
    [[dont_unroll]] for (int k = unclamped_end; k < depth; k += STEP){ADD_STEP(CLAMPED, k)}

    tensorLayoutNV<2, CLAMPED>
        place = createTensorLayoutNV(2, CLAMPED);
    place = setTensorLayoutDimensionNV(place, rows, outputs);
    place = setTensorLayoutStrideNV(place, target.row, 1);
    place = sliceTensorLayoutNV(place, tile.first_row, TILE_ROWS, tile.first_output, TILE_OUTPUTS);
    if (target_type == TYPE_I32) {
        coopMatPerElementNV(sums, sums, without_zero_point);
        coopMatStoreTensorNV(sums, target_quads, 0, place);
    } else {
        coopMatPerElementNV(sums, sums, requantize);
        coopMatStoreTensorNV(CodeMatrix(sums), target_quads, 0, place);
    }
}
