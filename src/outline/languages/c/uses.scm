[(string_literal) (char_literal)] @literal

[(function_definition) (compound_statement) (for_statement) (preproc_function_def)] @scope

(preproc_params (identifier) @binding)
