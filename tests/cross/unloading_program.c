// Loads clblast.dll by name, as bindings for other languages do, and unloads it after each call.
#include <clblast_c.h>
#include <windows.h>

#include "device.h"

int main(void) {
  open_device();
  float number = 1;
  const cl_mem x = upload(&number, sizeof number);
  for (int round = 0; round < 2; ++round) {
    const HMODULE library = LoadLibraryA("clblast.dll");
    require(library == NULL, "LoadLibraryA");
    typeof(CLBlastSscal)* scal = (typeof(CLBlastSscal)*)GetProcAddress(library, "CLBlastSscal");
    REQUIRE(scal(1, 3, x, 0, 1, &queue, NULL));
    FreeLibrary(library);
    download(x, &number, sizeof number);
    printf("%g, %s\n", number, GetModuleHandleA("clblast.dll") == NULL ? "unloaded" : "loaded");
  }
  return 0;
}
