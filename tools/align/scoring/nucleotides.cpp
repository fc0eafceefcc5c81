#include "align/scoring/nucleotides.hpp"

#include <algorithm>
#include <array>

namespace rankwise::align {
namespace {

using Complements = std::array<char, 256>;

constexpr Complements complements(char partner_of_a) {
  Complements table{};
  for (std::size_t i = 0; i < nucleotide_codes.size(); ++i) table[nucleotide_codes[i]] = complement_codes[i];
  table['A'] = partner_of_a;
  return table;
}

constexpr Complements dna_complements = complements('T');
constexpr Complements rna_complements = complements('U');

}  // namespace

void add_reverse_complements(Share& share, bool rna) {
  std::size_t total = 0;
  for (const Record& record : share.records) total += record.letters.size();
  char* next = share.keep(std::string(total, '\0')).data();
  for (Record& record : share.records) {
    const std::string_view letters = record.letters;
    const bool is_rna = rna ? letters.find('T') == std::string_view::npos : looks_like_rna(letters);
    const Complements& table = is_rna ? rna_complements : dna_complements;
    record.reverse_complement = {next, letters.size()};
    next = std::transform(letters.rbegin(), letters.rend(), next,
                          [&](std::uint8_t letter) { return table[letter]; });
  }
}

}  // namespace rankwise::align
