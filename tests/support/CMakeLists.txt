zaudit_library(test_support model io)
add_library(zaudit_test_main OBJECT main.cpp)
