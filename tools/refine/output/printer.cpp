#include "refine/output/printer.hpp"

namespace rankwise::refine {
namespace {

/// A step is a run of parts whose owners ascend.
std::size_t end_of_step(std::span<const int> owners, std::size_t first, std::size_t most_each) {
  std::size_t end = first + 1;
  for (std::size_t taken = 1; end < owners.size() && owners[end] >= owners[end - 1]; ++end) {
    taken = owners[end] == owners[end - 1] ? taken + 1 : 1;
    if (taken > most_each) break;
  }
  return end;
}

}  // namespace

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

/// Each step writes what the last one formatted. A file takes one writer at a time, so half of the ranks
/// write first and the others last.
void Printer::print_parts(OrderedOutput& output, std::span<const int> owners,
                          const std::function<void(std::size_t, Buffer<char>&)>& format) {
  const std::size_t most_each = 4 * team_.threads - 3;
  std::function<void()> write = [] {};
  for (std::size_t first = 0, end = 0; first < owners.size(); first = end) {
    end = end_of_step(owners, first, most_each);
    std::vector<std::size_t> own;
    for (std::size_t part = first; part < end; ++part) {
      if (owners[part] == team_.comm.rank()) own.push_back(part);
    }
    std::swap(texts_, texts_in_writing_);
    texts_.resize(most_each);
    const std::size_t lead = team_.comm.rank() % 2 == 0 ? own.size() : 0;
    agree(team_.comm, [&] {
      in_parallel(own.size() + 1, team_.threads, [&](std::size_t task, int) {
        const std::size_t k = (task + lead) % (own.size() + 1);
        k == own.size() ? write() : format(own[k], texts_[k]);
      });
    });
    std::vector<std::string_view> ready;
    for (std::size_t k = 0; k < own.size(); ++k) ready.push_back(as_chars(texts_[k]));
    write = output.start_writing(std::move(ready));
  }
  agree(team_.comm, write);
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
