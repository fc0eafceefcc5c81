// A byte's low four bits pick a row of the set, and its high four bits pick a bit in that row.
#include "align/input/byte_set.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "align/input/byte_set.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace rankwise::align::HWY_NAMESPACE {

/// As `ByteSet::span`, except that it leaves out a last, partial vector.
std::size_t span_of_vectors([[maybe_unused]] const std::uint8_t* rows,
                            [[maybe_unused]] std::string_view text) {
  std::size_t done = 0;
#if HWY_TARGET != HWY_SCALAR
  namespace hn = hwy::HWY_NAMESPACE;
  alignas(16) static constexpr std::uint8_t bits[16] = {1, 2, 4, 8, 16, 32, 64, 128,
                                                        1, 2, 4, 8, 16, 32, 64, 128};
  const hn::ScalableTag<std::uint8_t> tag;
  for (; done + Lanes(tag) <= text.size(); done += Lanes(tag)) {
    const auto bytes = LoadU(tag, reinterpret_cast<const std::uint8_t*>(text.data()) + done);
    const auto low = And(bytes, Set(tag, 15));
    const auto row =
        IfThenElse(TestBit(bytes, Set(tag, 128)), TableLookupBytes(LoadDup128(tag, rows + 16), low),
                   TableLookupBytes(LoadDup128(tag, rows), low));
    const auto bit = TableLookupBytes(LoadDup128(tag, bits), hn::ShiftRight<4>(bytes));
    const std::intptr_t stranger = FindFirstTrue(tag, Eq(And(row, bit), Zero(tag)));
    if (stranger >= 0) return done + stranger;
  }
#endif
  return done;
}

}  // namespace rankwise::align::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace rankwise::align {

HWY_EXPORT(span_of_vectors);

std::size_t ByteSet::span(std::string_view text) const {
  std::size_t done = HWY_DYNAMIC_DISPATCH(span_of_vectors)(rows_.data(), text);
  while (done < text.size() && contains(text[done])) ++done;
  return done;
}

}  // namespace rankwise::align
#endif
