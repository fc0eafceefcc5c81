#include "treesum/directory.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "io/table/cell.hpp"

namespace rankwise::treesum {
namespace {

std::uint64_t scaled(std::uint64_t hash, std::uint64_t range) {
  return static_cast<std::uint64_t>(__uint128_t{hash} * range >> 64);
}

}  // namespace

Directory::Key Directory::key_of(std::string_view id) {
  const XXH128_hash_t hash = XXH3_128bits(id.data(), id.size());
  return {hash.high64, hash.low64};
}

int Directory::owner_of(Key key) const { return static_cast<int>(scaled(key.high, comm_.size())); }

std::size_t Directory::home_of(Key key) const { return scaled(key.low, slots_.size()); }

/// The slot that holds the key, or the free one where it would go.
std::size_t Directory::slot_of(Key key) const {
  std::size_t slot = home_of(key);
  while (slots_[slot].node.exists() && slots_[slot].key != key)
    slot = slot + 1 < slots_.size() ? slot + 1 : 0;
  return slot;
}

/// Probes often run into the next cache line, which is fetched here.
const Directory::Entry* Directory::first_probes(Key key) const {
  const std::size_t home = home_of(key);
  __builtin_prefetch(&slots_[std::min(home + 3, slots_.size() - 1)]);
  return &slots_[home];
}

// Hashes fall so evenly that no rank's table can fill.
Directory::Directory(const Communicator& comm, const Rows& nodes)
    : comm_(comm), nodes_(nodes), slots_(nodes.total() / comm.size() * 7 / 4 + 1024, {{}, Handle::none()}) {
  const auto write = [&](std::int64_t i, auto send) {
    const Key key = key_of(nodes.text(0, i));
    send(owner_of(key), {key, Handle(comm.rank(), i)});
  };
  tell<Entry>(
      comm, nodes.size(), write, [&](const Entry& entry) { return first_probes(entry.key); },
      [&](const Entry& entry) {
        Entry& slot = slots_[slot_of(entry.key)];
        has_repeats_ |= slot.node.exists();
        slot = entry;
      });
  has_repeats_ = on_any_rank(comm, has_repeats_);
}

LargeArray<Handle> Directory::find(const Rows& rows, std::size_t column, std::size_t dropped_bytes) const {
  LargeArray<Handle> found(rows.size());
  const auto write = [&](std::int64_t i, auto send) {
    const std::string_view id = rows.text(column, i);
    const Key key = key_of(id.substr(0, id.size() - dropped_bytes));
    send(owner_of(key), key);
  };
  ask<Key>(
      comm_, rows.size(), write, [&](Key key) { return first_probes(key); },
      [&](Key key) { return slots_[slot_of(key)].node; },
      [&](std::int64_t i, Handle node) { found[i] = node; });
  return found;
}

// Which node of an id the table kept depends on the rank count, so that node learns the id's first row.
void Directory::throw_if_repeats() const {
  if (!has_repeats_) return;
  struct Claim {
    std::int64_t keeper;
    std::int64_t row;
  };
  const LargeArray<Handle> keepers = find(nodes_, 0);
  LargeArray<std::int64_t> first_rows(nodes_.size(), INT64_MAX);
  tell<Claim>(
      comm_, nodes_.size(),
      [&](std::int64_t i, auto send) { send(keepers[i].rank(), {keepers[i].index(), nodes_.number(i)}); },
      [&](Claim claim) { return &first_rows[claim.keeper]; },
      [&](Claim claim) { first_rows[claim.keeper] = std::min(first_rows[claim.keeper], claim.row); });
  std::optional<std::int64_t> repeat;
  fetch(
      comm_, first_rows, nodes_.size(), [&](std::int64_t i) { return keepers[i]; },
      [&](std::int64_t i, std::int64_t first_row) {
        if (first_row != nodes_.number(i)) keep_least(repeat, i);
      });
  nodes_.fault_first(comm_, repeat, [&](std::int64_t i) {
    return "the id " + quote_for_message(nodes_.text(0, i)) + " is repeated; give each node its own";
  });
}

}  // namespace rankwise::treesum
