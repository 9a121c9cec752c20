[(quoted_content) (escape_sequence) (atom) (keyword) (char) (sigil_name) (sigil_modifiers)] @literal

; A function is always called or captured, so a name that stands alone is a variable.
(arguments (identifier) @literal)
(list (identifier) @literal)
(tuple (identifier) @literal)
(bitstring (identifier) @literal)
(pair value: (identifier) @literal)
(block (identifier) @literal)
(body (identifier) @literal)
(do_block (identifier) @literal)
(else_block (identifier) @literal)
(after_block (identifier) @literal)
(source (identifier) @literal)
(interpolation (identifier) @literal)
(access_call (identifier) @literal)
(struct (identifier) @literal)
(dot left: (identifier) @literal (#not-eq? @literal "__MODULE__"))
(unary_operator operator: _ @_operator operand: (identifier) @literal (#not-eq? @_operator "@"))
(binary_operator left: (identifier) @literal operator: _ @_operator (#not-eq? @_operator "/"))
(binary_operator left: (identifier) @literal "/" right: (_) @_arity (#not-match? @_arity "^[0-9]$"))
(binary_operator operator: _ @_operator right: (identifier) @literal (#not-eq? @_operator "|>"))
; The key of a map, and a function of Erlang's.
(call target: (dot left: [(identifier) (call) (unary_operator) (access_call)] right: (identifier) @literal) .)
(dot left: (atom) right: (_) @literal)

; Macros that are the language's keywords, and the attributes that it reads.
(call
  target: (identifier) @literal
  (#any-of? @literal
    "def" "defp" "defmodule" "defprotocol" "defimpl" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate"
    "defstruct" "defexception" "defoverridable" "alias" "import" "use" "require" "if" "unless" "case" "cond"
    "with" "for" "try" "receive" "raise" "quote" "unquote" "unquote_splicing"))
(unary_operator "@" operand: (call target: (identifier) @literal))
; What is being declared: a module, a function's clause, a type or a specification.
(call
  target: (identifier) @_macro
  (arguments
    .
    [
      (alias) @literal
      (call target: (identifier) @literal)
      (binary_operator
        left: [(call target: (identifier) @literal) (binary_operator left: (call target: (identifier) @literal))])
    ])
  (#any-of? @_macro
    "defmodule" "defprotocol" "def" "defp" "defmacro" "defmacrop" "defguard" "defguardp" "defdelegate" "spec"
    "type" "typep" "opaque" "callback" "macrocallback"))

(call target: (identifier) @call)
(call target: (dot left: (alias) right: (identifier) @call))
(binary_operator "|>" right: (identifier) @call)

; A function's type is the result in the `@spec` directly above it.
(
  (unary_operator
    operand: (call
      target: (identifier) @_attribute
      (arguments
        [
          (binary_operator "::" right: (_) @binding.type)
          (binary_operator left: (binary_operator "::" right: (_) @binding.type) "when")
        ])))
  .
  (call
    (arguments
      .
      [
        (identifier) @binding
        (call target: (identifier) @binding)
        (binary_operator left: (call target: (identifier) @binding))
      ])) @scope
  (#eq? @_attribute "spec"))

(call
  target: (identifier) @_macro
  (arguments . (alias) @implements)
  (#any-of? @_macro "behaviour" "defimpl"))
