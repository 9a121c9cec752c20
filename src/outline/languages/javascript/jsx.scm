(jsx_text) @literal
(jsx_closing_element) @literal
(jsx_attribute . (_) @literal)
; A tag in lower case is an element of the page.
(jsx_opening_element name: (identifier) @literal (#match? @literal "^[a-z]"))
(jsx_self_closing_element name: (identifier) @literal (#match? @literal "^[a-z]"))
(jsx_opening_element name: [(identifier) @call (member_expression property: (_) @call)])
(jsx_self_closing_element name: [(identifier) @call (member_expression property: (_) @call)])
