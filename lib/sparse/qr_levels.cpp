#include "sparse/qr_levels.hpp"

#include <array>

namespace rankwise::sparse {

QrLevels::QrLevels(const QrPlan& plan)
    : fronts(plan.fronts), rooms(fronts.size()), lengths(lengths_of(plan)) {
  std::vector<Index> depths(fronts.size());
  for (std::int64_t index = std::ssize(fronts) - 1; index >= 0; --index) {
    for (Index child = fronts[index].last_child; child >= 0; child = fronts[child].elder_sibling)
      depths[child] = depths[index] + 1;
  }
  members = group_items(std::ranges::max(depths) + 1, std::ssize(fronts),
                        [&](Index index) { return depths[index]; });

  std::array<std::int64_t, 2> stack_sizes{};
  lengths.front = lengths.reflectors = lengths.r = 0;
  for (std::int64_t depth = 0; depth < members.rows(); ++depth) {
    std::int64_t room = 0;
    std::int64_t stack = 0;
    for (const Index index : members.row(depth)) {
      Front& front = fronts[index];
      const FrontOutput output = plan.output_of(front);
      rooms[index] = room;
      front.on_stack = stack;
      front.in_r = lengths.r;
      room += room_for(front, plan.sides);
      stack += output.to_stack;
      lengths.r += output.to_r;
    }
    lengths.front = std::max(lengths.front, room);
    stack_sizes[depth % 2] = std::max(stack_sizes[depth % 2], stack);
  }
  for (std::size_t index = 0; index < fronts.size(); ++index)
    fronts[index].on_stack += depths[index] % 2 * stack_sizes[0];
  lengths.stack = stack_sizes[0] + stack_sizes[1];
}

}  // namespace rankwise::sparse
