# The wrong kernels of linear, dynquant and pack4. Where they can, they take a form that every device
# can run.

# ---- 4-bit values ----
qc_add_mutant(nibbles-swapped "the low and the high nibbles change places on their way into a tile"
  linear/float_sums.glsl
  "ivec4 words = next_filters[turn];"
  "ivec4 words = second_nibbles(next_filters[turn]) | first_nibbles(next_filters[turn]) << 4;"
  grouped_plain)
qc_add_mutant(float-nibbles-swapped "the two nibbles of a byte change places on their way to floats"
  linear/float_weights.glsl
  "(weight & 4)" "(~weight & 4 & BITS)" vector_shared)
qc_add_mutant(nibble-order-ignored "the low nibble always comes first" linear/vector_narrow.glsl
  "== high_nibble_first" "== false"
  vector_narrow NEEDS STORAGE_8BIT STORAGE_16BIT)
qc_add_mutant(nibbles-unsigned "signed 4-bit values are not extended" linear/vector_narrow.glsl
  "codes = (codes ^ weight_sign_bit) - weight_sign_bit"
  "codes = has_nibbles ? codes : (codes ^ weight_sign_bit) - weight_sign_bit"
  vector_narrow NEEDS STORAGE_8BIT STORAGE_16BIT)
qc_add_mutant(top-nibble-signed "the sign of a word spreads over its highest nibble" linear/constants.glsl
  "(words >> 4) & 0x0F0F0F0F" "(words >> 4) & 0xFF0F0F0F"
  vector_dot NEEDS SUBGROUP_ARITHMETIC INTEGER_DOT_PRODUCT)
qc_add_mutant(nibble-offset-7 "4-bit values lose an offset of 7, not of 8" linear/constants.glsl
  "ivec4(weight_zero_point)" "ivec4(weight_zero_point - int(has_nibbles))" floats)

# ---- Scales ----
qc_add_mutant(scale-of-group-before "the last, partial group takes the scale of the one before"
  linear/constants.glsl
  "load_scales(scales_start, entry)"
  "load_scales(scales_start, entry - int(groups > 1 && (block / group_blocks + 1) * group_blocks * 32 > depth))"
  vector_shared)
qc_add_mutant(group-size-power-of-two "a group's size is rounded up to a power of two" linear/constants.glsl
  "int(uint(block) / uint(group_blocks))" "(block >> findMSB(group_blocks - 1) + 1)" floats)
qc_add_mutant(half-scales-swapped "the two fp16 scales of a word are swapped" linear/constants.glsl
  "unpack_halves(constant_pairs[2 * start + entry])"
  "unpack_halves(constant_pairs[2 * start + entry]).yxwz" floats)
qc_add_mutant(scale-of-other-row "the fourth of four rows takes the scale of the third"
  linear/source_table.comp
  "load_scale(own)" "load_scale(own - int(row_scales == 1 && (row & 3) == 3))" source_table)
qc_add_mutant(scale-of-first-block "every block of a row takes the scale of the first"
  linear/source_table.comp
  "load_scale(own)" "load_scale(row * row_scales)" source_table)
qc_add_mutant(matrix-scales-transposed "the rows' scales are loaded along the columns of a matrix"
  linear/scale_matrices.glsl
  "LOAD_ROWS(input_scales, SCALES)"
  "coopMatLoad(input_scales, row_terms, row_term(SCALES, block, 0), 0, gl_CooperativeMatrixLayoutRowMajor)"
  grouped_coop NEEDS COOPERATIVE_MATRIX)

# ---- Zero points and offsets ----
qc_add_mutant(input-correction-lost "a row's own zero point is not taken out of the sums"
  linear/blocks.glsl
  "- inputs.zero_point * weight_sums" "- (row_scales > 0 ? 0 : inputs.zero_point) * weight_sums"
  tiled_plain)
qc_add_mutant(weight-correction-lost "a group's zero point is not taken out of the sums" linear/blocks.glsl
  "- inputs.sum * group.zero_points" "- inputs.sum * weight_zero_point" grouped_plain)
qc_add_mutant(weight-offsets-lost "a group's offset is not added" linear/float_weights.glsl
  " + inputs.sum * group.offsets" "" floats)
qc_add_mutant(block-sum-takes-padding "the sum of a block takes in the lanes past the depth"
  linear/source_table.comp
  "mix(ivec4(0), steps, within_depth(column))" "steps" source_table)

# ---- Tails, batches and reductions ----
qc_add_mutant(last-word-dropped "the last, partial word of weights is left out" linear/float_weights.glsl
  "divide_up(depth, WORD_WEIGHTS)" "max(depth / WORD_WEIGHTS, 1)" vector_shared)
qc_add_mutant(last-block-dropped "a step of K that holds one block is left out" linear/float_sums.glsl
  "blocks - (first_quad >> 1))" "(blocks - (first_quad >> 1)) & (blocks > 1 ? ~1 : ~0))" grouped_plain)
qc_add_mutant(step-meets-next-filter "the last step of K runs on into the next filter" linear/tiled.comp
  "is_inside ? next_rows[turn] : ivec4(0)" "next_rows[turn]" tiled_plain)
