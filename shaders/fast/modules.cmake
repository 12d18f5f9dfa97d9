set(dot DOT_FORM=FORM_DOT)
qc_add_module(qc_modules implicit_dot fast/implicit.comp DEFINES ${dot})
qc_add_module(qc_modules implicit_coop fast/implicit.comp COOPERATIVE_MATRIX DEFINES MATRICES=1)
qc_add_module(qc_modules nchw_dot fast/implicit.comp DEFINES PLANAR=1 ${dot})
qc_add_module(qc_modules nchw_coop fast/implicit.comp COOPERATIVE_MATRIX
              DEFINES PLANAR=1 MATRICES=1)
qc_add_module(qc_modules nchw_f16 fast/implicit.comp DEFINES PLANAR=1 FLOATS=1)
qc_add_module(qc_modules sliding_dot fast/sliding.comp DEFINES ${dot})
