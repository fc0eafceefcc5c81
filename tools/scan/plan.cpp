#include "scan/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "scan/kernel.hpp"

namespace rankwise::scan {
namespace {

NumberType number_type(const Request& request) {
  if (request.settings.modulus) return NumberType::residue;
  if (is_bitwise(request.settings.operation)) return NumberType::integer;
  return request.as_float ? NumberType::real : NumberType::as_written;
}

void check_column_count(Operation operation, std::size_t count, const Schema& schema) {
  const bool is_square = matrix_order(count) * matrix_order(count) == count;
  const char* needed = operation == Operation::affine && count != 2 ? "two columns, a and b"
                       : operation == Operation::matmul && !is_square
                           ? "1, 4, 9, ... columns, a square matrix"
                           : nullptr;
  if (needed == nullptr) return;
  throw bad_input(fmt::format("{}: --op {} needs {}, but has {}; choose them with --columns", schema.name,
                              name_of(operation), needed, count));
}

void keep_all_columns(Plan& plan, const Schema& schema) {
  std::vector<std::size_t> all(schema.columns.size());
  std::iota(all.begin(), all.end(), 0);
  Selection& selection = plan.selection;
  if (plan.output.format != TableFormat::npy) {
    plan.keeps_texts = true;
    plan.key_slot = selection.key;
    selection.texts = all;
    return;
  }
  for (const std::size_t column : all) {
    if (schema.columns[column].kind != ColumnInfo::Kind::text) continue;
    throw bad_input(fmt::format("{}: {} is text, which .npy cannot hold; append to .csv or .tsv instead",
                                schema.name, schema.label(column)));
  }
  if (selection.type == NumberType::residue) {
    throw bad_input(
        "--mod would reduce the columns that --append keeps in .npy; append to .csv or .tsv instead");
  }
  plan.kept_numbers = all.size();
  selection.numbers.insert(selection.numbers.begin(), all.begin(), all.end());
}

std::vector<std::string> header_of(const Request& request, const Schema& schema,
                                   std::span<const std::size_t> results) {
  std::vector<std::string> header;
  if (request.append) {
    for (const ColumnInfo& column : schema.columns) header.push_back(column.name);
  }
  for (const std::size_t column : results) {
    const std::string& name = schema.columns[column].name;
    const std::string shown = name.empty() ? std::to_string(column + 1) : name;
    header.push_back(request.append ? fmt::format("{}_{}", shown, name_of(request.settings.operation))
                                    : shown);
  }
  return header;
}

void describe_output(Plan& plan, const Request& request, const Schema& schema) {
  const Selection& selection = plan.selection;
  const bool is_affine = request.settings.operation == Operation::affine;
  const auto results = std::span(selection.numbers).last(is_affine ? 1 : plan.scanned_columns());
  TablePlan& output = plan.output;
  if (schema.has_header) output.header = header_of(request, schema, results);
  output.unsigned_integers = request.settings.modulus > 1ULL << 63;
  output.columns = plan.kept_numbers + results.size();
  output.is_vector = output.columns == 1 && (schema.is_vector || schema.columns.size() > 1);
  if (!request.table.skip_missing) output.rows = schema.rows;
  const bool is_real = std::ranges::any_of(
      selection.numbers, [&](std::size_t column) { return selection.starts_real(schema.columns[column]); });
  if (is_real || schema.is_array || selection.type != NumberType::as_written) output.is_real = is_real;
}

}  // namespace

void check_request(const Request& request) {
  const Operation operation = request.settings.operation;
  if (request.settings.modulus && (is_bitwise(operation) || is_min_or_max(operation))) {
    throw bad_input(
        fmt::format("--mod goes with sum, prod, affine and matmul, not with {}", name_of(operation)));
  }
  if (request.as_float && number_type(request) != NumberType::real) {
    throw bad_input("--float goes with neither --mod nor a bitwise operation, which need integers");
  }
}

Plan make_plan(const Request& request, const Schema& schema, TableFormat format, Job& job) {
  Plan plan;
  plan.output.format = format;
  if (schema.columns.empty()) {
    plan.output.is_vector = true;
    return plan;
  }
  Selection& selection = plan.selection;
  if (!request.restart_on.empty()) {
    selection.key = schema.find(request.restart_on);
    selection.texts = {*selection.key};
    plan.key_slot = 0;
  }
  selection.numbers = schema.choose(request.columns, selection.texts, job);
  selection.type = number_type(request);
  selection.modulus = request.settings.modulus.value_or(0);
  check_column_count(request.settings.operation, selection.numbers.size(), schema);
  if (request.append) keep_all_columns(plan, schema);
  describe_output(plan, request, schema);
  return plan;
}

}  // namespace rankwise::scan
