qc_add_module(qc_modules im2col conv/im2col.comp)
qc_add_module(qc_modules strict conv/direct.comp DEFINES DOT_FORM=FORM_PLAIN STRICT=1)

foreach(form dot accsat plain)
  string(TOUPPER DOT_FORM=FORM_${form} dot_form)
  foreach(shader direct depthwise pointwise pointwise_4w4c)
    qc_add_module(qc_modules ${shader}_${form} conv/${shader}.comp DEFINES ${dot_form})
  endforeach()
  foreach(shader pointwise pointwise_4w4c)
    qc_add_module(qc_modules ${shader}_${form}_image conv/${shader}.comp
                  DEFINES ${dot_form} WEIGHTS_IN_IMAGE=1)
  endforeach()
endforeach()

qc_add_module(qc_modules uint8_dot conv/integer_bias.comp DEFINES DOT_FORM=FORM_DOT UINT8=1)
qc_add_module(qc_modules uint8_plain conv/integer_bias.comp DEFINES DOT_FORM=FORM_PLAIN UINT8=1)
qc_add_module(qc_modules twice_plain conv/integer_bias.comp DEFINES DOT_FORM=FORM_PLAIN TWICE=1)
