[
  (string_content) (escape_sequence) (heredoc_beginning) (heredoc_content) (heredoc_end) (character)
  (simple_symbol) (hash_key_symbol) (string_array) (symbol_array) (uninterpreted) (true) (false) (file)
  (line) (encoding)
] @literal
; Delimiters can hold letters, as in `%q(…)` and `/…/i`.
(string "\"" @literal)
(regex "/" @literal)
; A file can define methods of these names.
["end" "begin" "class" "next"] @literal
[(method name: (_) @literal) (singleton_method name: (_) @literal) (alias name: (_) @literal)]
[(class name: (_) @literal) (module name: (_) @literal)]

[(method) (singleton_method) (class) (module) (lambda) (block) (do_block)] @scope

[(optional_parameter) (keyword_parameter) (splat_parameter) (hash_splat_parameter) (block_parameter)] @bindings
(method_parameters (identifier) @binding)
(block_parameters (identifier) @binding)
(lambda_parameters (identifier) @binding)
(destructured_parameter (identifier) @binding)
(left_assignment_list (identifier) @binding)
(destructured_left_assignment (identifier) @binding)
(rest_assignment (identifier) @binding)
(for pattern: (identifier) @binding)
(exception_variable (identifier) @binding)
(rescue exceptions: (exceptions . (_) @binding.value .) variable: (exception_variable (identifier) @binding))
(in_clause pattern: (identifier) @binding)
(match_pattern pattern: (identifier) @binding)
(array_pattern (identifier) @binding)
(find_pattern (identifier) @binding)
(as_pattern value: (_) @binding.value name: (_) @binding)
(keyword_pattern value: (identifier) @binding)
(keyword_pattern key: (_) @binding !value)

(assignment left: (identifier) @binding)
(assignment
  left: [(identifier) @binding (constant) @binding (instance_variable) @binding.field]
  right: [(call) (identifier) (instance_variable) (constant) (scope_resolution)] @binding.value)
(operator_assignment
  left: [(identifier) @binding (instance_variable) @binding.field]
  "||="
  right: (_) @binding.value)

(call method: (identifier) @call)
; A name that is a whole statement is a call, unless it is a variable's.
(body_statement (identifier) @call)
(block_body (identifier) @call)
(then (identifier) @call)
(else (identifier) @call)
(if_modifier body: (identifier) @call)
(unless_modifier body: (identifier) @call)

(superclass [(constant) (scope_resolution) (call)] @extends)
(assignment
  left: (constant)
  right: (call
    receiver: (constant) @_maker
    arguments: (argument_list . [(constant) (scope_resolution)] @extends))
  (#eq? @_maker "Class"))
(call
  !receiver
  method: (identifier) @_mix @literal
  arguments: (argument_list [(constant) (scope_resolution)] @implements)
  (#any-of? @_mix "include" "extend" "prepend"))
