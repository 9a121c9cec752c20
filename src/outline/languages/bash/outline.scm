(function_definition) @definition.function
(declaration_command
  [(variable_assignment name: (variable_name) @name) (variable_name) @name]) @definition.variable @assignment
(variable_assignment name: (variable_name) "=") @definition.variable @assignment

; The names of one declaration share its text, so each long value is cut where it stands.
(declaration_command (variable_assignment value: (_) @local (#match? @local "^[^]{61}")))
(declaration_command (variable_assignment) @hidden)
; An assignment before a command holds for that command alone.
[
  (command) (subshell) (command_substitution) (pipeline) (for_statement) (c_style_for_statement)
  (while_statement)
] @hidden

(command
  name: (command_name) @_load
  .
  argument: [(word) (string) (raw_string) (concatenation) (simple_expansion) (expansion)]
  (#any-of? @_load "source" ".")) @import

(comment) @comment

[
  (if_statement) (elif_clause) (for_statement) (c_style_for_statement) (while_statement) (case_item)
  (ternary_expression) "&&" "||"
] @branch
