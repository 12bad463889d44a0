// cuBLAS, on the first CUDA device. CUDA's driver interface gives it memory.

#include "suites/blas/adapters/dialect.hpp"
#include "text/format.hpp"

namespace clvet::blas_suite {
namespace {

constexpr Dialect cublas_dialect = {
    {std::nullopt, {0, 1}, {1, 0}, {0, 1}, {0, 1, 2}}, false, true, ByAddress::all};

class Cuda {
 public:
  // Throws Skip.
  Cuda() : driver_("", {"libcuda.so.1"}), synchronize_(driver_.get<int()>("cuCtxSynchronize")) {
    int device = 0;
    void* context = nullptr;
    try {
      call("cuInit", 0U);
      call("cuDeviceGet", &device, 0);
      call("cuDevicePrimaryCtxRetain", &context, device);
      call("cuCtxSetCurrent", context);
    } catch (const Refusal& refusal) {
      throw Skip(fmt::format("there is no CUDA device: {}, {}", refusal.what(), refusal.answer()));
    }
  }

  template <class... Arguments>
  int try_call(const char* name, Arguments... arguments) const {
    return driver_.get<int(Arguments...)>(name)(arguments...);
  }

  template <class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    check(name, try_call(name, arguments...));
  }

  void synchronize() const { check("cuCtxSynchronize", synchronize_()); }

 private:
  static void check(const char* name, int status) {
    constexpr int out_of_memory = 2;
    if (status == out_of_memory) {
      throw Skip("out of memory on the CUDA device");
    }
    if (status != success) {
      throw Refusal(name, fmt::format("CUDA error {}", status));
    }
  }

  SharedLibrary driver_;
  int (*synchronize_)();
};

class CudaCopy : public DeviceCopy {
 public:
  CudaCopy(const Cuda& cuda, std::size_t size) : cuda_(cuda), size_(size) {
    cuda.call("cuMemAlloc_v2", &address_, size);
  }

  ~CudaCopy() override { cuda_.try_call("cuMemFree_v2", address_); }

  std::byte* address() const override { return address_; }
  void write(const std::byte* bytes) override {
    cuda_.call("cuMemcpyHtoD_v2", address_, bytes, size_);
    cuda_.synchronize();
  }
  void read(std::byte* bytes) const override {
    cuda_.call("cuMemcpyDtoH_v2", bytes, address_, size_);
  }

 private:
  const Cuda& cuda_;
  std::size_t size_;
  std::byte* address_ = nullptr;
};

Strings cublas_names(const Routine& routine, const Type& type) {
  if (routine.name == "gemm" && type.inputs == "HH") {
    return {"cublasSgemmEx"};
  }
  const std::string stem = typed_name(routine, type);
  const std::string name = "cublas" + (stem[0] == 'i' ? "I" + lowercase(stem.substr(1)) : stem);
  // Where both names exist, the one without the suffix is an old form that takes no handle.
  return {name + "_v2", name};
}

class Cublas : public Library {
 public:
  explicit Cublas(const std::string& path)
      : library_(path, {"libcublas.so", "libcublas.so.13", "libcublas.so.12", "libcublas.so.11",
                        "/usr/local/cuda/lib64/libcublas.so"}),
        destroy_(library_.get<int(void*)>("cublasDestroy_v2")) {}

  ~Cublas() override {
    if (handle_ != nullptr) {
      destroy_(handle_);
    }
  }

  LibraryInfo info() const override {
    Strings version;
    for (int part = 0; part < 3; ++part) {
      int number = 0;
      library_.get<int(int, int*)>("cublasGetProperty")(part, &number);
      version.push_back(std::to_string(number));
    }
    return {library_.path(), join(version, ".")};
  }

  Conventions conventions() const override {
    return {.row_major = false,
            .first_index = 1,
            .no_status_reason = "cuBLAS has no status codes that name an argument"};
  }

  void set_up(Device& /*device*/) override {
    cuda_.emplace();
    require_success("cublasCreate", library_.get<int(void**)>("cublasCreate_v2")(&handle_));
  }

  void prepare(const Routine& routine, const Type& type, const Case& context) override {
    function_ = require_function(library_, cublas_names(routine, type));
    if (routine.has(Parameter::alphas)) {
      throw Skip("the batched GEMM of cuBLAS takes one alpha and one beta for all batches");
    }
    if (context.is_benchmark() && context.id.find("layout") == "row") {
      throw Skip("cuBLAS has no row-major layout to time");
    }
    // Scalars lie on the host, unless they are operands.
    const bool on_device = !routine.has_any(
        {Parameter::alpha, Parameter::real_alpha, Parameter::factor, Parameter::cosine});
    library_.get<int(void*, int)>("cublasSetPointerMode_v2")(handle_, on_device ? 1 : 0);
  }

  Launch bind(const BlasCall& call) override {
    auto foreign = std::make_shared<ForeignCall>();
    foreign->add(handle_);
    add_parameters(*foreign, cublas_dialect, call);
    const Argument& last = call.arguments.back();
    if (call.routine.has(Parameter::result)) {
      foreign->add(address_of(last));
    }
    // Its trmm writes to a third matrix, which may be the second.
    if (call.routine.name == "trmm") {
      foreign->add(address_of(last));
      foreign->add(static_cast<std::int32_t>(last.stride));
    }
    return [foreign, function = function_] { return Answer{foreign->call(function)}; };
  }

  void finish() override { cuda_->synchronize(); }

  std::unique_ptr<DeviceCopy> device_copy(std::size_t size) override {
    return std::make_unique<CudaCopy>(*cuda_, size);
  }

 private:
  SharedLibrary library_;
  int (*destroy_)(void*);
  std::optional<Cuda> cuda_;
  void* handle_ = nullptr;
  ForeignCall::Function* function_ = nullptr;
};

}  // namespace

std::unique_ptr<Implementation> load_cublas(const std::string& path) {
  return std::make_unique<Cublas>(path);
}

}  // namespace clvet::blas_suite
