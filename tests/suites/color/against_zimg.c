// Decodes the first frame of each file with FFmpeg, and converts it where it lies, with libclvet
// and with zimg. Both get the matrix, range and siting that the stream names.
#define CL_TARGET_OPENCL_VERSION 120
#include <clvet/clvet.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <stdio.h>
#include <stdlib.h>
#include <zimg.h>

#define REQUIRE(condition)                                                            \
  if (!(condition)) {                                                                 \
    fprintf(stderr, "line %d: %s %s\n", __LINE__, #condition, clvet_error_message()); \
    exit(2);                                                                          \
  }

static AVFrame* decode(const char* path) {
  AVFormatContext* file = NULL;
  REQUIRE(avformat_open_input(&file, path, NULL, NULL) == 0);
  const AVCodecParameters* parameters = file->streams[0]->codecpar;
  AVCodecContext* decoder = avcodec_alloc_context3(NULL);
  REQUIRE(avcodec_parameters_to_context(decoder, parameters) >= 0);
  REQUIRE(avcodec_open2(decoder, avcodec_find_decoder(parameters->codec_id), NULL) == 0);
  AVPacket* packet = av_packet_alloc();
  AVFrame* frame = av_frame_alloc();
  REQUIRE(av_read_frame(file, packet) == 0 && avcodec_send_packet(decoder, packet) == 0);
  REQUIRE(avcodec_send_packet(decoder, NULL) == 0 && avcodec_receive_frame(decoder, frame) == 0);
  // The decoder names full range twice, and only one of the names is still current.
  frame->format = frame->format == AV_PIX_FMT_YUVJ420P ? AV_PIX_FMT_YUV420P : frame->format;
  return frame;
}

// Three planes of `bits` bits, with FFmpeg's alignment.
static AVFrame* new_rgb(const AVFrame* yuv, int bits) {
  AVFrame* rgb = av_frame_alloc();
  rgb->width = yuv->width;
  rgb->height = yuv->height;
  rgb->format = bits == 8 ? AV_PIX_FMT_GBRP : AV_PIX_FMT_GBRP16;
  REQUIRE(av_frame_get_buffer(rgb, 64) == 0);
  return rgb;
}

static clvet_host_frame frame_of(const AVFrame* frame, int32_t format, int32_t depth) {
  clvet_host_frame result = {format, frame->width, frame->height, {{NULL, 0, 0}}, depth};
  for (int i = 0; i < 3; ++i) {
    result.planes[i] = (clvet_host_plane){frame->data[i], 0, frame->linesize[i]};
  }
  return result;
}

static AVFrame* by_libclvet(cl_command_queue queue, const AVFrame* yuv, int bits) {
  AVFrame* rgb = new_rgb(yuv, bits);
  const clvet_host_frame source =
      frame_of(yuv, clvet_pixel_format(av_get_pix_fmt_name(yuv->format)), 0);
  const clvet_host_frame target =
      frame_of(rgb, CLVET_FORMAT_RGB_PLANAR, bits == 8 ? CLVET_DEPTH_U8 : CLVET_DEPTH_U16);
  const clvet_frame_options options = {
      .matrix = yuv->colorspace == AVCOL_SPC_BT709        ? CLVET_BT709
                : yuv->colorspace == AVCOL_SPC_BT2020_NCL ? CLVET_BT2020
                                                          : CLVET_BT601,
      .range = yuv->color_range == AVCOL_RANGE_JPEG ? CLVET_RANGE_FULL : CLVET_RANGE_LIMITED,
      .siting = yuv->chroma_location > 0 ? yuv->chroma_location - 1 : CLVET_SITING_LEFT};
  REQUIRE(clvet_convert_frame_host(queue, &source, &target, &options, NULL) == CLVET_SUCCESS);
  return rgb;
}

static AVFrame* by_zimg(const AVFrame* yuv, int bits) {
  const AVPixFmtDescriptor* layout = av_pix_fmt_desc_get(yuv->format);
  zimg_image_format from;
  zimg_image_format_default(&from, ZIMG_API_VERSION);
  from.width = yuv->width;
  from.height = yuv->height;
  zimg_image_format to = from;
  from.depth = layout->comp[0].depth;
  from.pixel_type = from.depth == 8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
  from.subsample_w = layout->log2_chroma_w;
  from.subsample_h = layout->log2_chroma_h;
  from.color_family = ZIMG_COLOR_YUV;
  from.matrix_coefficients = (zimg_matrix_coefficients_e)yuv->colorspace;
  from.pixel_range = yuv->color_range == AVCOL_RANGE_JPEG ? ZIMG_RANGE_FULL : ZIMG_RANGE_LIMITED;
  from.chroma_location = yuv->chroma_location > 0 ? yuv->chroma_location - 1 : ZIMG_CHROMA_LEFT;
  to.depth = bits;
  to.pixel_type = bits == 8 ? ZIMG_PIXEL_BYTE : ZIMG_PIXEL_WORD;
  to.color_family = ZIMG_COLOR_RGB;
  to.matrix_coefficients = ZIMG_MATRIX_RGB;
  to.pixel_range = ZIMG_RANGE_FULL;
  zimg_graph_builder_params settings;
  zimg_graph_builder_params_default(&settings, ZIMG_API_VERSION);
  settings.resample_filter_uv = ZIMG_RESIZE_BILINEAR;
  zimg_filter_graph* graph = zimg_filter_graph_build(&from, &to, &settings);
  size_t scratch = 0;
  REQUIRE(graph != NULL && zimg_filter_graph_get_tmp_size(graph, &scratch) == 0);

  AVFrame* rgb = new_rgb(yuv, bits);
  zimg_image_buffer_const in = {.version = ZIMG_API_VERSION};
  zimg_image_buffer out = {.version = ZIMG_API_VERSION};
  for (int i = 0; i < 3; ++i) {
    in.plane[i].data = yuv->data[i];
    in.plane[i].stride = yuv->linesize[i];
    out.plane[i].data = rgb->data[i];
    out.plane[i].stride = rgb->linesize[i];
    in.plane[i].mask = out.plane[i].mask = ZIMG_BUFFER_MAX;
  }
  REQUIRE(zimg_filter_graph_process(graph, &in, &out, av_malloc(scratch), 0, 0, 0, 0) == 0);
  return rgb;
}

static int sample_of(const AVFrame* rgb, int plane, int x, int y) {
  const uint8_t* row = rgb->data[plane] + y * rgb->linesize[plane];
  return rgb->format == AV_PIX_FMT_GBRP ? row[x] : ((const uint16_t*)row)[x];
}

static int largest_difference(const AVFrame* a, const AVFrame* b) {
  int largest = 0;
  for (int plane = 0; plane < 3; ++plane) {
    for (int i = 0; i < a->width * a->height; ++i) {
      const int x = i % a->width;
      const int y = i / a->width;
      largest = FFMAX(largest, abs(sample_of(a, plane, x, y) - sample_of(b, plane, x, y)));
    }
  }
  return largest;
}

int main(int count, char** paths) {
  cl_platform_id platform = NULL;
  cl_device_id device = NULL;
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  cl_command_queue queue =
      clCreateCommandQueue(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), device, 0, NULL);
  int status = 0;
  for (int i = 1; i < count; ++i) {
    const AVFrame* yuv = decode(paths[i]);
    const int at_8 = largest_difference(by_libclvet(queue, yuv, 8), by_zimg(yuv, 8));
    const int at_16 = largest_difference(by_libclvet(queue, yuv, 16), by_zimg(yuv, 16));
    printf("%s %s %s %s, pitches %d and %d: %d at 8 bits, %d at 16\n",
           av_get_pix_fmt_name(yuv->format), av_color_space_name(yuv->colorspace),
           av_color_range_name(yuv->color_range), av_chroma_location_name(yuv->chroma_location),
           yuv->linesize[0], yuv->linesize[1], at_8, at_16);
    status |= at_8 > 1 || at_16 > 1;
  }
  return status;
}
