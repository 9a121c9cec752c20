(class_declaration) @definition.class
[(interface_declaration) (trait_declaration)] @definition.interface
(enum_declaration) @definition.enum
(function_definition) @definition.function
(method_declaration) @definition.method
(enum_case) @definition.property
(property_declaration (property_element name: (variable_name (name) @name))) @definition.property
(const_declaration (const_element . (name) @name)) @definition.variable
(function_call_expression
  function: [(name) (qualified_name)] @_define
  arguments: (arguments . (argument (_ . (string_content) @name .)))
  (#any-of? @_define "define" "\\define")) @definition.variable

; The names of one declaration share its text, so each long value is cut where it stands.
(property_element default_value: (_) @local (#match? @local "^[^]{61}"))
(const_element "=" (_) @local (#match? @local "^[^]{61}"))
(function_call_expression
  function: [(name) (qualified_name)] @_define
  arguments: (arguments . (argument) . (argument) @local)
  (#any-of? @_define "define" "\\define")
  (#match? @local "^[^]{61}"))
(property_hook_list) @local
(anonymous_function body: (_) @local)
(arrow_function body: (_) @local)
(anonymous_class) @hidden

[
  (namespace_use_declaration) (require_expression) (require_once_expression) (include_expression)
  (include_once_expression)
] @import

; `private(set)` restricts writing alone.
((visibility_modifier) @visibility (#not-match? @visibility "[(]"))
(attribute_group) @prefix
(comment) @comment

[
  (if_statement) (else_if_clause) (for_statement) (foreach_statement) (while_statement) (do_statement)
  (case_statement) (match_conditional_expression) (catch_clause) (conditional_expression)
  "&&" "||" "and" "or" "??" "??="
] @branch
