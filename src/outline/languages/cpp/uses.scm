(raw_string_literal) @literal

[(lambda_expression) (for_range_loop) (catch_clause) (if_statement) (template_declaration)] @scope

[(for_range_loop) (variadic_parameter_declaration)] @declaration
(structured_binding_declarator (identifier) @binding)

(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @extends)
