zaudit_library(model)
zaudit_link(zaudit_model fmt libcrypto)
