// Finds nodes by id, in a hash table spread over the ranks. An id is known by its 128-bit hash, so that only
// messages of one size travel. Among a trillion ids, the chance that any two share a hash is below 1e-14.
#pragma once

#include "io/large_array.hpp"
#include "treesum/remote.hpp"
#include "treesum/rows.hpp"

namespace rankwise::treesum {

/// All members are collective.
class Directory {
 public:
  Directory(const Communicator& comm, const Rows& nodes);

  bool has_repeats() const { return has_repeats_; }

  /// Names the first node whose id came before.
  void throw_if_repeats() const;

  /// For each of the `rows`, the node that its text in `column` names, less its last bytes, or none.
  LargeArray<Handle> find(const Rows& rows, std::size_t column, std::size_t dropped_bytes = 0) const;

 private:
  struct Key {
    std::uint64_t high;
    std::uint64_t low;

    bool operator==(const Key&) const = default;
  };

  struct Entry {
    Key key;
    Handle node;
  };

  static Key key_of(std::string_view id);
  int owner_of(Key key) const;
  std::size_t home_of(Key key) const;
  std::size_t slot_of(Key key) const;
  const Entry* first_probes(Key key) const;

  const Communicator& comm_;
  const Rows& nodes_;
  LargeArray<Entry> slots_;
  bool has_repeats_ = false;
};

}  // namespace rankwise::treesum
