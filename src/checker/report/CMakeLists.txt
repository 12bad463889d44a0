pkg_check_modules(png REQUIRED IMPORTED_TARGET libpng)
clvet_library(report
  SOURCES case_table.cpp clusters.cpp compare.cpp findings.cpp junit.cpp result_store.cpp
          lost_coverage.cpp markup.cpp
          merge.cpp page.cpp page_findings.cpp page_matrix.cpp page_pictures.cpp page_plots.cpp
          progress.cpp report.cpp sentence.cpp summary.cpp symptom.cpp terminal.cpp timing_table.cpp
  USES clvet_record Threads::Threads
  PRIVATE PkgConfig::png)
clvet_embed(clvet_report page.css page.js)
