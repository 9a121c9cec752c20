(field_definition property: (_) @name value: [(arrow_function) (function_expression)]) @definition.method
(field_definition property: (_) @name) @definition.property

(formal_parameters (identifier) @binding)
(field_definition property: (_) @binding value: (new_expression) @binding.value)
(class_heritage (_) @extends)
