#include <gmock/gmock.h>

#include "support/drivers.hpp"
#include "text/format.hpp"

namespace clvet::testing {
namespace {

using ::testing::HasSubstr;

struct ImageDefect {
  std::string name;
  std::string selector;  // of one case
  Variables planted;
  std::string basis = "spec";
  // Rusticl's compiler starts fastest, but it has no read_write images.
  std::string on = "rusticl";
};

// What a read returns goes through `change`, an expression of `c`.
Variables reads(const std::string& function, const std::string& type, const std::string& change) {
  return plant_preamble(
      fmt::format("{1} planted({1} c) {{ return {2}; }}\n#undef READ_IMAGE\n#define READ_IMAGE(...)"
                  " planted({0}(__VA_ARGS__))",
                  function, type, change));
}

// The same for what a write is given.
Variables writes(const std::string& function, const std::string& type, const std::string& change) {
  return plant_preamble(
      fmt::format("{1} planted({1} c) {{ return {2}; }}\n#undef WRITE_IMAGE\n#define "
                  "WRITE_IMAGE(i, p, c) {0}(i, p, planted(c))",
                  function, type, change));
}

Variables shifted(const std::string& shift) {
  return plant_edit("sampler, as_float4(at[i]).AXES",
                    "sampler, (as_float4(at[i]) + " + shift + ").AXES");
}

std::vector<ImageDefect> kernel_defects() {
  const std::string read = "image/read/dim=2d/order=rgba/type=float/sampler=argument/";
  const std::string plain = "image/samplerless/dim=2d/order=rgba/builtin=float,int,uint/";
  const std::string write = "image/write/dim=2d/order=rgba/builtin=float,int,uint/";
  return {
      {"one_ulp_on_a_float", plain + "type=float",
       reads("read_imagef", "float4",
             "select(c, as_float4(as_int4(c) + 1), c > 1.0f && c < 2.0f)")},
      {"one_ulp_too_many", plain + "type=unorm_int8",
       reads("read_imagef", "float4",
             "select(c, as_float4(as_int4(c) + 2), c > 0.0f && c < 1.0f)")},
      {"inexact_one", plain + "type=unorm_int16",
       reads("read_imagef", "float4", "min(c, 0.99999994f)")},
      {"zero_loses_its_sign", plain + "type=float",
       reads("read_imagef", "float4", "select(c, (float4)0.0f, c == 0.0f)")},
      {"one_bad_code", plain + "type=unsigned_int16",
       reads("read_imageui", "uint4", "select(c, c + 1, c == 40503)")},
      {"no_sign_extension", plain + "type=signed_int8", reads("read_imagei", "int4", "c & 255")},
      {"swapped_channels", plain + "type=unsigned_int32", reads("read_imageui", "uint4", "c.zyxw")},
      {"nearest_off_by_a_hair", read + "filter=nearest/address=clamp/coord=unnormalized",
       shifted("1e-6f")},
      {"normalized_fifth_of_a_texel", read + "filter=nearest/address=repeat",
       shifted("0.2f / get_image_width(image)"), "policy"},
      {"linear_half_texel", read + "filter=linear/address=clamp_to_edge/coord=unnormalized",
       shifted("0.5f"), "policy"},
      {"linear_64th_of_a_texel", read + "filter=linear/address=clamp/coord=unnormalized",
       shifted("0x1p-6f"), "policy"},
      {"layer_ties_go_up",
       "image/read/dim=1d_array/order=rgba/type=float/sampler=argument/layer=tie",
       shifted("(float4)(0, 0.01f, 0, 0)")},
      {"constant_sampler_misread",
       "image/read/dim=1d/order=rgba/type=unsigned_int8/sampler=constant/address=mirrored_repeat",
       plant_edit("CLK_ADDRESS_MIRRORED_REPEAT", "CLK_ADDRESS_REPEAT"), "policy"},
      {"write_truncates", write + "type=unorm_int8/values=ordinary",
       writes("write_imagef", "float4", "floor(c * 255.0f) / 255.0f")},
      {"write_rounds_late", write + "type=unorm_int16/values=ordinary",
       writes("write_imagef", "float4", "c - 0.15f / 65535.0f")},
      {"half_rounds_away", write + "type=half_float/values=ordinary",
       writes("write_imagef", "float4", "as_float4((as_int4(c) + 0x1FFF) & ~0x1FFF)")},
      {"write_wraps", write + "type=unsigned_int8/values=saturating",
       writes("write_imageui", "uint4", "c & 255")},
      {"infinity_is_clamped", write + "type=float/values=inf",
       writes("write_imagef", "float4", "clamp(c, -MAXFLOAT, MAXFLOAT)")},
      {"one_write_lost", write + "type=signed_int32",
       plant_edit("i < count", "i < count && i != 17")},
      {"stray_write", write + "type=signed_int32",
       plant_edit(
           "if (i < count) {",
           "if (i == count) write_imagei(image, get_image_dim(image) - 1, 7);\nif (i < count) {")},
      {"stale_after_fence", "image/read_write/dim=2d/order=rgba/type=unsigned_int8",
       plant_edit("seen[2 * i + 1] = ", "seen[2 * i + 1] = seen[2 * i]; (void)"), "spec", "pocl-3"},
      {"depth_is_height", "image/query/dim=3d/access=read/query=size",
       plant_edit("get_image_depth", "get_image_height")},
      {"one_channel_order", "image/query/dim=2d/access=write/query=channel_order",
       plant_edit("get_image_channel_order(image)", "CLK_RGBA")},
      {"coordinate_cut_short", "image/limits/dim=2d/axis=height/access=read",
       plant_edit("image, at[i].AXES", "image, (at[i] & 4095).AXES")},
      {"helper_drops_sampler", "image/usage/pattern=helper_functions",
       plant_edit("read_imageui(image, sampler, at", "read_imageui(image, to_edge, at"), "spec",
       "pocl-3"},
      {"helper_reads_elsewhere", "image/usage/pattern=helper_read",
       plant_edit("return read_imageui(image, own_pixel())",
                  "return read_imageui(image, (int2)0)")},
      {"helper_write_lost", "image/usage/pattern=helper_write",
       plant_edit("write_imageui(image, own_pixel(), color);", "")},
      {"helper_asks_one_image", "image/usage/pattern=helper_query",
       plant_edit("size_of(b)", "size_of(a)")},
      {"helper_gets_no_sampler", "image/usage/pattern=helper_sampler_argument",
       plant_edit("read_imagef(image, sampler, at)",
                  "read_imagef(image, min(convert_int2(at), 7))"),
       "spec", "pocl-3"},
      {"helper_gets_another_constant", "image/usage/pattern=helper_constant_sampler",
       plant_edit("CLK_ADDRESS_CLAMP |", "CLK_ADDRESS_CLAMP_TO_EDGE |"), "spec", "pocl-3"},
      {"second_order_is_the_first", "image/query/dim=2d/access=read_then_read/query=channel_order",
       plant_edit("ASK(second)", "ASK(first)")},
      {"first_type_is_the_second",
       "image/query/dim=2d/access=write_then_write/query=channel_data_type",
       plant_edit("ASK(first)", "ASK(second)")},
      {"layers_of_the_first", "image/query/dim=2d_array/access=read_then_write/query=size",
       plant_edit("get_image_array_size(image)", "get_image_array_size(first)")},
      {"images_mixed_up", "image/usage/pattern=several_images",
       plant_edit("write_imageui(difference", "write_imageui(sum")},
  };
}

std::vector<ImageDefect> host_defects() {
  const std::string read = "image/read/dim=2d/order=rgba/type=float/sampler=argument/";
  const std::string format = "/order=rgba/type=unsigned_int8/";
  std::vector<ImageDefect> defects = {
      {"clamp_to_edge_for_clamp", read + "address=clamp/coord=int"},
      {"repeat_for_mirrored", read + "filter=nearest/address=mirrored_repeat", {}, "policy"},
      {"nearest_for_linear", read + "filter=linear/address=repeat", {}, "policy"},
      {"wrong_height", "image/info/dim=1d/query=height"},
      {"wrong_context", "image/info/dim=3d/query=mem_context"},
      {"wrong_filter", "image/info/query=sampler_filter_mode"},
      {"row_pitch_ignored", "image/create/dim=2d" + format + "memory=copy_host_ptr/pitch=padded"},
      {"host_pointer_kept", "image/create/dim=3d" + format + "memory=copy_host_ptr/pitch=tight"},
      {"one_byte_of_padding", "image/transfer/dim=2d" + format + "direction=read/pitch=padded"},
      {"write_ignores_row", "image/transfer/dim=3d" + format + "direction=write/pitch=tight"},
      {"map_ignores_column", "image/map/dim=2d" + format + "access=write"},
      {"copy_loses_last_slice", "image/copy/dim=3d/to=2d_array" + format},
      {"copy_ignores_buffer_offset", "image/copy/dim=2d/to=buffer" + format},
      {"fill_starts_early", "image/fill/dim=1d" + format},
      {"fill_swaps_channels", "image/fill/dim=3d" + format},
      {"list_without_bgra", "image/formats/dim=2d/access=read/list=required"},
      {"bgra_refused", "image/formats/dim=2d/access=read/list=usable"},
      {"last_layer_refused", "image/limits/dim=1d_array/axis=array_size/access=read"},
      {"rare_lost_launch", "image/usage/pattern=repeated_launch"},
      {"wrong_error_code", "image/errors/call=create/broken=read_only_and_write_only"},
      {"copy_accepts_anything", "image/errors/call=copy_from/broken=other_format"},
  };
  for (ImageDefect& defect : defects) {
    defect.planted = plant(defect.name);
    defect.on = "pocl-3";
  }
  return defects;
}

// PoCL frees samplers too early by itself.
std::vector<ImageDefect> lifetime_defects() {
  const std::string usage = "image/usage/pattern=";
  return {{"source_freed", usage + "source_released", plant("image_freed_early")},
          {"target_freed", usage + "target_released", plant("image_freed_early")},
          {"sampler_freed", usage + "sampler_released", plant("sampler_freed_early")},
          {"kernel_freed", usage + "kernel_released", plant("kernel_freed_early")},
          {"one_of_all_freed", usage + "released_while_queued", plant("sampler_freed_early")},
          {"arguments_taken_late", usage + "kernel_reused", plant("arguments_taken_late")}};
}

class ImageDefects : public ::testing::TestWithParam<ImageDefect> {};

TEST_P(ImageDefects, FailACaseThatPassesWithout) {
  const ImageDefect& defect = GetParam();
  const Variables& sound = driver(defect.on).variables;
  const Outcome control = clvet("check " + defect.selector, sound);
  ASSERT_EQ(control.record("image/")["status"], "pass") << control.text();
  const Outcome run = clvet("check " + defect.selector, sound + defect.planted);
  EXPECT_EQ(run.status, 1);
  const Line record = run.record("image/");
  EXPECT_EQ(record["status"], "fail") << run.text();
  EXPECT_EQ(record["basis"], defect.basis);
  // A planted edit that does not compile would fail too, and prove nothing.
  EXPECT_THAT(record["reason"], ::testing::Not(HasSubstr("clBuildProgram"))) << run.text();
}

std::string name_of_defect(const ::testing::TestParamInfo<ImageDefect>& named) {
  return named.param.name;
}

INSTANTIATE_TEST_SUITE_P(InKernels, ImageDefects, ::testing::ValuesIn(kernel_defects()),
                         name_of_defect);
INSTANTIATE_TEST_SUITE_P(OnTheHost, ImageDefects, ::testing::ValuesIn(host_defects()),
                         name_of_defect);

INSTANTIATE_TEST_SUITE_P(InLifetimes, ImageDefects, ::testing::ValuesIn(lifetime_defects()),
                         name_of_defect);

TEST(Image, AnObjectThatIsFreedEarlyFailsNoOtherObjectsCase) {
  const Outcome run = clvet(
      "check "
      "image/usage/"
      "pattern=source_released,target_released,sampler_released,kernel_released,kernel_reused",
      driver("rusticl").variables + plant("sampler_freed_early"));
  EXPECT_EQ(run.ids("fail"), Strings{"image/usage/pattern=sampler_released"});
  EXPECT_EQ(run.ids("pass").size(), 4);
}

TEST(Image, ACallThatFailsWhileLaunchesWaitIsARefusalAndNoHang) {
  const Line record =
      clvet("check image/usage/pattern=kernel_reused", plant("second_sampler_refused"))
          .record("usage");
  EXPECT_EQ(record["status"], "fail");
  EXPECT_THAT(record["reason"], HasSubstr("clCreateSampler"));
}

TEST(Image, HostMemoryUnderAnImageIsAlignedAsTheDeviceAsks) {
  const std::string check =
      "check image/create/dim=1d_buffer/order=r,rgba/type=float/memory=use_host_ptr";
  EXPECT_EQ(clvet(check, plant("base_alignment")).ids("pass").size(), 2);
  EXPECT_EQ(clvet(check, plant("base_alignment_unstated")).ids("fail").size(), 2);
}

TEST(Image, ADeviceWithoutTheWorkItemScopeIsCheckedWithABarrier) {
  const auto status = [](const Variables& more) {
    return clvet("check image/read_write/dim=2d/order=rgba/type=unsigned_int8",
                 plant_preamble("#define memory_scope_work_item undeclared") + more)
        .record("read_write")["status"];
  };
  EXPECT_EQ(status({}), "fail");
  EXPECT_EQ(status(plant("no_work_item_scope")), "pass");
  EXPECT_EQ(status(plant("no_work_item_scope") +
                   plant_edit("seen[2 * i + 1] = ", "seen[2 * i + 1] = seen[2 * i]; (void)")),
            "fail");
}

TEST(Image, AKernelWithMoreImagesThanTheDeviceAllowsIsSkipped) {
  const Outcome run = clvet(
      "check image/usage/pattern=several_images "
      "image/query/dim=2d/access=write_then_write/query=size",
      plant("one_written_image"));
  EXPECT_EQ(run.ids("skip").size(), 2);
  EXPECT_THAT(run.out, HasSubstr("fewer than 2 images for writing"));
}

TEST(Image, AWrongPitchSaysSinceWhenItIsWrong) {
  const auto rule = [](const std::string& dim) {
    return clvet("check image/info/query=slice_pitch/pitch=tight/dim=" + dim,
                 plant("wrong_slice_pitch"))
        .record("info")["rule"];
  };
  EXPECT_THAT(rule("3d"), HasSubstr("only since the editions of 2022"));
  EXPECT_EQ(rule("2d"), "OpenCL API, \"Image Object Queries\"");
}

TEST(Image, AFailureCitesTheRuleThatItBreaks) {
  const std::string linear =
      "image/read/dim=1d_array/order=rgba/type=float/sampler=argument/filter=linear/"
      "address=clamp_to_edge/coord=unnormalized";
  for (const auto& [selector, planted, basis, rule] :
       std::vector<std::tuple<std::string, Variables, std::string, std::string>>{
           {linear, shifted("(float4)(0, 1, 0, 0)"), "spec",
            "Selecting an Image From an Image Array"},
           {linear, reads("read_imagef", "float4", "c.zyxw"), "spec", "Mapping Image Channels"},
           {linear, shifted("(float4)(0.25f, 0, 0, 0)"), "policy", "Linear filtering"},
           {"image/read/dim=1d/order=r/type=float/sampler=argument/filter=linear/address=clamp/"
            "coord=unnormalized",
            reads("read_imagef", "float4", "(float4)(c.xyz, 0.5f)"), "policy",
            "Determining the Border Color"},
           {"image/fill/dim=1d/order=rgba/type=float", plant("fill_starts_early"), "spec",
            "only the pixels that it names"}}) {
    const Line record =
        clvet("check " + selector, driver("rusticl").variables + planted).record("image/");
    EXPECT_EQ(record["basis"], basis) << rule;
    EXPECT_THAT(record["rule"], HasSubstr(rule));
  }
}

TEST(Image, AFormatThatCannotBeJudgedIsSkippedByName) {
  const Outcome run =
      clvet("check image/formats/dim=2d/access=read/list=judged", plant("list_without_bgra"));
  EXPECT_EQ(run.record("judged")["status"], "skip");
  EXPECT_THAT(run.record("judged")["reason"], HasSubstr("order=0x4076/type=unorm_int8"));
}

TEST(Image, ALackingFormatSkipsItsOwnCasesAndNoOthers) {
  require_known_version("pocl-3");
  const Outcome run = clvet("check image/transfer/dim=1d,2d/order=rg,r,ra/type=float");
  EXPECT_THAT(run.ids("pass"),
              ::testing::AllOf(::testing::SizeIs(8), ::testing::Each(HasSubstr("order=r/"))));
  EXPECT_EQ(run.ids("skip").size(), 16);
  EXPECT_THAT(run.out, HasSubstr("16  the device does not list the format"));
}

}  // namespace
}  // namespace clvet::testing
