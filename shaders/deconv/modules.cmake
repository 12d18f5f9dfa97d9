qc_add_module(qc_modules col2im deconv/col2im.comp)

foreach(form dot accsat plain)
  string(TOUPPER DOT_FORM=FORM_${form} dot_form)
  qc_add_module(qc_modules deconv_${form} deconv/direct.comp DEFINES ${dot_form})
endforeach()
