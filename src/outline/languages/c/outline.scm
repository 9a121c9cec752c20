; Names lie at any depth of a declarator, so `refine.ts` reads these nodes and adds the usual captures.
[(function_definition) (declaration) (field_declaration) (type_definition) (parameter_declaration)] @declaration
[(field_declaration_list) (enumerator_list)] @members
(enumerator) @enumerator
[(preproc_def) (preproc_function_def)] @macro
; The mask also turns includes, some macros and hidden literals into comments.
(comment) @remark

"static" @visibility

; The mask leaves one `|` for each `&&`, `||` and `?`.
["if" "for" "while" "case" "|"] @branch
