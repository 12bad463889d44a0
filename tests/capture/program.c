// An ordinary OpenCL program to capture: program SCENARIO [ARGUMENT...].
#define _POSIX_C_SOURCE 200809L
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

#define CHECK(call)                                     \
  if ((status = (call)) != CL_SUCCESS) {                \
    fprintf(stderr, "line %d: %d\n", __LINE__, status); \
    exit(90);                                           \
  }
#define SET(kernel, index, value) CHECK(clSetKernelArg(kernel, index, sizeof(value), &(value)))

static _Thread_local cl_int status;
static _Thread_local cl_device_id device;
static _Thread_local cl_context context;
static _Thread_local cl_command_queue queue;

static const char* const add_source =
    "kernel void add(global int* x, int k) { x[get_global_id(0)] += k; }\n"
    "kernel void fault(global int* x, int k) { *(global volatile int*)(size_t)x[0] = k; }\n";

static void open_device(cl_command_queue_properties properties) {
  cl_platform_id platform;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
  CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  CHECK(status);
  queue = clCreateCommandQueue(context, device, properties, &status);
  CHECK(status);
}

static cl_program build(const char* source, const char* options) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  CHECK(clBuildProgram(program, 1, &device, options, NULL, NULL));
  return program;
}

static cl_kernel kernel_of(cl_program program, const char* name) {
  cl_kernel kernel = clCreateKernel(program, name, &status);
  CHECK(status);
  return kernel;
}

static cl_mem buffer(cl_mem_flags flags, size_t size, void* contents) {
  flags |= contents != NULL ? CL_MEM_COPY_HOST_PTR : 0;
  cl_mem made = clCreateBuffer(context, flags, size, contents, &status);
  CHECK(status);
  return made;
}

static void launch(cl_kernel kernel, size_t global, size_t local) {
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL,
                               NULL));
}

static void print_ints(cl_mem from, size_t count) {
  int values[64];
  CHECK(clEnqueueReadBuffer(queue, from, CL_TRUE, 0, 4 * count, values, 0, NULL, NULL));
  for (size_t i = 0; i < count; ++i) {
    printf("%d%c", values[i], i + 1 < count ? ' ' : '\n');
  }
}

static cl_kernel adding(cl_program program, const char* name, cl_mem x, int k) {
  cl_kernel kernel = kernel_of(program, name);
  SET(kernel, 0, x);
  SET(kernel, 1, k);
  return kernel;
}

static cl_mem counting(void) {
  return buffer(0, 16, (int[]){1, 2, 3, 4});
}

// The arguments are the path of the source, and then the build options.
static cl_program build_file(char** arguments) {
  static char source[1 << 14];
  if (fread(source, 1, sizeof source - 1, fopen(arguments[0], "r")) == 0) {
    exit(91);
  }
  return build(source, arguments[1]);
}

// Launches each kernel of a file such as differences.cl.
static void each_kernel(cl_program program) {
  float tenths[64];
  for (int i = 0; i < 64; ++i) {
    tenths[i] = 0.1f * i;
  }
  cl_kernel kernels[32];
  cl_uint count;
  CHECK(clCreateKernelsInProgram(program, 32, kernels, &count));
  for (cl_uint i = 0; i < count; ++i) {
    cl_mem x = buffer(0, sizeof tenths, tenths), y = buffer(0, 64 * 32, NULL);
    SET(kernels[i], 0, x);
    SET(kernels[i], 1, y);
    launch(kernels[i], 64, 16);
  }
  CHECK(clFinish(queue));
}

static void pipeline(cl_program program) {
  const int n = 45;
  cl_mem a = buffer(0, 4 * n, NULL), b = buffer(0, 4 * n, NULL), c = buffer(0, 4 * n, NULL);
  cl_mem k = buffer(0, 4 * n, NULL), result = buffer(0, 4 * n, NULL);
  cl_mem count = buffer(0, 4, &(int){0}), list = buffer(0, 4 * n, NULL);
  launch(adding(program, "produce", a, n), n, 15);
  for (int step = 0; step < 2; ++step) {
    cl_kernel kernel = kernel_of(program, step == 0 ? "twice" : "smooth");
    SET(kernel, 0, *(step == 0 ? &a : &b));
    SET(kernel, 1, *(step == 0 ? &b : &c));
    SET(kernel, 2, n);
    launch(kernel, n, 15);
  }
  cl_kernel kernel = kernel_of(program, "mirror");
  SET(kernel, 0, c);
  CHECK(clSetKernelArg(kernel, 1, 4 * 15, NULL));
  launch(kernel, n, 15);
  kernel = kernel_of(program, "negate");
  SET(kernel, 0, k);
  launch(kernel, n, 15);
  kernel = kernel_of(program, "combine");
  SET(kernel, 0, c);
  SET(kernel, 1, k);
  SET(kernel, 2, result);
  SET(kernel, 3, n);
  launch(kernel, n, 15);
  kernel = kernel_of(program, "append");
  SET(kernel, 0, count);
  SET(kernel, 1, list);
  launch(kernel, n, 15);
  print_ints(count, 1);
}

