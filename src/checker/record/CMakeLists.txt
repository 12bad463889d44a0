clvet_library(record
  SOURCES case_id.cpp evidence.cpp json.cpp record.cpp results_file.cpp run.cpp
          selector.cpp selector_index.cpp
  USES clvet_platform
  PRIVATE nlohmann_json::nlohmann_json)
