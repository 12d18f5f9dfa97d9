qc_add_module(qc_modules source_table linear/source_table.comp)
qc_add_module(qc_modules floats linear/floats.comp)

qc_add_module(qc_modules vector_subgroup linear/vector.comp DEFINES SUBGROUPS=1)
qc_add_module(qc_modules vector_shared linear/vector.comp)
qc_add_module(qc_modules vector_dot linear/vector.comp DEFINES SUBGROUPS=1 DOT_FORM=FORM_DOT)
qc_add_module(qc_modules vector_narrow linear/vector.comp DEFINES NARROW=1)
qc_add_module(qc_modules vector_columns linear/columns.comp)
qc_add_module(qc_modules tensor_coop2 linear/tensor.comp COOPERATIVE_MATRIX_2)

foreach(form dot accsat plain)
  string(TOUPPER DOT_FORM=FORM_${form} dot_form)
  qc_add_module(qc_modules tiled_${form} linear/tiled.comp DEFINES ${dot_form})
  qc_add_module(qc_modules grouped_${form} linear/tiled.comp DEFINES ${dot_form} GROUPED=1)
endforeach()
qc_add_module(qc_modules tiled_narrow linear/tiled.comp DEFINES DOT_FORM=FORM_DOT NARROW=1)
qc_add_module(qc_modules tiled_coop linear/tiled.comp COOPERATIVE_MATRIX DEFINES MATRICES=1)
qc_add_module(qc_modules tiled_scaled linear/tiled.comp COOPERATIVE_MATRIX
              DEFINES MATRICES=1 REAL_MATRICES=1)
qc_add_module(qc_modules grouped_coop linear/tiled.comp COOPERATIVE_MATRIX
              DEFINES MATRICES=1 REAL_MATRICES=1 GROUPED=1)

qc_add_module(qc_modules dynquant_shared linear/dynquant.comp)
qc_add_module(qc_modules dynquant_subgroup linear/dynquant.comp DEFINES SUBGROUPS=1)
qc_add_module(qc_modules dynquant_narrow linear/dynquant.comp DEFINES NARROW=1)
qc_add_module(qc_modules pack4_word linear/pack4.comp)
qc_add_module(qc_modules pack4_narrow linear/pack4.comp DEFINES NARROW=1)
