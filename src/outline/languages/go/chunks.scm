; Where net/http and the routers like it are given a handler, and the handlers themselves.

(call_expression
  function: (selector_expression field: (_) @_method)
  arguments: (argument_list . [(interpreted_string_literal) (raw_string_literal)] @_pattern . (_) .)
  (#any-of? @_method "Handle" "HandleFunc")
  (#match? @_pattern "/")) @chunk.route
(expression_statement
  (call_expression
    function: (selector_expression field: (_) @_verb)
    arguments: (argument_list . (interpreted_string_literal) @_path [(identifier) (selector_expression) (func_literal)] .))
  (#match? @_verb "^(GET|POST|PUT|PATCH|DELETE|Get|Post|Put|Patch|Delete)$")
  (#match? @_path "^./")) @chunk.route
(function_declaration
  parameters: (parameter_list
    . (parameter_declaration type: (qualified_type) @_writer)
    . (parameter_declaration type: (pointer_type) @_request) .)
  !result
  (#eq? @_writer "http.ResponseWriter")
  (#eq? @_request "*http.Request")) @chunk.route
(method_declaration
  parameters: (parameter_list
    . (parameter_declaration type: (qualified_type) @_writer)
    . (parameter_declaration type: (pointer_type) @_request) .)
  !result
  (#eq? @_writer "http.ResponseWriter")
  (#eq? @_request "*http.Request")) @chunk.route

(expression_statement
  (call_expression function: (selector_expression operand: (identifier) @_router field: (_) @_method))
  (#eq? @_method "Use")
  (#any-of? @_router "r" "router" "mux" "app" "api" "e" "g")) @chunk.config
