// Rank 0 parses the text and deals the nodes out as it goes, in runs of the preorder. It keeps only the path
// to the current node.
#include <cmath>

#include "io/output.hpp"
#include "io/table/cell.hpp"
#include "io/utf8.hpp"
#include "treesum/newick_parser.hpp"
#include "treesum/tree.hpp"

namespace rankwise::treesum {
namespace {

constexpr std::int64_t run_nodes = 1 << 14;

/// Nodes in the order in which they ended.
struct Parcel {
  Buffer<Range> subtrees;
  Buffer<double> lengths;
  TextColumn labels;

  void add(const NewickNode& node) {
    subtrees.push_back(node.subtree);
    lengths.push_back(node.length);
    labels.push_back(node.label);
  }

  auto fields() { return std::tie(subtrees, lengths, labels); }
};

/// This rank's runs of nodes, one for each round.
std::vector<Parcel> deal_nodes(const Communicator& comm, Job& job, SharedInput& input) {
  std::vector<Parcel> outgoing(comm.size());
  NewickParser parser(input.name(), [&](const NewickNode& node) {
    outgoing[node.subtree.begin / run_nodes % comm.size()].add(node);
  });
  std::vector<Parcel> runs;
  std::int64_t offset =
      input.head(byte_order_mark.size()) == byte_order_mark ? std::ssize(byte_order_mark) : 0;
  std::string text(comm.is_root() ? 1 << 20 : 0, '\0');
  for (std::size_t size = 1; size > 0; offset += static_cast<std::int64_t>(size)) {
    input.report_progress(job, offset);
    size = input.read(offset, text);
    broadcast(comm, size);
    agree(comm, [&] {
      if (comm.is_root()) size > 0 ? parser.parse(std::string_view(text).substr(0, size)) : parser.finish();
    });
    const Parcel own =
        std::move(all_to_all(comm, std::exchange(outgoing, std::vector<Parcel>(comm.size())))[0]);
    for (std::size_t k = 0; k < own.subtrees.size(); ++k) {
      const auto round = static_cast<std::size_t>(own.subtrees[k].begin / run_nodes / comm.size());
      if (round >= runs.size()) runs.resize(round + 1);
      runs[round].add({own.subtrees[k], own.labels[k], own.lengths[k]});
    }
  }
  runs.resize(all_reduce(comm, runs.size(), Max<std::size_t>{}));
  return runs;
}

std::string name_by_position(Range subtree) { return '#' + std::to_string(subtree.begin + 1); }

/// Such as 95, 0.87 or 98.5/100.
bool is_support(std::string_view label) {
  return label.find_first_not_of("0123456789./eE-") == std::string_view::npos;
}

void add_run(const Communicator& comm, const Parcel& run, Tree& tree) {
  std::vector<std::size_t> order(run.subtrees.size());
  for (std::size_t k = 0; k < order.size(); ++k) order[run.subtrees[k].begin % run_nodes] = k;
  Batch batch;
  batch.rows = order.size();
  TextColumn& ids = batch.texts.emplace_back();
  Buffer<double>& lengths = batch.numbers.emplace_back().reals;
  for (const std::size_t k : order) {
    run.labels[k].empty() ? ids.push_back(name_by_position(run.subtrees[k])) : ids.push_back(run.labels[k]);
    lengths.push_back(run.lengths[k]);
    tree.subtrees.push_back(run.subtrees[k]);
    tree.has_values |= !std::isnan(run.lengths[k]);
  }
  tree.nodes.add_round(comm, std::move(batch));
}

void drop_support_values(Tree& tree) {
  const Range* subtree = tree.subtrees.data();
  for (Batch& batch : tree.nodes.rounds()) {
    const TextColumn labels = std::exchange(batch.texts[0], {});
    for (std::size_t row = 0; row < batch.rows; ++row, ++subtree) {
      const bool is_dropped = subtree->size() > 1 && is_support(labels[row]);
      batch.texts[0].push_back(is_dropped ? name_by_position(*subtree) : labels[row]);
    }
  }
}

}  // namespace

bool is_newick(const std::string& name, std::string_view head) {
  if (head.starts_with(byte_order_mark)) head.remove_prefix(byte_order_mark.size());
  head.remove_prefix(std::min(head.find_first_not_of(" \t\r\n"), head.size()));
  if (head.starts_with("#NEXUS") || head.starts_with("#nexus"))
    throw bad_input(name + ": this is NEXUS; export the tree as Newick");
  const std::string extension = format_extension(name);
  if (extension == "nwk" || extension == "newick") return true;
  if (extension == "tsv" || extension == "csv") return false;
  std::string_view rest = head;
  while (rest.starts_with('[')) {
    rest.remove_prefix(std::min(rest.find(']'), rest.size() - 1) + 1);
    rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n"), rest.size()));
  }
  if (rest.starts_with('(')) return true;
  const std::size_t bracket = head.find('(');
  const std::string_view line =
      head.substr(std::min(bracket, head.size()), head.find_first_of("\r\n", bracket) - bracket);
  if (!line.ends_with(';') || std::ranges::count(head, ';') > 1 || line.find(',') == std::string_view::npos)
    return false;
  throw bad_input(name + ": this looks like Newick with other text before its first bracket; remove that");
}

std::unique_ptr<Tree> read_newick(const Communicator& comm, Job& job, SharedInput input) {
  auto tree = std::make_unique<Tree>(Schema{.name = input.name(), .columns = {}, .rows = {}});
  {
    const auto phase = job.enter(Phase::read);
    for (Parcel& run : deal_nodes(comm, job, input)) add_run(comm, std::exchange(run, {}), *tree);
  }
  tree->has_values = on_any_rank(comm, tree->has_values);
  if (tree->directory.emplace(comm, tree->nodes).has_repeats()) {
    drop_support_values(*tree);
    tree->directory.emplace(comm, tree->nodes).throw_if_repeats();
    job.note(input.name() +
             ": numbers on inner nodes repeat, so they were taken for support values and not for names");
  }
  return tree;
}

}  // namespace rankwise::treesum
