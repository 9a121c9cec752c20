; Routes. A client's call looks much the same, so the receiver must be named like a server, or the last
; argument must be a function. Predicates read only names: the text of each link of a chain would be quadratic.

(call_expression
  function: (member_expression
    object: [(identifier) @_server (member_expression property: (_) @_server) (new_expression constructor: (identifier) @_server)]
    property: (_) @_verb)
  arguments: (arguments . [(string) (template_string) (regex) (array)] @_path (_) .)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "head" "all")
  (#match? @_server "^(app|server|router|routes?|fastify|hono)$|(App|Server|Router|Routes?|Hono)$")
  (#match? @_path "^([/[]|.[/*:$]|..$)")) @chunk.route
(call_expression
  function: (member_expression object: (identifier) @_receiver property: (_) @_verb)
  arguments: (arguments . (string) @_path [(arrow_function) (function_expression)] .)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "head" "all")
  (#match? @_path "^.[/*]")
  (#not-match? @_receiver "^(axios|https?|request|(super)?agent|got|ky|needle|[$]|jQuery)$|([cC]lient|[cC]ache|[mM]ap)$")
) @chunk.route
(call_expression
  function: (member_expression object: [(call_expression) (new_expression)] property: (_) @_verb)
  arguments: (arguments . (string) @_path (arrow_function) .)
  (#any-of? @_verb "get" "post" "put" "patch" "delete" "options" "head" "all")
  (#match? @_path "^.[/*]")) @chunk.route
(call_expression
  function: (member_expression object: (identifier) @_server property: (_) @_method)
  arguments: (arguments . [(string) (object)])
  (#eq? @_method "route")
  (#match? @_server "^(app|api|server|router|routes?|fastify|hono)$|(App|Server|Router|Routes?)$")) @chunk.route

; tRPC's routers and procedures.

(call_expression
  function: [(identifier) @_router (member_expression property: (_) @_router)]
  arguments: (arguments . (object) .)
  (#any-of? @_router "router" "createRouter" "createTRPCRouter")) @chunk.route
(call_expression
  function: (member_expression
    object: [
      (identifier) @_procedure
      (member_expression property: (_) @_procedure)
      (call_expression function: (member_expression property: (_) @_procedure))
    ]
    property: (_) @_method)
  arguments: (arguments . [(arrow_function) (function_expression) (generator_function) (identifier)] .)
  (#any-of? @_method "query" "mutation" "subscription")
  (#match? @_procedure "[pP]rocedure$|^(input|output|use|meta)$")) @chunk.route

; Middleware and a server's settings.

(expression_statement
  (call_expression
    function: (member_expression object: [(identifier) (member_expression object: (this))]) @_callee)
  (#match? @_callee "[.]use$|(^|[.])(app|server|fastify)[.](register|addHook|onError|engine|set|enable|disable)$")
) @chunk.config
(variable_declarator
  value: (call_expression
    function: [(identifier) (member_expression object: [(identifier) (member_expression object: (identifier))])] @_factory)
  (#match? @_factory "^createMiddleware$|[.]middleware$|^middleware$|[pP]rocedure[.]use$")) @chunk.config

; Tables of Drizzle, and the models of Mongoose and TypeORM.

(variable_declarator
  value: (call_expression
    function: [(identifier) @_table (member_expression property: (_) @_table)]
    arguments: (arguments . (string) . [(object) (array) (arrow_function)]))
  (#match? @_table "^(table|(pg|mysql|sqlite|singlestore|create)Table|pgEnum)$")) @chunk.schema
(variable_declarator
  value: (call_expression function: (identifier) @_relations arguments: (arguments . (identifier) . (arrow_function)))
  (#eq? @_relations "relations")) @chunk.schema
(new_expression
  constructor: (member_expression object: (identifier) @_library property: (_) @_class)
  (#eq? @_library "mongoose")
  (#eq? @_class "Schema")) @chunk.schema
(decorator (call_expression function: (identifier) @_decorator) (#eq? @_decorator "Entity")) @chunk.schema

(call_expression
  function: [
    (identifier) @_test
    (member_expression object: (identifier) @_test)
    (call_expression function: (member_expression object: (identifier) @_test))
  ]
  arguments: (arguments . [(string) (template_string)] [(arrow_function) (function_expression)])
  (#any-of? @_test "describe" "suite" "it" "test")) @chunk.test