// One launch with every kind of argument. It needs include/factor.h.
static void arguments_of_all_kinds(void) {
  cl_kernel kernel = kernel_of(
      build("#include <factor.h>\n"
            "typedef struct { char a; long b; } Pair;\n"
            "kernel void all_kinds(global int* out, global const int* whole, global int* part,\n"
            "    constant int* hidden, global int* absent, image2d_t image, sampler_t sampler,\n"
            "    Pair pair, float3 vector, ulong wide, float zero, local int* tile) {\n"
            "  const int i = get_global_id(0) - 5, taps[] = TAPS;\n"
            "  tile[i] = taps[1];\n"
            "  part[i] += 1000;\n"
            "  out[i] = FACTOR * whole[256 + i] + hidden[i] + (absent == 0) + pair.a + pair.b +\n"
            "           read_imagei(image, sampler, (int2)(i, 1)).y + (int)vector.z + (wide >> 60) "
            "+\n"
            "           signbit(zero) + tile[i];\n"
            "}\n",
            "-I include -DTAPS={1,20}"),
      "all_kinds");
  int values[512];
  for (int i = 0; i < 512; ++i) {
    values[i] = i;
  }
  cl_mem out = buffer(CL_MEM_WRITE_ONLY, 24, NULL), whole = buffer(0, sizeof values, values);
  cl_mem part =
      clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, (size_t[]){1024, 16}, &status);
  cl_mem hidden = buffer(CL_MEM_HOST_NO_ACCESS, 16, values + 7), absent = NULL;
  cl_mem image = clCreateImage(
      context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32},
      &(cl_image_desc){CL_MEM_OBJECT_IMAGE2D, 3, 2, .image_row_pitch = 64}, values, &status);
  cl_sampler sampler =
      clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, &status);
  static const struct {
    cl_char a;
    cl_long b;
  } pair = {-3, 70000};
  const cl_float3 vector = {{0.1f, -2, 300}};
  const cl_ulong wide = 0xF000000000000001;
  const float zero = -0.0f;
  const cl_mem objects[] = {out, whole, part, hidden, absent, image};
  for (int i = 0; i < 6; ++i) {
    SET(kernel, i, objects[i]);
  }
  SET(kernel, 6, sampler);
  SET(kernel, 7, pair);
  SET(kernel, 8, vector);
  SET(kernel, 9, wide);
  SET(kernel, 10, zero);
  CHECK(clSetKernelArg(kernel, 11, 16, NULL));
  CHECK(clEnqueueWriteBuffer(queue, out, CL_TRUE, 20, 4, values + 9, 0, NULL, NULL));
  CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, (size_t[]){5}, (size_t[]){4}, (size_t[]){4}, 0,
                               NULL, NULL));
  print_ints(out, 4);
}

// The write of the input waits for an event that is set only after the launch is enqueued.
static void* launch_behind_user_event(void* number) {
  open_device(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  cl_mem x = buffer(0, 16, NULL);
  cl_event ready = clCreateUserEvent(context, &status), written, added;
  static const int input[] = {1, 2, 3, 4};
  CHECK(clEnqueueWriteBuffer(queue, x, CL_FALSE, 0, 16, input, 1, &ready, &written));
  CHECK(clEnqueueNDRangeKernel(queue, adding(build(add_source, ""), "add", x, *(int*)number), 1,
                               NULL, (size_t[]){4}, NULL, 1, &written, &added));
  CHECK(clSetUserEventStatus(ready, CL_COMPLETE));
  CHECK(clEnqueueReadBuffer(queue, x, CL_TRUE, 12, 4, number, 1, &added, NULL));
  return NULL;
}

static void threads(void) {
  pthread_t other;
  int numbers[] = {10, 20};
  pthread_create(&other, NULL, launch_behind_user_event, &numbers[0]);
  launch_behind_user_event(&numbers[1]);
  pthread_join(other, NULL);
  printf("%d %d\n", numbers[0], numbers[1]);
}

static void from_binary(void) {
  cl_program program = build(add_source, "");
  size_t size;
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
  const unsigned char* binary = malloc(size);
  CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, &binary, NULL));
  program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
  CHECK(clBuildProgram(program, 1, &device, NULL, NULL, NULL));
  cl_mem x = counting();
  launch(adding(program, "add", x, 1), 5, 1);
  CHECK(clFinish(queue));
}

