(class_declaration "interface" (class_body)? @body) @definition.interface
(class_declaration (modifiers (class_modifier "annotation")) (class_body)? @body) @definition.interface
(class_declaration (modifiers (class_modifier "enum")) [(class_body) (enum_class_body)]? @body) @definition.enum
(class_declaration [(class_body) (enum_class_body)]? @body) @definition.class
(object_declaration (class_body)? @body) @definition.class
; A companion's members are called through its class, so they are listed as that class's.
(companion_object name: (_) (class_body)? @body) @definition.block
(companion_object (class_body)? @body (#set! name "Companion")) @definition.block
(type_alias type: (_) @name "=" (_) @value .) @definition.type

(source_file
  (function_declaration [(user_type) (nullable_type)] @owner name: (_) (function_body)? @body) @definition.function @export)
(function_declaration (function_body)? @body) @definition.function
(secondary_constructor "constructor" @name ":" @body) @definition.method
(secondary_constructor "constructor" @name (block)? @body) @definition.method

(source_file
  (property_declaration
    [(user_type) (nullable_type)] @owner
    (variable_declaration (identifier) @name)
    [(getter) @body (property_delegate (_) @value .)]?) @definition.variable @export)
(property_declaration (variable_declaration (identifier) @name) "=" (expression) @value) @definition.variable
(property_declaration (variable_declaration (identifier) @name) (property_delegate (_) @value .)) @definition.variable
(property_declaration (variable_declaration (identifier) @name) (getter) @body) @definition.variable
(property_declaration (variable_declaration (identifier) @name) (setter)? @body) @definition.variable
(class_parameter ["val" "var"] . (identifier) @name "=" (_) @value .) @definition.property
(class_parameter ["val" "var"] . (identifier) @name) @definition.property
(enum_entry (identifier) @name (value_arguments) @value) @definition.property
(enum_entry (identifier) @name (class_body)? @body) @definition.property

(lambda_literal) @local
(object_literal (class_body) @local)
(anonymous_function (function_body) @local)
[(block) (getter) (setter) (when_entry)] @hidden

(import (qualified_identifier)) @import

(visibility_modifier) @visibility
(annotation) @prefix
; What the mask makes of an annotation at the top level.
(source_file [(identifier) (navigation_expression) (call_expression)] @prefix (#match? @prefix "^ª"))
[(line_comment) (block_comment)] @comment

[
  (if_expression) (for_statement) (while_statement) (do_while_statement) (catch_block) "&&" "||" "?:"
] @branch
(when_entry . condition: (_)) @branch
