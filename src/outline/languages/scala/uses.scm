(package_clause name: (_) @namespace)
(package_clause !body) @literal
[(string) (interpolated_string_expression) (character_literal) (null_literal) (access_qualifier)] @literal
(arguments (assignment_expression left: (identifier) @literal))
(name_and_type name: (_) @literal)
(package_object name: (_) @literal)
["_end_ident" "given"] @literal

[
  (class_definition) (trait_definition) (enum_definition) (full_enum_case) (given_definition)
  (extension_definition) (type_definition) (function_definition) (function_declaration) (type_lambda)
  (lambda_expression) (colon_argument) (block) (indented_block) (case_clause) (catch_clause) (for_expression)
] @scope

(parameter name: (_) @binding type: (_) @binding.type)
(class_parameter name: (_) @binding type: (_) @binding.type)
[(binding) (type_parameters) (covariant_type_parameter) (contravariant_type_parameter) (type_lambda)] @bindings
(self_type . (identifier) @binding)
(lambda_expression parameters: (identifier) @binding)
(colon_argument lambda_start: (identifier) @binding)
(val_definition pattern: (identifier) @binding type: (_)? @binding.type value: (_) @binding.value)
(var_definition pattern: (identifier) @binding type: (_)? @binding.type value: (_) @binding.value)
(val_declaration name: (_) @binding type: (_) @binding.type)
(var_declaration name: (_) @binding type: (_) @binding.type)
(given_definition name: (_) @binding.outer return_type: (_) @binding.type)
(function_definition name: (_) @binding.outer return_type: (_)? @binding.type)
(function_declaration name: (_) @binding.outer return_type: (_) @binding.type)
(identifiers (identifier) @binding)
(enumerator . (identifier) @binding)
(capture_pattern name: (identifier) @binding)
(typed_pattern pattern: (identifier) @binding type: (_) @binding.type)
; In a pattern, a name with a capital is a constant to compare with.
([
  (case_clause pattern: (identifier) @binding)
  (catch_clause pattern: (identifier) @binding)
  (case_class_pattern (identifier) @binding)
  (tuple_pattern (identifier) @binding)
  (repeat_pattern (identifier) @binding)
  (infix_pattern left: (identifier) @binding)
  (infix_pattern right: (identifier) @binding)
] (#match? @binding "^[a-z_]"))

(call_expression function: [(identifier) @call (field_expression field: (_) @call)] arguments: [(block) (case_block) (colon_argument)])
(call_expression function: (generic_function function: [(identifier) @call (field_expression field: (_) @call)]))
(infix_expression operator: (identifier) @call)
(instance_expression . [(type_identifier) @call (generic_type type: (type_identifier) @call)])

(class_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends))
(object_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends))
(trait_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends))
(enum_definition (extends_clause [(type_identifier) (generic_type) (stable_type_identifier)] @extends))
(given_definition return_type: [(type_identifier) (generic_type) (stable_type_identifier)] @implements body: (with_template_body))
