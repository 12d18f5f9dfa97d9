// From the staged sums to the target. A thread keeps to one block of four channels.

const int TILE_BLOCKS = TILE_CHANNELS / 4;
const int PIXELS_AT_ONCE = THREADS / TILE_BLOCKS;

// Each pixel's pixel_offset() in the target, or -1.
shared int target_offsets[TILE_PIXELS];

void locate_targets(Tile tile) {
    for (int pixel = int(gl_LocalInvocationID.x); pixel < TILE_PIXELS; pixel += THREADS) {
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

// The thread's first pixel in each part, and its block.
struct Share {
    int first_pixel;
    int block;
    int channel;
    int end_channel;
    Folded folded;
};

void store_part(int part, Share share) {
    if (wants_accumulators) {
        [[dont_unroll]] for (int pixel = share.first_pixel; pixel < PART_PIXELS;
                             pixel += PIXELS_AT_ONCE) {
            int offset = target_offsets[part * PART_PIXELS + pixel];
            if (offset >= 0) {
                store_accumulators(offset, share.channel, share.end_channel,
                                   join_slices(pixel, share.block) + share.folded.offsets);
            }
        }
        return;
    }
#ifndef FLOATS
    int block_offset = (share.channel >> 2) * target.strides.z;
    [[unroll]] for (int skipped = 0; skipped < PART_PIXELS; skipped += PIXELS_AT_ONCE) {
        int pixel = share.first_pixel + skipped;
        int offset = target_offsets[part * PART_PIXELS + pixel];
        int word = requantize(join_slices(pixel, share.block) + share.folded.offsets, share.folded);
        if (offset >= 0) {
            target_words[offset + block_offset] = word;
        }
    }
#endif
}

void store_tile(Tile tile, int first_channel, int end_channel) {
    // Neighbouring threads take whatever is adjacent in the target.
    uint thread = gl_LocalInvocationID.x;
    Share share;
    share.first_pixel = int(channels_adjacent ? thread / TILE_BLOCKS : thread % PIXELS_AT_ONCE);
    share.block = int(channels_adjacent ? thread % TILE_BLOCKS : thread / PIXELS_AT_ONCE);
    share.channel = first_channel + share.block * 4;
    share.end_channel = end_channel;
#ifdef FLOATS
    share.folded = Folded(vec4(0.0), vec4(0.0), ivec4(0));
#else
    share.folded = folded_table[min(share.channel, end_channel - 1) >> 2];
#endif
    locate_targets(tile);
    [[unroll]] for (int part = 0; part < PARTS; part++) {
        if (part > 0) {
            barrier();
        }
        stage_sums(part);
        barrier();
        if (share.channel < end_channel && share.first_pixel < PART_PIXELS) {
            store_part(part, share);
        }
    }
}
