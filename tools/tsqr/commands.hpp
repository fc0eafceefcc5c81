// The subcommands. Each is collective, makes one pass over its input, and then works on the triangle R.
#pragma once

#include "cuda/gpu.hpp"
#include "io/table/schema.hpp"
#include "io/table/writer.hpp"

namespace rankwise::tsqr {

struct Request {
  std::string matrix = "-";
  std::vector<std::string> columns;
  TableOptions table;

  std::string q_path;
  std::string u_path;
  std::string v_path;
  bool center = false;
  bool scale = false;
  std::string right_sides;
  std::string response;
  bool no_intercept = false;
};

struct Session {
  const Communicator& comm;
  Job& job;
  OrderedOutput& output;
  TableFormat format;
  const cuda::Gpu* gpu = nullptr;
};

void qr(const Session& session, const Request& request);
void svd(const Session& session, const Request& request);
void lstsq(const Session& session, const Request& request);
void regress(const Session& session, const Request& request);

}  // namespace rankwise::tsqr
