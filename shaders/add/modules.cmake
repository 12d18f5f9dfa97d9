qc_add_module(qc_modules add add/add.comp)
qc_add_module(qc_modules add_clamp add/clamp.comp)
