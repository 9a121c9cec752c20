[(function_item) (function_signature_item)] @definition.function
(struct_item body: (ordered_field_declaration_list) @whole) @definition.class
[(struct_item) (union_item)] @definition.class
(enum_item) @definition.enum
(trait_item) @definition.interface
(type_item type: (_) @value) @definition.type
(associated_type) @definition.type
[(const_item) (static_item)] @definition.variable
(mod_item) @definition.module
(macro_definition name: (_) . ["{" "(" "["] @body) @definition.macro

(field_declaration) @definition.property
(enum_variant) @whole @definition.property

(impl_item type: (_) @name @owner) @definition.block
(foreign_mod_item (extern_modifier) @name) @definition.block

; A macro call among items may declare some. Its braces are parsed again, as a file.
(source_file (macro_invocation (token_tree . "{") @embedded @local @transparent))
(declaration_list (macro_invocation (token_tree . "{") @embedded @local @transparent))
(source_file (macro_invocation macro: (_) @name (token_tree) @value) @definition.block)
(source_file (expression_statement (macro_invocation macro: (_) @name (token_tree) @value) @definition.block))
(declaration_list (macro_invocation macro: (_) @name (token_tree) @value) @definition.block)

(closure_expression body: (_) @local)
(const_item value: (block) @local)
(static_item value: (block) @local)
; `const _` declares nothing.
(const_item name: (_) @_name (#eq? @_name "_")) @hidden

[(use_declaration) (extern_crate_declaration) (mod_item !body)] @import
(source_file (use_declaration (visibility_modifier)) @export)

(visibility_modifier) @visibility
(attribute_item (attribute (identifier) @visibility) (#eq? @visibility "macro_export"))
(attribute_item) @prefix
[(line_comment !inner) (block_comment !inner)] @comment

[(if_expression) (while_expression) (for_expression) (match_arm) (try_expression)] @branch
(binary_expression operator: ["&&" "||"] @branch)
