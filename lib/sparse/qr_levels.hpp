// A plan's fronts in an order for many workers: by their depth in the tree. Those of one level are
// independent, and all that they leave over is taken by the next level up, so two stacks serve in turn.
#pragma once

#include "sparse/qr_view.hpp"

namespace rankwise::sparse {

struct QrLevels {
  explicit QrLevels(const QrPlan& plan);

  Pattern members;                  ///< row 0 lists the roots
  std::vector<Front> fronts;        ///< the plan's, with new places on the stack and in R
  std::vector<std::int64_t> rooms;  ///< of each front in the array `front`, with its reflectors first
  QrArrays<std::int64_t> lengths;
};

/// The numbers in a front and its reflectors.
constexpr std::int64_t room_for(const Front& front, int sides) {
  return std::int64_t{front.rows} * (front.columns + sides) + std::int64_t{2} * front.columns;
}

template <class Array>
constexpr QrArrays<Array> arrays_in_room(QrArrays<Array> arrays, Array room, const Front& front) {
  arrays.reflectors = room;
  arrays.front = room + std::int64_t{2} * front.columns;
  return arrays;
}

}  // namespace rankwise::sparse