static void linked(void) {
  const char* texts[] = {"#include \"one.h\"\nint one(void) { return ONE; }\n",
                         "int one(void);\nkernel void add(global int* x, int k) { *x += one(); }\n",
                         "#define ONE 1\n"};
  cl_program parts[3];
  for (int i = 0; i < 3; ++i) {
    parts[i] = clCreateProgramWithSource(context, 1, &texts[i], NULL, &status);
  }
  for (int i = 0; i < 2; ++i) {
    CHECK(clCompileProgram(parts[i], 1, &device, NULL, 1, &parts[2], (const char*[]){"one.h"}, NULL,
                           NULL));
  }
  cl_mem x = counting();
  cl_program program = clLinkProgram(context, 1, &device, NULL, 2, parts, NULL, NULL, &status);
  launch(adding(program, "add", x, 0), 1, 1);
  print_ints(x, 1);
}

// `back` reaches back from a pointer that no sub-buffer could have. `follow` walks a list through
// three allocations, adds a pointer to it, and writes the sum at `index` of the last node's values.
static void shared_virtual_memory(int index) {
  typedef struct Node {
    struct Node* next;
    int values[2];
  } Node;
  cl_program program = build(
      "typedef struct { ulong next; int values[2]; } Node;\n"
      "kernel void back(global int* x) { x[0] = x[-1]; }\n"
      "kernel void follow(global int* out, Node head, int index) {\n"
      "  global Node* node = (global Node*)head.next;\n"
      "  for (*out = 0; *out += node->values[0], node->next; node = (global Node*)node->next) {}\n"
      "  node->next = head.next;\n"
      "  node->values[index] = *out;\n"
      "}\n",
      "");
  Node* nodes[3];
  for (int i = 0; i < 3; ++i) {
    nodes[i] = clSVMAlloc(context, CL_MEM_READ_WRITE, 2 * sizeof(Node), 0);
    const Node contents[2] = {{NULL, {0, 0}}, {i > 0 ? nodes[i - 1] + 1 : NULL, {10 << i, 0}}};
    CHECK(clEnqueueSVMMemcpy(queue, CL_TRUE, nodes[i], contents, sizeof contents, 0, NULL, NULL));
  }
  cl_kernel kernel = kernel_of(program, "back");
  CHECK(clSetKernelArgSVMPointer(kernel, 0, &nodes[0][1].values[1]));
  launch(kernel, 1, 1);
  cl_mem out = counting();
  const Node head = {nodes[2] + 1, {0, 0}};
  kernel = kernel_of(program, "follow");
  SET(kernel, 0, out);
  SET(kernel, 1, head);
  SET(kernel, 2, index);
  CHECK(clSetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof nodes, nodes));
  launch(kernel, 1, 1);
  print_ints(out, 1);
}

