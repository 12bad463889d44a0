// clvet/color_opencv.hpp beside cv::cvtColor. It is a program of its own, since it links OpenCV.
#include <gtest/gtest.h>
#include <opencv2/imgproc.hpp>

#include "clvet/color_opencv.hpp"

namespace clvet::color {
namespace {

// A region of a larger picture, so with an offset and a gap.
template <class Array>
Array region_of_noise(int type) {
  cv::Mat noise(40, 50, type);
  cv::randu(noise, 0, 256);
  Array whole;
  noise.copyTo(whole);
  return whole(cv::Rect(3, 2, 38, 30));
}

double distance_from_opencv(cv::InputArray source, cv::InputArray result, int code,
                            int channels = 0) {
  cv::Mat expected;
  cv::cvtColor(source.getMat(), expected, code, channels);
  return cv::norm(expected, result.getMat(), cv::NORM_INF);
}

cl_command_queue opencvs_queue() {
  return static_cast<cl_command_queue>(cv::ocl::Queue::getDefault().ptr());
}

TEST(OpencvHeader, ConvertsAMat) {
  const auto nv12 = region_of_noise<cv::Mat>(CV_8UC1);
  cv::Mat result;
  for (const int channels : {0, 4}) {
    convert(opencvs_queue(), Code::yuv2bgr_nv12, nv12, result, channels);
    EXPECT_EQ(distance_from_opencv(nv12, result, cv::COLOR_YUV2BGR_NV12, channels), 0);
  }
  const cv::Mat bgra = result.clone();
  convert(opencvs_queue(), with_opencv_bits(Code::bgr2lab), result, result);
  EXPECT_EQ(distance_from_opencv(bgra, result, cv::COLOR_BGR2Lab), 0);
}

TEST(OpencvHeader, ConvertsAUMatInOrderWithOpencvsOwnCalls) {
  const auto bgr = region_of_noise<cv::UMat>(CV_8UC3);
  auto result = region_of_noise<cv::UMat>(CV_8UC1);
  const cv::UMatData* given = result.u;
  convert(Code::bgr2gray, bgr, result);
  EXPECT_EQ(result.u, given);
  EXPECT_EQ(distance_from_opencv(bgr, result, cv::COLOR_BGR2GRAY), 0);

  const auto on_host = region_of_noise<cv::Mat>(CV_8UC3);
  convert(Code::bgr2gray, on_host.getUMat(cv::ACCESS_READ), result);
  EXPECT_EQ(distance_from_opencv(on_host, result, cv::COLOR_BGR2GRAY), 0);
}

TEST(OpencvHeader, RefusesAndKeepsTheTarget) {
  cv::Mat target(2, 2, CV_8UC1);
  EXPECT_THROW(convert(opencvs_queue(), Code::bgr2gray, cv::Mat(4, 4, CV_64FC3), target),
               ArgumentError);
  EXPECT_THROW(convert(opencvs_queue(), Code::bgr2gray, cv::Mat(4, 4, CV_8UC2), target),
               ArgumentError);
  EXPECT_EQ(target.rows, 2);
}

}  // namespace
}  // namespace clvet::color
