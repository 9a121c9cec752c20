; A function without a body has its `end` in that place.
(function_declaration
  name: [
    (identifier) @name
    (dot_index_expression table: (_) @owner field: (_) @name)
    (method_index_expression table: (_) @owner method: (_) @name)
  ]
  (parameters)
  .
  _ @body) @definition.function

(variable_declaration
  (assignment_statement
    (variable_list . name: (_) @name .)
    (expression_list . (function_definition (parameters) . _ @body) .))) @definition.function
(assignment_statement
  (variable_list
    .
    name: [
      (identifier) @name
      (dot_index_expression table: [(identifier) (dot_index_expression)] @owner field: (_) @name)
      (bracket_index_expression table: [(identifier) (dot_index_expression)] @owner field: (string) @name)
    ]
    .)
  (expression_list . (function_definition (parameters) . _ @body) .)) @definition.function
(field name: (string) @name value: (function_definition (parameters) . _ @body)) @definition.method
((field name: (identifier) @name value: (function_definition (parameters) . _ @body)) @definition.method
  (#not-match? @definition.method "^[[]"))

(chunk
  (variable_declaration
    (assignment_statement (variable_list . name: (_) @name .) (expression_list) @value)) @definition.variable)
(chunk
  (variable_declaration
    [(variable_list name: (_) @name) (assignment_statement (variable_list name: (_) @name))]) @definition.variable)
(assignment_statement
  (variable_list
    .
    name: [
      (identifier) @name
      (dot_index_expression table: [(identifier) (dot_index_expression)] @owner field: (_) @name)
    ]
    .)
  (expression_list) @value) @definition.variable @assignment
(assignment_statement
  (variable_list
    name: [
      (identifier) @name
      (dot_index_expression table: [(identifier) (dot_index_expression)] @owner field: (_) @name)
    ])) @definition.variable @assignment
; Several names share their text, so a long value is cut where it stands.
(assignment_statement (variable_list . (_) . (_)) (expression_list) @local (#match? @local "^[^]{61}"))
(chunk
  (return_statement (expression_list . (table_constructor) @value .) (#set! name "return")) @definition.block)

; Of a table's fields, the functions are listed, if the table itself has a name or is returned.
(function_definition body: (_) @local)
[(for_statement) (while_statement) (repeat_statement) (arguments)] @hidden
(field value: (table_constructor) @hidden)
(variable_declaration (assignment_statement (variable_list) @hidden))
(block (variable_declaration (assignment_statement (expression_list (table_constructor) @hidden))))
(assignment_statement (variable_list . (bracket_index_expression)) (expression_list (table_constructor) @hidden))
(variable_declaration
  (assignment_statement
    (expression_list
      .
      [(function_call name: (identifier) @_load) (dot_index_expression table: (function_call name: (identifier) @_load))]
      .))
  (#eq? @_load "require")) @hidden

(function_call name: (identifier) @_load arguments: (arguments . (string) .) (#eq? @_load "require")) @import
(function_call
  name: (identifier) @_guard
  arguments: (arguments . (identifier) @_load . (string) .)
  (#eq? @_guard "pcall")
  (#eq? @_load "require")) @import
(chunk (return_statement (expression_list . (_) @export)))

"local" @visibility
(variable_declaration
  [(variable_list name: (_) @visibility.of) (assignment_statement (variable_list name: (_) @visibility.of))])
(comment) @comment

[(if_statement) (elseif_statement) (for_statement) (while_statement) (repeat_statement) "and" "or"] @branch
