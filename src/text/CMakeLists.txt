clvet_library(text SOURCES fmt_runtime.cpp words.cpp)
get_target_property(fmt_headers fmt::fmt-header-only INTERFACE_INCLUDE_DIRECTORIES)
target_include_directories(clvet_text SYSTEM PUBLIC ${fmt_headers})
