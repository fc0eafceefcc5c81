#pragma once

#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "align/driver/dealer.hpp"
#include "align/driver/selection.hpp"
#include "align/output/formats.hpp"

namespace rankwise::align {

struct Request {
  const Format* format = &tsv_format;
  Selection selection{};
  bool both_strands = false;

  /// Whether a query's hits are compared with each other.
  bool ranks_hits() const { return selection.best || format->is_sam; }

  /// Whether scores decide what is written. A query's lone target needs no ranking.
  bool needs_scores(bool lone_target) const {
    return both_strands || selection.min_score || (ranks_hits() && !lone_target);
  }
};

/// Takes hits from records to output text. Pairs are scored first if that decides which are traced back.
/// Every member is collective, and the ranks' hits are written in rank order.
class Reporter {
 public:
  /// Collective: appends each rank's text, in rank order.
  using Sink = std::function<void(std::string_view)>;

  Reporter(const Communicator& comm, Job& job, Dealer& dealer, const Request& request, Sink sink)
      : comm_(comm), job_(job), dealer_(dealer), request_(request), sink_(std::move(sink)) {}

  const Request& request() const { return request_; }

  /// Completes the header, so for SAM it must come before any hit. It may rename targets.
  void list_targets(std::span<Share> targets);

  /// Comes before any hit on these queries is made.
  void add_strands(Share& queries) const;

  /// Selects and writes, where `hits` has all `per_query` hits of each query in turn.
  void report_queries(const Share& queries, std::span<Hit> hits, std::size_t per_query);

  /// Sets each hit's score and strand.
  void score(std::span<Hit> hits);

  /// Appends what is to be written for a query, given all its scored hits. Not collective.
  void conclude(const Record& query, std::span<const Hit> hits, std::vector<Hit>& kept) const;

  /// `scored` says that the hits have been through `score`.
  void write(std::span<const Hit> hits, bool scored);

 private:
  void write_slice(std::span<const Hit> hits, bool scored);
  void emit(const std::function<void()>& fill_text);

  const Communicator& comm_;
  Job& job_;
  Dealer& dealer_;
  Request request_;
  Sink sink_;
  std::vector<Pair> pairs_;
  std::vector<Hit> kept_;
  Text text_;
  bool started_ = false;
};

}  // namespace rankwise::align
