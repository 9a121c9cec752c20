[
  (string_content) (raw_string) (ansi_c_string) (regex) (extglob_pattern) (test_operator) (heredoc_start)
  (heredoc_body) (heredoc_end) (special_variable_name)
] @literal

; A bare word is text, unless it is the command or one that the command is told to run.
(command
  name: (_) @_command
  .
  argument: (word) @literal
  (#not-any-of? @_command "trap" "time" "exec" "command"))
(command name: (_) @_command . argument: (word) @call (#any-of? @_command "trap" "time" "exec" "command"))
(command argument: (_) . argument: (word) @literal)
((command_name (word) @literal) (#match? @literal "/"))
(command_name (word) @call)
(function_definition name: (_) @literal)
(concatenation (word) @literal)
(array (word) @literal)
(variable_assignment value: (word) @literal)
(expansion (word) @literal)
(subscript (word) @literal)
(file_redirect (word) @literal)
(heredoc_redirect (word) @literal)
(herestring_redirect (word) @literal)
(case_statement (word) @literal)
(case_item (word) @literal)
(for_statement (word) @literal)
(test_command (word) @literal)
(unary_expression (word) @literal)
(binary_expression (word) @literal)
(declaration_command (word) @literal)
(unset_command (word) @literal)
(command (variable_assignment name: (_) @literal))

(function_definition) @scope
(declaration_command
  ["local" "declare" "typeset"]
  [(variable_assignment name: (variable_name) @binding) (variable_name) @binding])
(for_statement variable: (_) @binding)
(c_style_for_statement initializer: (variable_assignment name: (_) @binding))
(command name: (_) @_command argument: (word) @binding (#any-of? @_command "read" "mapfile" "readarray"))
