#pragma once

#include <optional>
#include <string>
#include <vector>

#include "align/driver/dealer.hpp"
#include "align/driver/selection.hpp"
#include "align/output/formats.hpp"
#include "align/scoring/choice.hpp"
#include "cli/options.hpp"

namespace rankwise::align {

/// The command line.
struct Settings {
  std::string query_path;
  std::string target_path;
  Mode mode = Mode::global;
  bool zip = false;
  bool score_only = false;
  ScoringOptions scoring;
  bool both_strands = false;
  Selection selection;
  const Format* format = nullptr;
  Algorithm algorithm = Algorithm::automatic;

  /// Options that store into this object.
  std::vector<Option> options();

  const Format& format_for(const std::string& output_path) const;
};

}  // namespace rankwise::align
