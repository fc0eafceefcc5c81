#include "io/table/reader.hpp"

#include <fmt/core.h>

#include <map>

#include "io/output.hpp"
#include "io/table/matrix_market.hpp"
#include "io/table/npy_header.hpp"
#include "rankwise/collectives.hpp"

namespace rankwise {
namespace {

/// One rank does best with a chunk that stays in its cache. More ranks do best to meet less often.
std::size_t default_chunk_bytes(const Communicator& comm) { return comm.size() == 1 ? 256U << 10 : 1U << 20; }

}  // namespace

TableReader::TableReader(const Communicator& comm, Job& job, const std::string& path,
                         const TableOptions& options, std::size_t chunk_bytes)
    : TableReader(comm, job, SharedInput(comm, path), options, chunk_bytes) {}

TableReader::TableReader(const Communicator& comm, Job& job, SharedInput input, const TableOptions& options,
                         std::size_t chunk_bytes)
    : comm_(comm),
      job_(job),
      input_(std::move(input)),
      skip_missing_(options.skip_missing),
      as_float_(options.as_float),
      chunk_bytes_(chunk_bytes > 0 ? chunk_bytes : default_chunk_bytes(comm)) {
  const auto phase = job_.enter(Phase::read);
  const std::string head = input_.head(32);
  const bool is_npy = head.starts_with(npy_magic);
  if (!is_npy && format_extension(input_.name()) == "npy") {
    throw bad_input(input_.name() + ": this does not start as a .npy file does; save it again, or rename it");
  }
  source_ = is_npy                   ? open_npy(comm, job, input_)
            : is_matrix_market(head) ? open_matrix_market(comm, job, input_)
                                     : open_text(comm, job, input_, options);
  if (schema().is_complex && !options.complex)
    throw bad_input(input_.name() +
                    ": the values are complex, which this operation cannot use; give real ones");
  position_ = source_->first_position();
  line_ = source_->first_line();
}

void TableReader::select(Selection selection) {
  const std::vector<std::size_t> numbers = std::exchange(selection.numbers, {});
  distinct_ = std::move(selection);
  if (as_float_) distinct_.type = NumberType::real;
  std::map<std::size_t, std::size_t> slots;
  for (const std::size_t column : numbers) {
    const auto [slot, is_new] = slots.emplace(column, slots.size());
    first_use_.push_back(slot->second);
    if (!is_new) continue;
    distinct_.numbers.push_back(column);
    is_real_.push_back(distinct_.starts_real(schema().columns[column]));
  }
  source_->select(distinct_);
}

bool TableReader::read(Batch& batch) {
  const auto phase = job_.enter(Phase::read);
  throw_if_faulty();
  if (ended_) {
    note_skipped(std::exchange(skipped_rows_, 0), "row", "with missing values");
    note_skipped(std::exchange(comments_, 0), "comment", "among the rows; quote a cell that starts with #");
    return false;
  }
  clear(batch);
  const ChunkReport mine =
      source_->read_chunk({distinct_, is_real_, skip_missing_, position_, chunk_bytes_}, batch);
  const std::vector<ChunkReport> reports = all_gather(comm_, mine);
  int accepted = 0;
  for (bool goes_on = true; goes_on && accepted < comm_.size() && reports[accepted].begin == position_;
       ++accepted) {
    goes_on = accept(reports[accepted], accepted == comm_.rank() ? &batch : nullptr);
  }
  if (comm_.rank() >= accepted) clear(batch);
  if (skip_missing_) job_.count("skipped_rows", comm_.rank() < accepted ? mine.skipped_rows : 0);
  copy_repeated_columns(batch);
  return true;
}

void TableReader::note_skipped(std::int64_t count, std::string_view what, std::string_view why) {
  if (count > 0)
    job_.note(fmt::format("{}: skipped {} {}{} {}", schema().name, count, what, count > 1 ? "s" : "", why));
}

void TableReader::throw_if_faulty() const {
  if (fault_) throw Error(*fault_);
}

void TableReader::clear(Batch& batch) const {
  batch.numbers.resize(distinct_.numbers.size());
  batch.texts.resize(distinct_.texts.size());
  batch.extra_lines.clear();
  batch.truncate(0);
}

/// Moves past one rank's chunk, and says whether the round goes on. `own` is null unless it is this rank's.
bool TableReader::accept(const ChunkReport& report, Batch* own) {
  if (own != nullptr) {
    own->first_line = line_;
    for (std::size_t slot = 0; slot < is_real_.size(); ++slot) {
      if (is_real_[slot]) own->numbers[slot].make_real();
    }
  }
  const Fault* fault = report.faults.empty() ? nullptr : &report.faults.front();
  for (const ChunkReport::Turn& turn : report.turns) {
    if (!is_real_[turn.slot] && !turn.faults.empty()) {
      fault = &turn.faults.front();
      if (own != nullptr) own->truncate(turn.row);
      break;
    }
    is_real_[turn.slot] = true;
  }
  if (fault != nullptr) {
    fault_ = bad_input(fmt::format("{}: {}", schema().place(line_ + fault->line), fault->message));
    return false;
  }
  position_ = report.end;
  line_ += report.lines;
  skipped_rows_ += report.skipped_rows;
  comments_ += report.comments;
  ended_ = report.ends_input;
  if (report.cut_short) fault_ = capture_error([&] { source_->read_further(line_); });
  return !ended_ && !report.cut_short;
}

void TableReader::copy_repeated_columns(Batch& batch) const {
  batch.numbers.resize(first_use_.size());
  for (std::size_t slot = first_use_.size(); slot-- > 0;) {
    if (first_use_[slot] != slot) batch.numbers[slot] = batch.numbers[first_use_[slot]];
  }
}

}  // namespace rankwise