qc_add_mutant(first-weights-for-batch "every matrix of a batch meets the first one's weights"
  linear/problem.glsl
  "matrix * ((outputs + 3) & ~3) + " "" tiled_plain)
qc_add_mutant(tree-loses-a-lane "a tree in shared memory leaves out its last invocation" linear/vector.comp
  "partial_sums[thread * FOURS + i] = totals[i]"
  "partial_sums[thread * FOURS + i] = thread == THREADS - 1 ? vec4(0.0) : totals[i]" vector_shared)
qc_add_mutant(subgroup-sum-loses-a-lane "a subgroup's sum leaves out its last lane" linear/vector.comp
  "subgroupAdd(totals[i])"
  "subgroupAdd(gl_SubgroupInvocationID == min(gl_SubgroupSize, THREADS) - 1 ? vec4(0.0) : totals[i])"
  vector_subgroup NEEDS SUBGROUP_ARITHMETIC)
qc_add_mutant(last-subgroup-lost "the sum of the last subgroup is not added" linear/vector.comp
  "subgroup < gl_NumSubgroups" "subgroup < gl_NumSubgroups - 1"
  vector_dot NEEDS SUBGROUP_ARITHMETIC INTEGER_DOT_PRODUCT)

# ---- dynquant ----
qc_add_mutant(range-loses-a-lane "a row's range leaves out the last invocation" linear/dynquant.comp
  "ranges[thread] = own_range(share)"
  "ranges[thread] = !BY_BLOCKS && thread == THREADS - 1 ? vec2(0.0) : own_range(share)" dynquant_shared)
qc_add_mutant(subgroup-range-loses-a-lane "a subgroup's range of a row leaves out its fourth lane"
  linear/dynquant.comp
  "range = subgroupMax(own_range(share))"
  "range = subgroupMax(gl_SubgroupInvocationID == 3 ? vec2(0.0) : own_range(share))"
  dynquant_subgroup NEEDS SUBGROUP_ARITHMETIC)
qc_add_mutant(range-of-first-block "all blocks of a workgroup take the first one's range" linear/dynquant.comp
  "ranges[thread - share.lane]" "ranges[0]" dynquant_shared)
qc_add_mutant(range-without-zero "the range of a row of one sign does not reach 0" linear/dynquant.comp
  "vec2 range) {"
  "vec2 range) {\n    range.x = range.x == 0.0 ? -load_floats(row_offset(source, share.row), share.first_column).x : range.x;"
  dynquant_shared)
qc_add_mutant(scale-of-256-steps "a range is divided into 256 steps, not 255" linear/dynquant.comp
  "255.0" "256.0" dynquant_shared)
qc_add_mutant(zero-point-truncated "the chosen zero point is truncated" linear/dynquant.comp
  "vec4(range.x * inverse_scale)" "vec4(floor(range.x * inverse_scale))" dynquant_shared)
qc_add_mutant(zeros-divided-by-zero "a row of zeros gives the least code, as a converted NaN may"
  linear/dynquant.comp
  "* inverse_scale;\n        store_codes"
  "* inverse_scale - (is_symmetric && range == vec2(0.0) ? 256.0 : 0.0);\n        store_codes"
  dynquant_shared)

# ---- pack4 ----
qc_add_mutant(pack4-order-ignored "pack4 always puts the first weight into the low nibble" linear/pack4.comp
  "high_nibble_first ?" "false ?" pack4_word)
qc_add_mutant(pack4-sign-spills "a negative weight's sign spills into its neighbour" linear/pack4.comp
  "ivec4(15)" "ivec4(255)" pack4_word)
qc_add_mutant(pack4-tail-garbage "the spare nibble of an odd row holds a padding lane" linear/pack4.comp
  "mix(ivec4(0), ivec4(15), within_depth(column))" "ivec4(15)" pack4_word)

# ---- The kernels for large layers ----
qc_add_mutant(column-scale-of-pair "every fp16 scale is the first of its pair" linear/columns.comp
  "[2 * scales_start + entry]" "[2 * scales_start + (entry & ~1)]" vector_columns)
qc_add_mutant(column-group-lags "a round that ends a group does not move on to the next" linear/columns.comp
  "distance.group + carry" "distance.group" vector_columns)
qc_add_mutant(column-round-dropped "a last, partial round of blocks is left out" linear/columns.comp
  "first < blocks" "first == 0 || first + SLICES <= blocks" vector_columns)
qc_add_mutant(tensor-tail-dropped "a last, partial step of a clamped tensor is left out" linear/tensor.comp
  "k = unclamped_end; k < depth" "k = unclamped_end; k + STEP <= depth"
  tensor_coop2 NEEDS WORKGROUP_MATRICES TENSOR_ADDRESSING)
qc_add_mutant(tensor-steps-repeated "the unclamped steps all read the first one's slice"
  linear/tensor.comp
  "k + step * STEP" "k" tensor_coop2 NEEDS WORKGROUP_MATRICES TENSOR_ADDRESSING)
qc_add_mutant(element-row-for-column "a per-element operation takes the scale of its row"
  linear/tensor.comp
  "* scales[column]" "* scales[row]" tensor_coop2 NEEDS WORKGROUP_MATRICES TENSOR_ADDRESSING)
