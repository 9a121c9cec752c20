; Tests stand in the file that they test, so no path shows them.
(attribute_item (attribute) @_attribute (#match? @_attribute "^(cfg\\(test\\)$|(\\w+::)?test\\b)")) @chunk.test
