#include "align/driver/pairing.hpp"
#include "align/scoring/nucleotides.hpp"
#include "align/settings.hpp"
#include "cli/tool.hpp"

using namespace rankwise;
using namespace rankwise::align;

namespace {

/// Picks the scoring by the first records' letters, and holds both files to the letters that it can score.
Scoring settle_scoring(Context& context, const Settings& settings, RecordReader& queries,
                       RecordReader& targets) {
  const bool protein = !are_nucleotides(queries.first_letters() + targets.first_letters());
  if (protein && settings.both_strands) {
    const RecordReader& reader = are_nucleotides(queries.first_letters()) ? targets : queries;
    const std::string letters = reader.first_letters();
    throw bad_input(reader.name() + ": record 1 has the letter " +
                    letters[letters.find_first_not_of(nucleotide_codes)] +
                    ", so it is protein, which has no reverse complement; leave out --both-strands");
  }
  Scoring scoring = choose_scoring(context.comm, settings.scoring, settings.mode, protein);
  queries.restrict_letters(alphabet_for(scoring, settings.both_strands));
  targets.restrict_letters(alphabet_for(scoring, false));
  if (!scoring.matrix && scoring.mismatch > scoring.match) {
    context.job.note("a mismatch scores more than a match; --mismatch is a score, so a penalty is negative");
  }
  return scoring;
}

void run(Context& context, const Settings& settings) {
  const Communicator& comm = context.comm;
  Job& job = context.job;
  const Format& format = settings.format_for(context.output_path);

  RecordReader query_reader(comm, job, settings.query_path);
  RecordReader target_reader(comm, job, settings.target_path);
  const Scoring scoring = settle_scoring(context, settings, query_reader, target_reader);

  RecordQueue queries(comm, job, query_reader);
  RecordQueue targets(comm, job, target_reader);

  Aligner aligner(scoring, settings.mode);
  Dealer dealer(comm, job, aligner, settings.algorithm);
  Reporter reporter(comm, job, dealer, {&format, settings.selection, settings.both_strands},
                    [&](std::string_view text) { context.output.write(text); });
  const Pairing pairing = {comm, job, queries, targets, reporter};
  settings.zip ? align_zipped(pairing) : align_all(pairing);

  for (const RecordReader* reader : {&query_reader, &target_reader}) {
    if (reader->records_read() == 0) job.note(reader->name() + " has no records");
  }
  job.count("queries", comm.is_root() ? queries.taken() : 0);
  job.count("targets", comm.is_root() ? targets.taken() : 0);
  aligner.report(job);
}

}  // namespace

int main(int argc, char** argv) {
  Settings settings;
  return run_tool(
      argc, argv,
      {.name = "rw-align",
       .summary = "Finds optimal pairwise alignments of DNA, RNA or protein sequences.",
       .options = settings.options(),
       .examples = {"rw-align data/gene-a.fa data/gene-b.fa --format pair",
                    "rw-align data/reads.fq data/genes.fa --mode infix --both-strands --best 1 --format sam",
                    "mpirun -np 2 rw-align data/protein.faa data/proteins.faa --mode local --best 3"},
       .run = [&](Context& context) { run(context, settings); }});
}
