// An ordinary user of OpenCV's OpenCL path.
#include <opencv2/core/ocl.hpp>
#include <opencv2/imgproc.hpp>

#include <iostream>

int main() {
  // OpenCV rounds its buffers up to 4 KiB, and this picture fills one.
  cv::Mat picture(64, 64, CV_8UC3);
  cv::randu(picture, 0, 256);
  cv::UMat source;
  picture.copyTo(source);
  cv::UMat hsv;
  cv::UMat gray;
  cv::UMat real;
  cv::UMat blurred;
  cv::UMat small;
  cv::UMat edges;
  cv::cvtColor(source, hsv, cv::COLOR_BGR2HSV);
  cv::extractChannel(hsv, gray, 2);
  gray.convertTo(real, CV_32F, 1 / 255.0);
  cv::GaussianBlur(real, blurred, {7, 7}, 1.5);
  cv::resize(blurred, small, {40, 30});
  cv::Sobel(small, edges, CV_32F, 1, 0);
  std::cout << cv::ocl::useOpenCL() << ' ' << cv::sum(edges)[0] << '\n';
}
