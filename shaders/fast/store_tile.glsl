// From the staged sums to the target. A thread keeps to one block of four channels.

const int TILE_BLOCKS = TILE_CHANNELS / 4;
const int PIXELS_AT_ONCE = THREADS / TILE_BLOCKS;

// Filled while the first step is on its way, so that the stores wait for nothing.
shared int target_offsets[TILE_PIXELS]; // each pixel's pixel_offset(), or -1
shared Folded tile_folds[TILE_BLOCKS];

void prepare_stores(Tile tile, int first_channel) {
    int thread = int(gl_LocalInvocationID.x);
    if (thread < TILE_BLOCKS) {
#ifdef FLOATS
        tile_folds[thread] = Folded(vec4(0.0), vec4(0.0), ivec4(0));
#else
        tile_folds[thread] = folded_table[min(first_channel + thread * 4, target.sizes.z - 1) >> 2];
#endif
    }
    for (int pixel = THREADS - 1 - thread; pixel < TILE_PIXELS; pixel += THREADS) {
        ivec4 at = pixel_position(tile.first_pixel + pixel);
        bool exists = at.x < target.sizes.x && at.w < target.sizes.w;
        target_offsets[pixel] = exists ? pixel_offset(target, at) : -1;
    }
}

ivec4 join_slices(int pixel, int block) {
    ivec4 joined = stage[sum_index(0, pixel, block * 4)];
    for (int slice = 1; slice < SLICES; slice++) {
        ivec4 part = stage[sum_index(slice, pixel, block * 4)];
#ifdef FLOATS
        joined = floatBitsToInt(intBitsToFloat(joined) + intBitsToFloat(part));
#else
        joined += part;
#endif
    }
    return joined;
}

void store_tile(int first_channel, int end_channel) {
    // Neighbouring threads take whatever is adjacent in the target.
    uint thread = gl_LocalInvocationID.x;
    int first_pixel = int(channels_adjacent ? thread / TILE_BLOCKS : thread % PIXELS_AT_ONCE);
    int block = int(channels_adjacent ? thread % TILE_BLOCKS : thread / PIXELS_AT_ONCE);
    int channel = first_channel + block * 4;
    if (channel >= end_channel || first_pixel >= TILE_PIXELS) {
        return;
    }
    Folded folded = tile_folds[block];
    if (wants_accumulators) {
        [[dont_unroll]] for (int pixel = first_pixel; pixel < TILE_PIXELS;
                             pixel += PIXELS_AT_ONCE) {
            if (target_offsets[pixel] >= 0) {
                store_accumulators(target_offsets[pixel], channel, end_channel,
                                   join_slices(pixel, block) + folded.offsets);
            }
        }
        return;
    }
#ifndef FLOATS
    int block_offset = (channel >> 2) * target.strides.z;
    [[unroll]] for (int skipped = 0; skipped < TILE_PIXELS; skipped += PIXELS_AT_ONCE) {
        int pixel = first_pixel + skipped;
        int offset = target_offsets[pixel];
        int word = requantize(join_slices(pixel, block) + folded.offsets, folded);
        if (offset >= 0) {
            target_words[offset + block_offset] = word;
        }
    }
#endif
}
