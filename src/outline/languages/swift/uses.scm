[
  (comment) (line_str_text) (multi_line_str_text) (str_escaped_char) (raw_str_part) (raw_str_end_part)
  (regex_literal) (value_argument_label) (statement_label) (availability_condition) (special_literal)
  (throws) (throw_keyword) (where_keyword) (default_keyword) (catch_keyword) (else) (shebang_line)
  (parameter_modifier) (precedence_group_attributes)
] @literal
(parameter external_name: (_) @literal)
(tuple_type_item (simple_identifier) @literal)
(tuple_expression name: (_) @literal)
(enum_type_parameters (simple_identifier) @literal . ":")
(call_suffix name: (_) @literal)
(attribute (simple_identifier) @literal)

[
  (class_declaration) (typealias_declaration) (function_declaration) (protocol_function_declaration)
  (init_declaration) (subscript_declaration) (macro_declaration) (lambda_literal) (computed_property)
  (willset_didset_block) (if_statement) (for_statement) (while_statement) (do_statement) (catch_block)
  (switch_entry)
] @scope

; A wildcard as the parent spares much time in compiling the query for this grammar.
(parameter (simple_identifier) @binding . ":" (_) @binding.type .)
(lambda_parameter (simple_identifier) @binding .)
(lambda_parameter (simple_identifier) @binding . ":" (_) @binding.type .)
(capture_list_item (simple_identifier) @binding . "=" . (_) @binding.value)
(type_parameter . (type_identifier) @binding)
(pattern bound_identifier: (_) @binding)
(pattern (pattern . (simple_identifier) @binding .))
(_ (pattern (simple_identifier) @binding) . (type_annotation (_) @binding.type .))
(_ (pattern (simple_identifier) @binding) . "=" . (_) @binding.value)
(_ bound_identifier: (_) @binding . "=" . (_) @binding.value)
(computed_setter (simple_identifier) @binding)
(_ "func" . (simple_identifier) @binding.outer)
(_ "func" . (simple_identifier) @binding.outer "->" . (_) @binding.type)

(call_expression
  . [(simple_identifier) @call (navigation_expression (navigation_suffix (simple_identifier) @call))]
  . (call_suffix . (lambda_literal)))

; Only the first of a class's bases can be a class.
(protocol_declaration (inheritance_specifier) @extends)
(class_declaration declaration_kind: "class" ":" . (inheritance_specifier) @extends)
(class_declaration declaration_kind: ["struct" "enum" "actor" "extension"] ":" . (inheritance_specifier) @implements)
(class_declaration (inheritance_specifier) . (inheritance_specifier) @implements)

(function_declaration "async" @async)
(protocol_function_declaration "async" @async)
(init_declaration "async" @async)
