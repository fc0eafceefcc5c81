// The formats with one line for each pair: TSV and PAF.
#include "align/output/cigar.hpp"
#include "align/output/formats.hpp"

namespace rankwise::align {
namespace {

Text& operator<<(Text& text, Range range) { return text << range.begin << '\t' << range.end; }

Text& write_names_and_score(Text& text, const Hit& hit, const Alignment& alignment) {
  return text << hit.query->name << '\t' << hit.target->name << '\t' << alignment.score;
}

void write_score(Text& text, const Hit& hit, const Alignment& alignment) {
  write_names_and_score(text, hit, alignment) << '\n';
}

void write_tsv(Text& text, const Hit& hit, const Alignment& alignment) {
  write_names_and_score(text, hit, alignment) << '\t' << hit.strand() << '\t';
  text << hit.forward(alignment.query) << '\t' << alignment.target << '\t';
  text << count_columns(alignment.cigar).identity() << '\t' << alignment.cigar;
  if (alignment.cigar.empty()) text << '*';
  text << '\n';
}

void write_paf(Text& text, const Hit& hit, const Alignment& alignment) {
  const ColumnCounts columns = count_columns(alignment.cigar);
  text << hit.query->name << '\t' << hit.query->letters.size() << '\t' << hit.forward(alignment.query)
       << '\t';
  text << hit.strand() << '\t';
  text << hit.target->name << '\t' << hit.target->letters.size() << '\t' << alignment.target << '\t';
  text << columns.identical << '\t' << columns.all << "\t255\tAS:i:" << alignment.score
       << "\tNM:i:" << columns.edits();
  if (!alignment.cigar.empty()) text << "\tcg:Z:" << alignment.cigar;
  text << '\n';
}

}  // namespace

constexpr Format scores_format = {"query\ttarget\tscore\n", write_score, Detail::score_only};
constexpr Format tsv_format = {
    "query\ttarget\tscore\tstrand\tquery_start\tquery_end\ttarget_start\ttarget_end\tidentity\tcigar\n",
    write_tsv};
constexpr Format paf_format = {"", write_paf};

}  // namespace rankwise::align
