zaudit_library(db model)
zaudit_link(zaudit_db sqlite3)
