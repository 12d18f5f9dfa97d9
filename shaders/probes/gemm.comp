#version 450
#extension GL_GOOGLE_include_directive : require
// An int8 matrix product over a grid of columns by rows, at any local size.
#ifdef FORM_PLAIN
#define LITERAL_SIZE
#else
#define OWN_MAIN
#endif
#include "probes/probe.glsl"

#include "probes/product.glsl"

#if defined(FORM_REGISTERS)

// Four columns of one row for each invocation.
void main() {
    uint row = gl_GlobalInvocationID.y;
    uint column = 4 * gl_GlobalInvocationID.x;
    if (row >= push.items || column >= COLUMNS) {
        return;
    }
    ivec4 sums = ivec4(0);
    for (uint k = 0; k < depth_words(); k++) {
        uint a = word(row, k);
        for (uint lane = 0; lane < 4; lane++) {
            sums[lane] += dot_bytes(a, word(column + lane, depth_words() + k));
        }
    }
    put_four(row, column, uvec4(sums));
}

#elif defined(FORM_SHARED)

const uint TILE_WORDS = 4;

shared uint rows[gl_WorkGroupSize.y * TILE_WORDS];
shared uint columns[gl_WorkGroupSize.x * TILE_WORDS];

// One result for each invocation, from tiles that the workgroup loads together.
void main() {
    uvec2 local = gl_LocalInvocationID.xy;
    uvec2 at = min(gl_GlobalInvocationID.xy, uvec2(COLUMNS, push.items) - 1);
    int sum = 0;
    for (uint first = 0; first < depth_words(); first += TILE_WORDS) {
        for (uint k = local.x; k < TILE_WORDS; k += gl_WorkGroupSize.x) {
            rows[local.y * TILE_WORDS + k] = word(at.y, first + k);
        }
        for (uint k = local.y; k < TILE_WORDS; k += gl_WorkGroupSize.y) {
            columns[local.x * TILE_WORDS + k] = word(at.x, depth_words() + first + k);
        }
        barrier();
        for (uint k = 0; k < TILE_WORDS; k++) {
            sum += dot_bytes(rows[local.y * TILE_WORDS + k], columns[local.x * TILE_WORDS + k]);
        }
        barrier();
    }
    if (at == gl_GlobalInvocationID.xy) {
        put(at.y, at.x, uint(sum));
    }
}

#else

void run(uint item) {
    for (uint column = 0; column < COLUMNS; column++) {
        put(item, column, uint(product_element(item, column)));
    }
}

#endif
