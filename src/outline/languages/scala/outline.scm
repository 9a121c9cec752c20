[(class_definition) (object_definition)] @definition.class
(trait_definition) @definition.interface
(enum_definition) @definition.enum
(type_definition type: (_) @value) @definition.type
(type_definition) @definition.type
; The members of a package object are its package's.
(package_object) @definition.block
(extension_definition . parameters: (parameters . (parameter type: (_) @name @owner))) @definition.block
(extension_definition type_parameters: (_) . parameters: (parameters . (parameter type: (_) @name @owner))) @definition.block
(extension_definition "extension" @name) @definition.block

(given_definition name: (_) body: (with_template_body)) @definition.class
(given_definition "given" @name body: (with_template_body)) @definition.class
(given_definition name: (_)) @definition.variable
(given_definition "given" @name) @definition.variable

[(function_definition) (function_declaration)] @definition.function
[(val_declaration) (var_declaration)] @definition.variable
(val_definition pattern: [(identifier) (operator_identifier)] @name) @definition.variable
(var_definition pattern: [(identifier) (operator_identifier)] @name) @definition.variable
(val_definition pattern: (_ (identifier) @name)) @definition.variable
(var_definition pattern: (_ (identifier) @name)) @definition.variable

(enum_case_definitions [(simple_enum_case name: (_) @name) (full_enum_case name: (_) @name)]) @definition.property
(class_parameter ["val" "var"] default_value: (_)? @value) @definition.property
(class_definition "case" name: (_) . (class_parameters (class_parameter default_value: (_)? @value) @definition.property))
(class_definition "case" [(type_parameters) (access_modifier)] . (class_parameters (class_parameter default_value: (_)? @value) @definition.property))

[(block) (indented_block) (case_block) (indented_cases)] @local
(lambda_expression "=>" . (_) @local)
(instance_expression (template_body) @local)
[(structural_type) (refinement) (full_enum_case)] @hidden

[(import_declaration) (export_declaration)] @import
(compilation_unit (export_declaration) @export)

(access_modifier) @visibility
; The mask makes an annotation of an enum's modifier.
(enum_definition (annotation) @visibility)
(annotation) @prefix
[(comment) (block_comment)] @comment

[(if_expression) (while_expression) (do_while_expression) (for_expression) (case_clause) (guard)] @branch
(infix_expression operator: (operator_identifier) @branch (#any-of? @branch "&&" "||"))
