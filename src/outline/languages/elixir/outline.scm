; Every definition is a call to a macro, so they are told apart by its name.
(call
  target: (identifier) @_macro
  (arguments . [(alias) @name (atom) @name (dot right: (alias) @name)] @name.path (keywords)? @body)
  (do_block)? @body
  (#eq? @_macro "defmodule")) @definition.module
(call
  target: (identifier) @_macro
  (arguments . (alias) @name @name.path)
  (do_block) @body
  (#eq? @_macro "defprotocol")) @definition.interface
(call
  target: (identifier) @_macro
  (arguments . (alias) @name . (keywords . (pair value: (alias) @owner)))
  (do_block) @body
  (#eq? @_macro "defimpl")) @definition.block
(call
  target: (identifier) @_macro
  (arguments . (alias) @name)
  (do_block) @body
  (#eq? @_macro "defimpl")) @definition.block

(call
  target: (identifier) @_macro
  (arguments
    .
    [
      (identifier) @name
      (call target: (identifier) @name (arguments) @clause)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @clause)] "when")
    ]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_macro "def" "defp")
  (#not-eq? @name "unquote")) @definition.function
(call
  target: (identifier) @_macro
  (arguments
    .
    [
      (identifier) @name
      (call target: (identifier) @name (arguments) @clause)
      (binary_operator left: [(identifier) @name (call target: (identifier) @name (arguments) @clause)] "when")
    ]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_macro "defmacro" "defmacrop" "defguard" "defguardp")
  (#not-eq? @name "unquote")) @definition.macro
(call
  target: (identifier) @_macro
  (arguments
    .
    [
      (unary_operator operator: _ @name)
      (binary_operator operator: _ @name)
      (binary_operator left: (binary_operator operator: _ @name) "when")
    ]
    (keywords)? @body)
  (do_block)? @body
  (#any-of? @_macro "def" "defp" "defmacro" "defmacrop")
  (#not-eq? @name "when")) @definition.function
(call
  target: (identifier) @_macro
  (arguments . [(identifier) @name (call target: (identifier) @name)])
  (#eq? @_macro "defdelegate")) @definition.function

(call
  target: (identifier) @_macro
  (arguments
    [
      (keywords (pair key: (keyword) @name @name.path))
      (list [(atom) @name @name.path (keywords (pair key: (keyword) @name @name.path))])
    ])
  (#any-of? @_macro "defstruct" "defexception")) @definition.property
; The fields are computed.
(call
  target: (identifier) @_macro
  (#any-of? @_macro "defstruct" "defexception")
  (#set! name "__struct__")) @definition.property

(unary_operator
  "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments
      (binary_operator left: [(identifier) @name (call target: (identifier) @name)] "::" right: (_) @value)))
  (#any-of? @_attribute "type" "typep" "opaque")) @definition.type
(unary_operator
  "@"
  operand: (call
    target: (identifier) @_attribute
    (arguments
      (binary_operator
        left: [
          (identifier) @name
          (call target: (identifier) @name)
          (binary_operator left: (call target: (identifier) @name))
        ])))
  (#any-of? @_attribute "callback" "macrocallback")) @definition.function
; An attribute is a constant, unless the compiler or the test framework reads it.
(unary_operator
  "@"
  operand: (call target: (identifier) @name (arguments . (_) @value))
  (#not-any-of? @name
    "moduledoc" "doc" "typedoc" "shortdoc" "spec" "type" "typep" "opaque" "callback" "macrocallback" "impl"
    "behaviour" "optional_callbacks" "derive" "enforce_keys" "deprecated" "compile" "dialyzer" "file" "vsn"
    "before_compile" "after_compile" "after_verify" "on_definition" "on_load" "external_resource"
    "fallback_to_any" "tag" "moduletag" "describetag")) @definition.variable @visibility

(call
  target: (_) @_macro
  (do_block) @hidden
  (#not-any-of? @_macro "defmodule" "defprotocol" "defimpl" "if" "unless" "case" "cond" "for"))
(anonymous_function) @local

(call
  target: (identifier) @_directive
  (arguments . [(alias) (atom) (dot)] @import)
  (#any-of? @_directive "alias" "import" "use" "require"))
(source
  (call target: (identifier) @_macro (arguments . (alias) @export) (#any-of? @_macro "defmodule" "defprotocol")))

; Only what is private has a visibility.
(call target: (identifier) @visibility (#any-of? @visibility "defp" "defmacrop" "defguardp" "typep"))
(unary_operator
  "@"
  operand: (call target: (identifier) @_attribute)
  (#any-of? @_attribute "spec" "impl" "deprecated")) @prefix
(unary_operator "@" operand: (call target: (identifier) @_attribute) (#any-of? @_attribute "doc" "typedoc")) @comment
(unary_operator
  "@"
  operand: (call target: (identifier) @_attribute)
  (#eq? @_attribute "moduledoc")) @comment.inner @literal
(comment) @comment

(call target: (identifier) @branch (#any-of? @branch "if" "unless" "for"))
(do_block (stab_clause) @branch)
(else_block (stab_clause) @branch)
(rescue_block (stab_clause) @branch)
(catch_block (stab_clause) @branch)
(anonymous_function (stab_clause) . (stab_clause) @branch)
["&&" "||" "and" "or"] @branch
