zaudit_library(base)
zaudit_link(zaudit_base fmt libcrypto absl_flat_hash_map absl_hash absl_strings absl_time)
