(function_definition) @definition.function
(class_definition) @definition.class
(type_alias_statement
  left: (type [(identifier) @name (generic_type (identifier) @name)])
  right: (_) @value) @definition.type

(assignment left: (identifier) @name right: (lambda)) @definition.function
(expression_statement
  [
    (assignment left: [(identifier) @name (pattern_list (identifier) @name) (tuple_pattern (identifier) @name)])
    ; `a = b = c = 0` nests to the right.
    (assignment right: (assignment left: (identifier) @name))
    (assignment right: (assignment right: (assignment left: (identifier) @name)))
  ] @definition.variable)

(lambda body: (_) @local)
[(for_statement) (while_statement)] @hidden
(module
  (if_statement condition: (comparison_operator) @_test consequence: (_) @hidden)
  (#match? @_test "^__name__ *== *.__main__.$"))

[(import_statement) (import_from_statement) (future_import_statement)] @import

; A comprehension does not say which names it gives, so it is not an export list.
(assignment left: (identifier) @_list right: [(list) (tuple) (expression_list) (binary_operator) (call)]
  (#eq? @_list "__all__")) @export
(augmented_assignment left: (identifier) @_list (#eq? @_list "__all__")) @export
(expression_statement
  (call function: (attribute) @_add (#any-of? @_add "__all__.append" "__all__.extend")) @export)

(block . (expression_statement . (string) .) @docstring)
(decorator) @prefix
(comment) @comment

[
  (if_statement) (elif_clause) (for_statement) (while_statement) (except_clause) (case_clause)
  (conditional_expression) (boolean_operator) (for_in_clause) (if_clause)
] @branch
