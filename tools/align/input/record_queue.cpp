#include "align/input/record_queue.hpp"

#include <algorithm>
#include <cmath>

#include "rankwise/collectives.hpp"
#include "rankwise/partition.hpp"

namespace rankwise::align {
namespace {

/// Indices in the file, from 0.
Range indices_of(const Records& records) {
  return {records.entries.front().place.number - 1, records.entries.back().place.number};
}

}  // namespace

RecordQueue::RecordQueue(const Communicator& comm, Job& job, RecordReader& reader, std::int64_t round_bytes)
    : comm_(comm), job_(job), reader_(reader), round_bytes_(round_bytes) {
  read(1);
  mean_record_bytes_ = std::max(1.0, static_cast<double>(reader_.bytes_read()));
}

std::int64_t RecordQueue::round_size() const {
  // The bookkeeping for a record outweighs a very short one.
  const double weight = std::max(mean_record_bytes_, static_cast<double>(sizeof(Record)));
  return comm_.size() * std::max<std::int64_t>(1, std::llround(static_cast<double>(round_bytes_) / weight));
}

std::int64_t RecordQueue::prepare(std::int64_t wanted) {
  const auto phase = job_.enter(Phase::read);
  const std::int64_t most = round_bytes_ * comm_.size();
  for (std::int64_t enough = wanted; waiting() < enough && reader_.has_more();
       enough = std::min<std::int64_t>(wanted, comm_.size())) {
    const double lacking_bytes = static_cast<double>(wanted - waiting()) * mean_record_bytes_;
    read(std::clamp<std::int64_t>(std::llround(lacking_bytes), most / 16 + 1, most));
  }
  if (waiting() == 0) reader_.throw_if_faulty();
  return std::min(wanted, waiting());
}

void RecordQueue::read(std::int64_t bytes) {
  const std::int64_t records_before = reader_.records_read();
  const std::int64_t bytes_before = reader_.bytes_read();
  Records records = reader_.read(bytes);
  if (records.size() > 0) parsed_here_.push_back(std::make_shared<Records>(std::move(records)));
  if (const std::int64_t count = reader_.records_read() - records_before; count > 0) {
    mean_record_bytes_ =
        static_cast<double>(reader_.bytes_read() - bytes_before) / static_cast<double>(count);
  }
}

Share RecordQueue::take(std::int64_t count) {
  const auto phase = job_.enter(Phase::read);
  const Range own = block_range(count, comm_.size(), comm_.rank());
  Share share;
  share.records.resize(own.size());
  const auto place = [&](const Record& record) {
    share.records[record.place.number - 1 - taken_ - own.begin] = record;
  };

  std::vector<Records> outgoing(comm_.size());
  for (const auto& records : parsed_here_) {
    const Range held = indices_of(*records);
    // A share may live long, so it holds on to a piece only if it uses most of it, and otherwise copies.
    const std::int64_t used = std::min(held.end, taken_ + own.end) - std::max(held.begin, taken_ + own.begin);
    const bool borrow = 2 * used > held.size();
    if (borrow) share.storage.push_back(records);
    for (int rank = 0; rank < comm_.size(); ++rank) {
      const Range block = block_range(count, comm_.size(), rank);
      const std::int64_t end = std::min(held.end, taken_ + block.end);
      for (std::int64_t index = std::max(held.begin, taken_ + block.begin); index < end; ++index) {
        const Record record = (*records)[index - held.begin];
        borrow&& rank == comm_.rank() ? place(record) : outgoing[rank].append(record);
      }
    }
  }
  for (Records& incoming : all_to_all(comm_, std::move(outgoing))) {
    const Records& kept = share.keep(std::move(incoming));
    for (std::int64_t i = 0; i < kept.size(); ++i) place(kept[i]);
  }
  taken_ += count;
  std::erase_if(parsed_here_, [&](const auto& records) { return indices_of(*records).end <= taken_; });
  return share;
}

double RecordQueue::estimated_total() const {
  const double fraction = reader_.fraction_read();
  return fraction > 0 ? static_cast<double>(reader_.records_read()) / fraction : 0;
}

void replicate(const Communicator& comm, const Share& own, Share& all) {
  for (Records& records : all_gather(comm, own.packed())) all.append(std::move(records));
}

}  // namespace rankwise::align