// A command buffer launches `set`, and then an ordinary launch reads what that wrote.
static void command_buffer(void) {
  cl_platform_id platform;
  CHECK(clGetPlatformIDs(1, &platform, NULL));
#define FUNCTION(result, name, ...) \
  result (*name)(__VA_ARGS__) = clGetExtensionFunctionAddressForPlatform(platform, #name "KHR")
  FUNCTION(void*, clCreateCommandBuffer, cl_uint, cl_command_queue*, void*, cl_int*);
  FUNCTION(cl_int, clCommandNDRangeKernel, void*, void*, void*, cl_kernel, cl_uint, size_t*,
           size_t*, size_t*, cl_uint, void*, void*, void*);
  FUNCTION(cl_int, clFinalizeCommandBuffer, void*);
  FUNCTION(cl_int, clEnqueueCommandBuffer, cl_uint, void*, void*, cl_uint, void*, void*);
  if (clCreateCommandBuffer == NULL) {
    exit(92);
  }
  cl_mem x = buffer(0, 16, NULL);
  cl_kernel set = adding(
      build("kernel void set(global int* x, int k) { x[get_global_id(0)] = k; }", ""), "set", x, 5);
  void* commands = clCreateCommandBuffer(1, &queue, NULL, &status);
  CHECK(status);
  CHECK(clCommandNDRangeKernel(commands, NULL, NULL, set, 1, NULL, (size_t[]){4}, (size_t[]){1}, 0,
                               NULL, NULL, NULL));
  CHECK(clFinalizeCommandBuffer(commands));
  CHECK(clEnqueueCommandBuffer(0, NULL, commands, 0, NULL, NULL));
  launch(adding(build(add_source, ""), "add", x, 1), 4, 1);
  print_ints(x, 4);
}

static double microseconds(clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  return now.tv_sec * 1e6 + now.tv_nsec / 1e3;
}

// Prints the microseconds of wall time and of CPU time for each of so many launches, after the
// first 100, and the peak KiB.
static void many(int count) {
  cl_mem x = counting();
  cl_kernel kernel = adding(build(add_source, ""), "add", x, 0);
  double wall = 0, cpu = 0;
  for (int i = -100; i < count; ++i) {
    if (i == 0) {
      wall = microseconds(CLOCK_MONOTONIC);
      cpu = microseconds(CLOCK_PROCESS_CPUTIME_ID);
    }
    SET(kernel, 0, x);
    SET(kernel, 1, i);
    launch(kernel, 4, 4);
    if ((i + 1) % 100 == 0) {
      CHECK(clFinish(queue));
    }
  }
  CHECK(clFinish(queue));
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("%.3f %.3f %ld\n", (microseconds(CLOCK_MONOTONIC) - wall) / count,
         (microseconds(CLOCK_PROCESS_CPUTIME_ID) - cpu) / count, usage.ru_maxrss);
}

// Too many work-items to simulate, of which the last reads past the end.
static void large(void) {
  cl_program program =
      build("kernel void peek(global uchar* x, int k) { uchar y = x[get_global_id(0) + k]; }", "");
  launch(adding(program, "peek", buffer(0, 1 << 19, NULL), 0), 1 << 19, 64);
  launch(adding(program, "peek", buffer(0, 1 << 19, NULL), 1), 1 << 19, 64);
  CHECK(clFinish(queue));
}

// Two launches of each size from 1 to 4, and one that the driver refuses.
static void shapes(void) {
  cl_mem x = counting();
  cl_kernel kernel = adding(build(add_source, ""), "add", x, 1);
  for (int i = 0; i < 8; ++i) {
    launch(kernel, 1 + i / 2, 1);
  }
  printf("%d\n", clEnqueueNDRangeKernel(queue, kernel, 1, NULL, (size_t[]){4}, (size_t[]){3}, 0,
                                        NULL, NULL));
  print_ints(x, 4);
}

int main(int count, char** words) {
  const char* scenario = count > 1 ? words[1] : "";
  open_device(0);
  if (strcmp(scenario, "pipeline") == 0) {
    pipeline(build_file(words + 2));
  } else if (strcmp(scenario, "each") == 0) {
    each_kernel(build_file(words + 2));
  } else if (strcmp(scenario, "recorded") == 0) {
    command_buffer();
  } else if (strcmp(scenario, "arguments") == 0) {
    arguments_of_all_kinds();
  } else if (strcmp(scenario, "threads") == 0) {
    threads();
  } else if (strcmp(scenario, "binary") == 0) {
    from_binary();
  } else if (strcmp(scenario, "linked") == 0) {
    linked();
  } else if (strcmp(scenario, "svm") == 0) {
    shared_virtual_memory(atoi(words[2]));
  } else if (strcmp(scenario, "many") == 0) {
    many(atoi(words[2]));
  } else if (strcmp(scenario, "large") == 0) {
    large();
  } else if (strcmp(scenario, "shapes") == 0) {
    shapes();
  } else if (strcmp(scenario, "crash") == 0) {
    launch(adding(build(add_source, ""), "fault", buffer(0, 4, &(int){64}), 0), 1, 1);
    CHECK(clFinish(queue));
  }
  return 0;
}
