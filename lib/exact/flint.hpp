// FLINT declares its conversions from GMP and MPFR only if those come first.
#pragma once

// clang-format off
#include <gmp.h>
#include <mpfr.h>
#include <flint/flint.h>
#include <flint/fmpz.h>
#include <flint/fmpq.h>
#include <flint/nmod.h>
// clang-format on

namespace rankwise {

/// Owns one of FLINT's objects, and converts to the pointer that its functions take.
template <class Struct, auto Init, auto Clear>
class FlintObject {
 public:
  template <class... Arguments>
  explicit FlintObject(Arguments... arguments) {
    Init(&object_, arguments...);
  }
  ~FlintObject() { Clear(&object_); }
  FlintObject(const FlintObject&) = delete;
  FlintObject& operator=(const FlintObject&) = delete;

  operator Struct*() { return &object_; }
  operator const Struct*() const { return &object_; }

 private:
  Struct object_;
};

}  // namespace rankwise
