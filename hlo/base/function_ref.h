#ifndef PICOHLO_HLO_BASE_FUNCTION_REF_H_
#define PICOHLO_HLO_BASE_FUNCTION_REF_H_

#include <type_traits>

namespace picohlo {

template <typename Signature>
class FunctionRef;

// A reference to a lambda or other function object, which must outlive it. Empty by default.
template <typename Result, typename... Args>
class FunctionRef<Result(Args...)> {
 public:
  constexpr FunctionRef() = default;
  template <typename Callable>
  requires(!std::is_same_v<Callable, FunctionRef> &&
           std::is_invocable_r_v<Result, const Callable&, Args...>)
      FunctionRef(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Args... args) -> Result {
          return (*static_cast<const Callable*>(erased))(static_cast<Args&&>(args)...);
        }) {}

  explicit operator bool() const { return call_ != nullptr; }
  Result operator()(Args... args) const { return call_(callable_, static_cast<Args&&>(args)...); }

 private:
  const void* callable_ = nullptr;
  Result (*call_)(const void*, Args...) = nullptr;
};

}  // namespace picohlo

#endif  // PICOHLO_HLO_BASE_FUNCTION_REF_H_
