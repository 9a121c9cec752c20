; Spring and Jakarta. A mapped method without a body belongs to a client.

(method_declaration
  (modifiers [(annotation name: (_) @_mapping) (marker_annotation name: (_) @_mapping)])
  body: (_)
  (#match? @_mapping "^((Get|Post|Put|Patch|Delete|Request)Mapping|GET|POST|PUT|PATCH|DELETE)$")) @chunk.route

(class_declaration
  (modifiers [(annotation name: (_) @_entity) (marker_annotation name: (_) @_entity)])
  (#any-of? @_entity "Entity" "Table" "MappedSuperclass" "Embeddable")) @chunk.schema

(class_declaration
  (modifiers [(annotation name: (_) @_setup) (marker_annotation name: (_) @_setup)])
  (#any-of? @_setup "Configuration" "ConfigurationProperties")) @chunk.config
