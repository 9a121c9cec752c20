[(class_declaration) (struct_declaration) (record_declaration)] @definition.class
(interface_declaration) @definition.interface
(enum_declaration) @definition.enum
(delegate_declaration) @definition.type

(constructor_declaration (constructor_initializer) @body) @definition.method
[(method_declaration) (constructor_declaration) (destructor_declaration)] @definition.method
(operator_declaration operator: _ @name) @definition.method
(conversion_operator_declaration ["implicit" "explicit"] @name) @definition.method
(global_statement (local_function_statement) @definition.function)

[(property_declaration) (event_declaration) (enum_member_declaration)] @definition.property
(indexer_declaration "this" @name) @definition.property
(record_declaration (parameter_list (parameter) @definition.property @visibility))
(variable_declarator "=" (_) @value .) @definition.property
(variable_declarator) @definition.property
(field_declaration (variable_declaration) @statement)
(event_field_declaration "event" @prefix (variable_declaration) @statement)
(field_declaration (modifier) @prefix)
(event_field_declaration (modifier) @prefix)

(accessor_declaration body: (block) @local)
(arrow_expression_clause (_) @local .)
(lambda_expression body: (_) @local)
(anonymous_method_expression (block) @local)
(global_statement) @hidden
(global_statement (local_function_statement)) @transparent

(using_directive) @import

["public" "protected" "internal" "private" (explicit_interface_specifier)] @visibility
(attribute_list) @prefix
(comment) @comment
; A test's cases would crowd its name out of the signature.
(method_declaration (attribute_list) @comment (#match? @comment "^\\[(InlineData|TestCase|DataRow)\\("))
; What the mask makes of an `#if` that opens a declaration.
((attribute_list) @comment (#match? @comment "^\\[_ "))

[
  (if_statement) (for_statement) (foreach_statement) (while_statement) (do_statement) (catch_clause)
  (conditional_expression) (switch_expression_arm) "case" "&&" "||" "??" "??="
] @branch
