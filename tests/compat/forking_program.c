/* Calls cblas_sdot in a child of fork, and prints what it gives. The argument says what the parent
 * does first: "nothing", "blas" or "opencl". A second argument is a library to load privately. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

float cblas_sdot(int n, const float* x, int x_increment, const float* y, int y_increment);

static void report(const char* who) {
  const float x[] = {1, 2, 3};
  const float y[] = {4, 0, 5, 0, 6};
  printf("%s %g\n", who, cblas_sdot(3, x, 1, y, 2));
  fflush(stdout);
}

int main(int count, char** arguments) {
  if (count > 2 && dlopen(arguments[2], RTLD_NOW | RTLD_LOCAL) == NULL) {
    return 2;
  }
  if (strcmp(arguments[1], "blas") == 0) {
    report("parent");
  } else if (strcmp(arguments[1], "opencl") == 0) {
    cl_platform_id platform;
    cl_device_id device;
    clGetPlatformIDs(1, &platform, NULL);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  }
  if (fork() == 0) {
    alarm(60); /* so that a hang is a failure */
    report("child");
    _exit(0);
  }
  int status = 0;
  wait(&status);
  printf("status %d\n", WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status));
  report("parent");
  return 0;
}
