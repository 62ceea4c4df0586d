zaudit_library(rules model)
zaudit_link(zaudit_rules re2)
