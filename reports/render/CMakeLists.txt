add_library(qc_render STATIC
  commands.c describe.c gate_order.c html.c junit.c markdown.c page_columns.c page_rows.c render.c
  page_pipelines_json.c statistics_text.c terminal.c)
target_link_libraries(qc_render PUBLIC qc_results PRIVATE qc_triage)

qc_embed(qc_render qc_page_html page/index.html)
foreach(sheet base views)
  qc_embed(qc_render qc_page_${sheet}_css page/${sheet}.css)
endforeach()
foreach(script bench cases commands coverage data detail dom filters groups main matrix navigation
               overview pictures route run statement statistics)
  qc_embed(qc_render qc_page_${script}_js page/${script}.js)
endforeach()
