// A user's program with its own operator: how deeply do the brackets of a text nest?
#include <algorithm>
#include <cstdio>
#include <rankwise/partition.hpp>
#include <rankwise/scan.hpp>
#include <rankwise/session.hpp>
#include <string_view>

struct Nesting {
  struct Value {
    int change;
    int deepest;
  };

  Value identity() const { return {0, 0}; }
  Value operator()(Value earlier, Value later) const {
    return {earlier.change + later.change, std::max(earlier.deepest, earlier.change + later.deepest)};
  }
};

int main(int argc, char** argv) {
  const rankwise::MpiSession session;
  const rankwise::Communicator comm;
  const std::string_view text = argc > 1 ? argv[1] : "";
  const rankwise::Range own = rankwise::block_range(std::ssize(text), comm.size(), comm.rank());

  const Nesting op;
  Nesting::Value total = op.identity();
  for (const char letter : text.substr(own.begin, own.size())) {
    total = op(total, letter == '(' ? Nesting::Value{1, 1} : Nesting::Value{-1, 0});
  }
  const Nesting::Value so_far = rankwise::inclusive_scan(comm, total, op);
  if (comm.rank() == comm.size() - 1) std::printf("%d\n", so_far.deepest);
}
