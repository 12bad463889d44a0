// image/formats: the lists that clGetSupportedImageFormats gives.

#include "suites/image/compare.hpp"
#include "suites/image/suite.hpp"
#include "text/format.hpp"

namespace clvet::image_suite {
namespace {

constexpr Bound list_bound = {Basis::spec,
                              "OpenCL API, \"Minimum List of Supported Image Formats\""};
constexpr Bound format_query_bound = {Basis::spec,
                                      "OpenCL API, \"Querying List of Supported Image Formats\""};

bool is_required(const Device& device, const Dim& dim, Access access, const Format& format) {
  const std::string& order = format.order->name;
  const oracle::ChannelType& type = *format.type;
  const bool is_core = type.fills_its_word() && type.encoding != oracle::Encoding::snorm;
  if (access == Access::read_write) {
    return !device.is_embedded() && (order == "r" || order == "rgba") && is_core &&
           type.name != "unorm_int16";
  }
  if (order == "rgba" && is_core) {
    return true;
  }
  if (device.is_embedded()) {
    return false;
  }
  if (order == "bgra") {
    return type.name == "unorm_int8";
  }
  // Only OpenCL 2.x asks for more.
  return device.version() / 100 == 2 &&
         (((order == "r" || order == "rg" || order == "rgba") && type.fills_its_word()) ||
          order == "depth" || (order == "srgba" && access == Access::read && !dim.is_buffer));
}

void ask_for_list(ScriptTrial& trial, const Dim& dim, const AccessInfo& list, cl_uint room,
                  const Term& formats, const Term& count) {
  trial.description = fmt::format("the formats for {}", list.symbol);
  const Term flags(std::string(list.symbol), list.flags);
  const Term type(std::string(dim.symbol), dim.code);
  trial.script.call(API(clGetSupportedImageFormats),
                    {trial.script.context(), flags, type, room, formats, count});
}

void build_required(ScriptTrial& trial, const Dim& dim, const AccessInfo& list,
                    const Format& format) {
  constexpr cl_uint room = 2048;
  Script& script = trial.script;
  const Block& formats =
      script.block("formats", scalar::u32, Bytes(room * sizeof(cl_image_format)));
  ask_for_list(trial, dim, list, room, {"(cl_image_format*)" + formats.name, formats.bytes.data()},
               nullptr);
  Block& found = uint_value(script, "found", 0);
  script.step(
      fmt::format("for (int i = 0; i < {0}; ++i) {{\n  {1} |= {2}[2 * i] == {3} && {2}[2 * i + 1] "
                  "== {4};\n}}",
                  room, found.element(0), formats.name, format.order->symbol, format.type->symbol),
      [&] {
        std::vector<cl_image_format> listed(room);
        std::memcpy(listed.data(), formats.bytes.data(), formats.bytes.size());
        store(found.bytes.data(), cl_uint{is_listed(listed, format)});
      });
  expect_equal(trial, list_bound, "whether " + describe_format(format) + " is listed", found, 1);
}

template <class Table>
std::string name_for(const Table& table, cl_uint code) {
  const auto row = std::ranges::find(table, code, &Table::value_type::code);
  return row != table.end() ? row->name : fmt::format("{:#x}", code);
}

// A listed format that has no cases must not vanish from the results.
void skip_if_any_unknown(const Dim& dim, const std::vector<cl_image_format>& formats) {
  Strings unknown;
  for (const cl_image_format& listed : formats) {
    if (std::ranges::none_of(oracle::known_formats(), [&](const Format& format) {
          return go_together(dim, format) && is_listed({listed}, format);
        })) {
      add_unique(unknown,
                 fmt::format("order={}/type={}",
                             name_for(oracle::channel_orders(), listed.image_channel_order),
                             name_for(oracle::channel_types(), listed.image_channel_data_type)));
    }
  }
  if (!unknown.empty()) {
    throw Skip("the device lists formats that clvet cannot judge: " + join(unknown, ", "));
  }
}

// A second query must count as many formats as the first one listed.
void build_count(ScriptTrial& trial, const Dim& dim, const AccessInfo& list, std::size_t known) {
  const Block& count = uint_value(trial.script, "count", 0);
  ask_for_list(trial, dim, list, 0, nullptr, count.pointer());
  expect_equal(trial, format_query_bound, "num_image_formats, when asked again", count, known);
}

// It must be possible to create an image of each format that is listed.
void build_listed(ScriptTrial& trial, const Kind& kind, Access access) {
  const Image image(*kind.dim, kind.format, {2, 2, 2});
  trial.description = "an image of " + describe_format(kind.format);
  ImageDescription description = description_of(image, access_flags(access));
  if (kind.dim->is_buffer) {
    description.buffer = upload_buffer(trial.script, "buffer",
                                       trial.script.block("pixels", scalar::u8, image.bytes));
  }
  const Block& status = trial.script.tolerate_next();
  create_image(trial.script, "image", description);
  expect_equal(trial, format_query_bound, "the status of clCreateImage", status, CL_SUCCESS);
}

Trials prepare_formats(Case& context) {
  const Dim& dim = dim_named(context.id.at("dim"));
  const AccessInfo& list = row_named(accesses, context.id.at("access"));
  const std::string_view promise = context.id.at("list");
  require_access(context.device, dim, list.access);
  Trials trials;
  if (promise == "required") {
    for (const Format& format : oracle::known_formats()) {
      if (go_together(dim, format) && is_required(context.device, dim, list.access, format)) {
        add_script_trial(trials, context,
                         [&](ScriptTrial& trial) { build_required(trial, dim, list, format); });
      }
    }
  } else if (promise == "judged") {
    const std::vector<cl_image_format> listed = listed_formats(context.device, dim, list.access);
    skip_if_any_unknown(dim, listed);
    if (!listed.empty()) {
      add_script_trial(trials, context, [&, count = listed.size()](ScriptTrial& trial) {
        build_count(trial, dim, list, count);
      });
    }
  } else {
    for (const Kind& kind : offered_kinds(context.device, dim, list.access)) {
      add_script_trial(trials, context,
                       [=, &list](ScriptTrial& trial) { build_listed(trial, kind, list.access); });
    }
  }
  if (trials.empty()) {
    throw Skip("the list need not hold any format");
  }
  return trials;
}

std::vector<CaseId> list_formats_cases() {
  return combinations({"image", "formats"}, {{"dim", names_of(oracle::dims)},
                                             {"access", names_of(accesses)},
                                             {"list", {"required", "usable", "judged"}}});
}

}  // namespace

Test formats_test() {
  return {"formats", list_formats_cases, GroupBy{}, prepare_formats};
}

}  // namespace clvet::image_suite
