(class_declaration declaration_kind: "extension" . name: (_) @name @owner) @definition.block
(class_declaration declaration_kind: "enum") @definition.enum
(class_declaration) @definition.class
(protocol_declaration) @definition.interface
(typealias_declaration "typealias" . (_) @name) @definition.type
(associatedtype_declaration "associatedtype" . (_) @name) @definition.type
(precedence_group_declaration (simple_identifier) @name "{" @body) @definition.type
(macro_declaration "macro" . (simple_identifier) @name (macro_definition)? @body) @definition.macro
(operator_declaration "operator" . _ @name) @definition.function

(function_declaration name: _ @name . ["(" (type_parameters)]) @definition.function
(protocol_function_declaration name: _ @name . ["(" (type_parameters)]) @definition.function
(init_declaration "init" @name) @definition.method
(deinit_declaration "deinit" @name) @definition.method
(subscript_declaration "subscript" @name (computed_property) @body) @definition.method

(property_declaration (value_binding_pattern) . (pattern (pattern (simple_identifier) @name))) @definition.variable
(property_declaration (computed_property) @body .) @definition.variable
(property_declaration !value (willset_didset_block) @body .) @definition.variable
(property_declaration value: (_) @value .) @definition.variable
(property_declaration) @definition.variable
(protocol_property_declaration (pattern (simple_identifier) @name)) @definition.property
(enum_entry raw_value: (_) @value .) @definition.property
(enum_entry) @definition.property

(lambda_literal) @local
(statements) @hidden
(property_declaration (value_binding_pattern) . (pattern . (wildcard_pattern))) @hidden

(import_declaration) @import

; `private(set)` says who may write, and not who may see.
((visibility_modifier) @visibility (#not-match? @visibility "\\("))
(attribute) @prefix
(multiline_comment) @comment
((comment) @comment (#not-match? @comment "^//(#| MARK:)"))

[
  (if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement) (catch_block)
  (ternary_expression) "&&" "||" "??"
] @branch
(switch_entry "case" @branch)
