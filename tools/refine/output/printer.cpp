#include "refine/output/printer.hpp"

namespace rankwise::refine {

Printer::Printer(const Team& team, const Input& input, const Result& result, const Listing& listing)
    : team_(team), input_(input), result_(result), numbering_(team, input, result, listing) {
  struct Block {
    Index first;
    int owner;
  };
  std::vector<Block> blocks;
  for (const PointBlock& block : input.blocks) blocks.push_back({block.first, team.comm.rank()});
  blocks = joined(all_gather(team.comm, blocks));
  std::ranges::sort(blocks, {}, &Block::first);
  for (const auto [first, owner] : blocks) {
    block_firsts_.push_back(first);
    block_owners_.push_back(owner);
  }
  for (Index id = 0; id < result.patches.size(); ++id) patch_owners_.push_back(team.owner(id));
}

/// A step is a run of parts whose owners ascend. The calling thread writes one step while the others format
/// the next.
void Printer::print_parts(OrderedOutput& output, std::span<const int> owners,
                          const std::function<void(std::size_t, Buffer<char>&)>& format) {
  const std::size_t most_each = 4 * team_.threads - 3;
  auto& [making, made] = texts_;
  making.resize(most_each);
  made.resize(most_each);
  std::vector<std::string_view> ready;
  for (std::size_t next = 0; next < owners.size();) {
    const bool has_ready = next > 0;
    std::vector<std::size_t> own;
    std::size_t run = 0;
    do {
      if (owners[next] == team_.comm.rank()) own.push_back(next);
      ++next;
      run = next < owners.size() && owners[next] == owners[next - 1] ? run + 1 : 0;
    } while (next < owners.size() && owners[next] >= owners[next - 1] && run < most_each);
    agree(team_.comm, [&] {
      in_parallel(
          own.size(), team_.threads, [&](std::size_t k, int) { format(own[k], making[k]); },
          [&] {
            if (has_ready) output.write(ready);
          });
    });
    making.swap(made);
    ready.clear();
    for (std::size_t k = 0; k < own.size(); ++k) ready.push_back(as_chars(made[k]));
  }
  output.write(ready);
}

void Printer::print_nodes(OrderedOutput& output,
                          const std::function<void(const Nodes&, Buffer<char>&)>& format) {
  const auto print = [&](std::span<const int> owners, auto list) {
    print_parts(output, owners, [&](std::size_t part, Buffer<char>& text) {
      thread_local Nodes nodes;
      list(static_cast<Index>(part), nodes);
      format(nodes, text);
    });
  };
  print(block_owners_, [&](Index part, Nodes& nodes) {
    numbering_.list_input(
        *std::ranges::lower_bound(input_.blocks, block_firsts_[part], {}, &PointBlock::first), nodes);
  });
  print(patch_owners_, std::bind_front(&Numbering::list_made, &numbering_));
  if (numbering_.listing().has_midpoints)
    print(patch_owners_, std::bind_front(&Numbering::list_midpoints, &numbering_));
}

void Printer::print_elements(OrderedOutput& output, Kind kind,
                             const std::function<void(const Run&, Buffer<char>&)>& format) {
  print_parts(output, patch_owners_, [&](std::size_t part, Buffer<char>& text) {
    thread_local Run run;
    numbering_.list(kind, static_cast<Index>(part), run);
    format(run, text);
  });
}

}  // namespace rankwise::refine
