# Appends to the variable `into` the C text that defines `symbol` as a file's bytes, aligned to
# four and followed by a NUL, and `symbol`_end just past them.
function(qc_embed_text into symbol file)
  string(APPEND ${into}
         "__asm__(\".pushsection .rodata; .balign 4; .globl ${symbol}, ${symbol}_end;\"\n"
         "        \".hidden ${symbol}, ${symbol}_end;\"\n"
         "        \"${symbol}: .incbin \\\"${file}\\\"; ${symbol}_end: .byte 0; .popsection\");\n")
  set(${into} "${${into}}" PARENT_SCOPE)
endfunction()

# Embeds a text file in a target. Declare it as `extern const char symbol[];`.
function(qc_embed target symbol file)
  cmake_path(ABSOLUTE_PATH file)
  set(text "typedef int ${symbol}_is_defined_below;\n")
  qc_embed_text(text ${symbol} ${file})
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
  file(CONFIGURE OUTPUT ${source} CONTENT "${text}" @ONLY)
  set_source_files_properties(${source} PROPERTIES OBJECT_DEPENDS ${file})
  target_sources(${target} PRIVATE ${source})
endfunction()
