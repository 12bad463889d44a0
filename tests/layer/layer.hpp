// A test-only OpenCL layer that plants one defect in a real driver. The environment says which:
//
//   CLVET_PLANT=NAME                     a defect from the tables below
//   CLVET_PLANT_PREAMBLE=TEXT            TEXT goes before every program's source
//   CLVET_PLANT_FIND, CLVET_PLANT_PUT    one text replaces another in every program's source
//   CLVET_PLANT_FOUND=FILE               is created if a program has that text
//   CLVET_PLANT_GPU=1                    the device claims to be a GPU
#pragma once

#include <CL/cl_layer.h>

#include <string_view>
#include <vector>

namespace planted {

// The calls of the driver beneath the layer.
const cl_icd_dispatch& driver();

struct Defect {
  std::string_view name;
  // Replaces some of the calls that the program will make.
  void (*plant)(cl_icd_dispatch& calls);
};

using Defects = std::vector<Defect>;

Defects process_defects();
Defects image_defects();
Defects lifetime_defects();

}  // namespace planted
