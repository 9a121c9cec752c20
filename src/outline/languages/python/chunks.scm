; Flask and FastAPI. The path tells a route from `@mock.patch("shop.tax")`.

(decorator
  (call
    function: (attribute attribute: (_) @_verb)
    arguments: (argument_list . [(string) @_path (keyword_argument value: (string) @_path)]))
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "head" "websocket")
  (#match? @_path "^[fr]?.(/|.$)")) @chunk.route
(decorator
  (call function: (attribute attribute: (_) @_method))
  (#any-of? @_method "route" "api_route")) @chunk.route
(expression_statement
  (call function: (attribute attribute: (_) @_method) arguments: (argument_list . (string)))
  (#any-of? @_method "add_url_rule" "add_api_route")) @chunk.route

(decorator
  [(attribute attribute: (_) @_hook) (call function: (attribute attribute: (_) @_hook))]
  (#match? @_hook "^(middleware|(before|after|teardown)_(app_)?request|errorhandler|exception_handler)$")) @chunk.config
(expression_statement
  (call function: (attribute attribute: (_) @_method))
  (#any-of? @_method "add_middleware" "include_router" "register_blueprint")) @chunk.config

; Django, SQLAlchemy and SQLModel. A model's base can have any name, so its fields count too.

(class_definition
  superclasses: (argument_list [(attribute) (keyword_argument)] @_base)
  (#any-of? @_base "models.Model" "db.Model" "table=True")) @chunk.schema
(class_definition
  body: (block (expression_statement (assignment left: (identifier) @_field)))
  (#any-of? @_field "__tablename__" "__table__")) @chunk.schema
(class_definition
  body: (block (expression_statement (assignment
    right: (call function: [(identifier) (attribute object: (identifier))] @_column))))
  (#match? @_column "^(((sa|db|orm|sqlalchemy)[.])?(Column|mapped_column)|models[.](\\w+Field|ForeignKey))$")
) @chunk.schema
(assignment
  right: (call
    function: [(identifier) @_table (attribute attribute: (_) @_table)]
    arguments: (argument_list . (string) . [(identifier) (attribute) (call)]))
  (#eq? @_table "Table")) @chunk.schema
