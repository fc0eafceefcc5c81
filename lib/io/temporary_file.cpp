#include "io/temporary_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <filesystem>
#include <random>

#include "io/file.hpp"

namespace rankwise {
namespace {

namespace fs = std::filesystem;

// A fixed array of atomics, because a signal handler reads it.
std::array<std::atomic<const char*>, 16> live_paths;

void swap_live_path(const char* from, const char* to) {
  for (auto& slot : live_paths) {
    const char* expected = from;
    if (slot.compare_exchange_strong(expected, to)) return;
  }
}

void clean_up_and_die(int signal_number) {
  TemporaryFile::remove_all();
  std::raise(signal_number);
}

void clean_up_on_fatal_signals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGPIPE}) {
    struct sigaction action = {};
    sigaction(signal_number, nullptr, &action);
    if (action.sa_handler != SIG_DFL) continue;  // ignored under nohup, or already handled
    action.sa_handler = clean_up_and_die;
    action.sa_flags = static_cast<int>(SA_RESETHAND);
    sigaction(signal_number, &action, nullptr);
  }
}

/// Unlike fs::canonical, this also follows a link to a file that does not exist yet.
fs::path follow_links(fs::path path) {
  constexpr int most_links = 40;
  std::error_code ignored;
  for (int links = 0; links < most_links && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path, ignored);
  }
  return fs::absolute(path);
}

}  // namespace

TemporaryFile::TemporaryFile(const std::string& destination)
    : name_(destination), destination_(follow_links(destination)) {
  struct stat old = {};
  const bool replaces = stat(destination_.c_str(), &old) == 0;
  if (replaces && access(destination_.c_str(), W_OK) != 0) throw write_error(name_);

  std::random_device random;
  path_ = fs::path(destination_).replace_filename(fmt::format(".rankwise-{:08x}{:08x}", random(), random()));
  clean_up_on_fatal_signals();
  const mode_t mode = replaces ? (old.st_mode & ACCESSPERMS) | S_IWUSR : DEFFILEMODE;
  const int descriptor = open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
  if (descriptor < 0) throw write_error(name_);
  swap_live_path(nullptr, path_.c_str());
  if (replaces) fchmod(descriptor, mode);  // the umask may have narrowed it
  close(descriptor);
}

std::unique_ptr<TemporaryFile> TemporaryFile::share(std::string path) {
  std::unique_ptr<TemporaryFile> file(new TemporaryFile);
  file->path_ = std::move(path);
  clean_up_on_fatal_signals();
  swap_live_path(nullptr, file->path_.c_str());
  return file;
}

TemporaryFile::~TemporaryFile() {
  unlink(path_.c_str());
  swap_live_path(path_.c_str(), nullptr);
}

void TemporaryFile::replace_destination() {
  if (std::rename(path_.c_str(), destination_.c_str()) != 0) throw write_error(name_);
}

void TemporaryFile::remove_all() {
  for (const auto& slot : live_paths) {
    if (const char* path = slot.load()) unlink(path);
  }
}

}  // namespace rankwise
