qc_add_module(qc_modules patch_sliced patch/patch.comp COOPERATIVE_MATRIX)
qc_add_module(qc_modules patch_packed patch/patch.comp COOPERATIVE_MATRIX DEFINES REAL_MATRICES=1)
qc_add_module(qc_modules patch_f16 patch/floats.comp)
qc_add_module(qc_modules interleave patch/interleave.comp)
