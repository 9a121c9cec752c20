(namespace_definition) @space
[(alias_declaration) (concept_definition) (namespace_alias_definition)] @alias
[(template_declaration) (friend_declaration) (linkage_specification)] @wrapper

(lambda_expression body: (_) @local)

"catch" @branch
