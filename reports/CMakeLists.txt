# results/ is the base. lists/ and triage/ use it, and render/ uses it and triage/.
add_subdirectory(results)
add_subdirectory(lists)
add_subdirectory(triage)
add_subdirectory(render)
