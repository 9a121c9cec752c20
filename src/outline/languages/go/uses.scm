(package_clause (package_identifier) @namespace @literal)
[(interpreted_string_literal) (raw_string_literal) (rune_literal) (label_name)] @literal
; A key that is a bare name is a field of a struct, unless the literal is a map.
(keyed_element . (literal_element (identifier) @literal))
(composite_literal
  type: [(type_identifier) (qualified_type) (generic_type)] @key.of
  body: (literal_value (keyed_element . (literal_element (identifier) @key))))
(composite_literal
  type: (slice_type element: [(type_identifier) (qualified_type) (pointer_type)] @key.of)
  body: (literal_value (literal_element (literal_value (keyed_element . (literal_element (identifier) @key))))))
(composite_literal type: (map_type) body: (literal_value (keyed_element . (literal_element (identifier) @key))))

[
  (function_declaration) (method_declaration) (func_literal) (function_type) (method_elem) (block)
  (if_statement) (for_statement) (expression_switch_statement) (type_switch_statement)
  (expression_case) (type_case) (communication_case) (default_case) (type_spec)
] @scope

[
  (parameter_declaration) (variadic_parameter_declaration) (type_parameter_declaration) (field_declaration)
  (var_spec) (const_spec)
] @bindings
(field_declaration !name type: (_) @extends)
(field_declaration !name type: (type_identifier) @binding @binding.value)
(field_declaration !name type: (qualified_type name: (_) @binding) @binding.value)
(interface_type (type_elem . [(type_identifier) (qualified_type) (generic_type)] @extends .))

(var_spec . name: (_) @binding value: (_) @binding.value)
(type_spec name: (_) @binding.outer type: (_) @binding.value)
(type_alias name: (_) @binding type: (_) @binding.value)

; Of several results, the first is the one whose members matter.
(short_var_declaration left: (expression_list (identifier) @binding))
(short_var_declaration left: (expression_list . (identifier) @binding) right: (_) @binding.value)
(short_var_declaration
  left: (expression_list . (identifier) @binding)
  right: (expression_list . (type_assertion_expression type: (_) @binding.type)))
(range_clause left: (expression_list (identifier) @binding) ":=")
(range_clause left: (expression_list (_) . (identifier) @binding) ":=" right: (_) @binding.value)
(receive_statement left: (expression_list (identifier) @binding) ":=" right: (_) @binding.value)
(type_switch_statement alias: (expression_list (identifier) @binding))

(function_declaration name: (_) @binding result: (_) @binding.type)
(method_declaration name: (_) @binding result: (_) @binding.type)
(method_elem name: (_) @binding)
(method_elem name: (_) @binding result: (_) @binding.type)
