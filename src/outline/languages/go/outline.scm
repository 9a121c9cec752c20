(function_declaration) @definition.function
(method_declaration receiver: (parameter_list (parameter_declaration type: (_) @owner))) @definition.method

(type_spec type: (struct_type (field_declaration_list) @body @transparent)) @definition.class
(type_spec type: (interface_type "{" @body) @transparent) @definition.interface
[(type_spec type: (_) @value) (type_alias type: (_) @value)] @definition.type

(field_declaration
  !name
  type: [
    (type_identifier) @name
    (qualified_type name: (_) @name)
    (generic_type type: [(type_identifier) @name (qualified_type name: (_) @name)])
  ]) @definition.property
(field_declaration) @definition.property
(method_elem) @definition.method
(interface_type (type_elem . (qualified_type name: (_) @name) .) @definition.property)
(interface_type (type_elem) @name @definition.property)

(var_spec value: (expression_list . (func_literal) .)) @definition.function
[(var_spec) (const_spec)] @definition.variable
(source_file [(const_declaration) (var_declaration) (type_declaration)] @statement)

(func_literal body: (_) @local)
; The members of a type that has no name of its own are not listed.
(field_declaration_list) @local
(interface_type) @hidden
; The blank identifier declares nothing.
([(var_spec) (const_spec) (field_declaration)] @hidden (#match? @hidden "^_(\\s|$)"))
(function_declaration name: (_) @_name (#eq? @_name "_")) @hidden

(import_spec) @import
(comment) @comment

[(if_statement) (for_statement) (expression_case) (type_case) (communication_case) "&&" "||"] @branch
