find_path(MUSTACHE_INCLUDE_DIR kainjow/mustache.hpp REQUIRED)
# It is linked statically, because a shared C++ library would load libstdc++ before the driver.
find_library(PUGIXML_LIBRARY libpugixml.a REQUIRED)
clvet_library(report
  SOURCES case_table.cpp clusters.cpp compare.cpp findings.cpp junit.cpp lost_coverage.cpp merge.cpp
          page.cpp page_findings.cpp page_matrix.cpp page_pictures.cpp page_plots.cpp
          page_template.cpp progress.cpp report.cpp result_store.cpp sentence.cpp summary.cpp
          symptom.cpp terminal.cpp timing_table.cpp
  USES clvet_record Threads::Threads
  PRIVATE PkgConfig::png ${PUGIXML_LIBRARY})
target_include_directories(clvet_report SYSTEM PRIVATE ${MUSTACHE_INCLUDE_DIR})
clvet_embed(clvet_report page.css page.js templates/benchmark.mustache templates/code.mustache
  templates/finding.mustache templates/matrix_row.mustache templates/page.mustache)
