[
  (string) (number) (nil) (true) (false) (attribute) (break_statement) (label_statement) (goto_statement)
  (hash_bang_line)
] @literal
((field name: (identifier) @literal) @_field (#not-match? @_field "^[[]"))

[(function_declaration) (function_definition) (for_statement) (do_statement) (while_statement)] @scope
(if_statement consequence: (_) @scope)
[(elseif_statement) (else_statement) (repeat_statement)] @scope

[(parameters) (for_numeric_clause)] @bindings
(for_generic_clause (variable_list) @bindings)
(variable_declaration [(variable_list) @bindings (assignment_statement (variable_list) @bindings)])
(variable_declaration
  (assignment_statement
    (variable_list . name: (_) @binding)
    (expression_list . [(function_call) (identifier) (dot_index_expression)] @binding.value)))
(function_declaration "local" name: (_) @binding.outer)
(assignment_statement
  (variable_list . (dot_index_expression table: (identifier) @_self field: (_) @binding.field))
  (expression_list . (function_call) @binding.value)
  (#eq? @_self "self"))

; A string or a table is an argument without brackets.
(function_call
  name: [(identifier) @call (dot_index_expression field: (_) @call) (method_index_expression method: (_) @call)])
