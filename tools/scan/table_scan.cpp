#include "scan/table_scan.hpp"

#include <fmt/core.h>

#include "io/spool.hpp"
#include "io/table/reader.hpp"
#include "scan/scanner.hpp"

namespace rankwise::scan {
namespace {

class TableScan {
 public:
  TableScan(const Communicator& comm, Job& job, const Request& request, TableFormat format,
            OrderedOutput& output)
      : comm_(comm),
        job_(job),
        settings_(request.settings),
        reader_(comm, job, request.input, request.table),
        plan_(make_plan(request, reader_.schema(), format, job)),
        writer_(open_table_writer(comm, job, output, plan_.output)) {
    reader_.select(plan_.selection);
    if (plan_.scanned_columns() > 0) scanner_.emplace(comm, settings_, plan_.scanned_columns());
    job_.record("columns", comm.is_root() ? static_cast<std::int64_t>(plan_.scanned_columns()) : 0);
  }

  void run() {
    settings_.reverse ? run_backward() : run_forward();
    writer_->finish();
  }

 private:
  void run_forward() {
    while (reader_.read(batch_)) {
      scan_batch();
      reader_.throw_if_faulty();
      writer_->write(batch_);
    }
  }

  /// The first result needs the last row, so each rank keeps its rounds in a spool.
  void run_backward() {
    Spool spool;
    const auto spooling = [&](Phase phase, const auto& work) {
      const auto scope = job_.enter(phase);
      agree(comm_, work);
    };
    while (reader_.read(batch_)) spooling(Phase::read, [&] { spool.append(batch_); });
    for (std::size_t round = spool.size(); round-- > 0;) {
      spooling(Phase::read, [&] { spool.read(round, batch_); });
      for (std::size_t slot = 0; slot < batch_.numbers.size(); ++slot) {
        if (reader_.is_real(slot)) batch_.numbers[slot].make_real();
      }
      scan_batch();
      spooling(Phase::write, [&] { spool.replace(round, batch_); });
    }
    for (std::size_t round = 0; round < spool.size(); ++round) {
      spooling(Phase::write, [&] { spool.read(round, batch_); });
      writer_->write(batch_);
    }
  }

  /// Leaves just the columns to be written.
  void scan_batch() {
    job_.count("rows", static_cast<std::int64_t>(batch_.rows));
    if (!scanner_) return;
    const TextColumn* keys = plan_.key_slot ? &batch_.texts[*plan_.key_slot] : nullptr;
    scanner_->scan(std::span(batch_.numbers).subspan(plan_.kept_numbers), keys,
                   std::bind_front(&TableScan::describe_overflow, this), batch_.is_known_finite);
    if (!plan_.keeps_texts) batch_.texts.clear();
    if (settings_.operation == Operation::affine) batch_.numbers.erase(batch_.numbers.end() - 2);
  }

  std::string describe_overflow(std::size_t row, std::size_t column, bool is_real) const {
    const Schema& schema = reader_.schema();
    const bool one_lane =
        settings_.operation == Operation::affine || settings_.operation == Operation::matmul;
    const std::string what =
        one_lane ? "result" : "of " + schema.label(plan_.selection.numbers[plan_.kept_numbers + column]);
    return fmt::format("{}: the {} {} overflows {}", schema.place(batch_.line_of(row)),
                       name_of(settings_.operation), what,
                       is_real ? "float64; rescale the values"
                               : "a signed 64-bit integer; use --float to round it, or --mod");
  }

  const Communicator& comm_;
  Job& job_;
  const Settings& settings_;
  TableReader reader_;
  Plan plan_;
  std::unique_ptr<TableWriter> writer_;
  std::optional<Scanner> scanner_;  ///< none for an empty input
  Batch batch_;
};

}  // namespace

void scan_table(const Communicator& comm, Job& job, const Request& request, TableFormat format,
                OrderedOutput& output) {
  check_request(request);
  TableScan(comm, job, request, format, output).run();
}

}  // namespace rankwise::scan
