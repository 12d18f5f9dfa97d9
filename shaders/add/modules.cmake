qc_add_module(qc_modules add add/add.comp)
