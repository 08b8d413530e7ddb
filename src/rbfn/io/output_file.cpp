#include "rbfn/io/output_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <random>

#include "rbfn/core/error.hpp"
#include "rbfn/core/held_signals.hpp"
#include "rbfn/tables/text.hpp"

namespace rbfn::internal {
namespace {

/// Follows links, also to a file that does not exist yet, but not through an open descriptor's.
std::filesystem::path link_target(std::filesystem::path path,
                                  const std::filesystem::path& descriptors) {
  constexpr int kMostLinks = 40;
  std::error_code error;
  for (int links = 0; links < kMostLinks; ++links) {
    path = weakly_canonical(absolute(path).parent_path(), error) / path.filename();
    if (path.parent_path() == descriptors || !is_symlink(path, error)) {
      break;
    }
    path = path.parent_path() / read_symlink(path, error);
  }
  return path;
}

std::filesystem::path temporary_beside(const std::filesystem::path& file) {
  return file.parent_path() / fmt::format(".rbfn-{:08x}.tmp", std::random_device{}());
}

bool copy_contents(int from, const std::filesystem::path& to) {
  const int copy = open(to.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
  const off_t size = lseek(from, 0, SEEK_END);
  // Reserving the space first keeps an earlier file whole on a full disk.
  bool copied = copy >= 0 && (size == 0 || (errno = posix_fallocate(copy, 0, size)) == 0);
  for (off_t done = 0; copied && done < size;) {
    copied = sendfile(copy, from, &done, size - done) > 0;
  }
  copied = copied && ftruncate(copy, size) == 0 && fsync(copy) == 0;
  return copy >= 0 && close(copy) == 0 && copied;
}

}  // namespace

OutputFile::OutputFile(std::filesystem::path path) : path_(std::move(path)) {
  std::error_code ignored;
  const auto descriptors = std::filesystem::canonical("/proc/self/fd", ignored);
  const std::filesystem::path target = link_target(path_, descriptors);
  struct stat earlier{};
  const bool exists = stat(path_.c_str(), &earlier) == 0;
  if (!exists && errno != ENOENT && path_ != "-") {
    fail();
  }
  int descriptor = -1;
  if (is_standard_output(path_)) {
    descriptor = dup(STDOUT_FILENO);
  } else if (exists && target.parent_path() == descriptors) {
    descriptor = dup(std::stoi(target.filename()));
  } else if (exists && !S_ISREG(earlier.st_mode)) {
    descriptor = open(path_.c_str(), O_WRONLY | O_CLOEXEC);
  } else if (exists && ((earlier.st_mode & 0222U) == 0 || access(path_.c_str(), W_OK) != 0)) {
    throw DataError(fmt::format("cannot write {}: it is read-only", path_.string()));
  } else {
    target_ = target;
    descriptor = open_unnamed();
  }
  stream_.reset(descriptor < 0 ? nullptr : fdopen(descriptor, "w"));
  if (!stream_) {
    fail();
  }
  is_terminal_ = isatty(descriptor) != 0;
}

int OutputFile::open_unnamed() const {
  int descriptor = open(target_.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
  if (descriptor < 0) {
    // NFS has no unnamed files, so there one loses its name, and commit() copies it.
    const HeldSignals held;
    const std::filesystem::path name = temporary_beside(target_);
    descriptor = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0600);
    if (descriptor >= 0) {
      unlink(name.c_str());
    }
  }
  return descriptor;
}

void OutputFile::write(std::string_view text) {
  const std::string shown = is_terminal_ ? without_controls(text, "\n\t") : "";
  text = is_terminal_ ? shown : text;
  if (std::fwrite(text.data(), 1, text.size(), stream_.get()) != text.size()) {
    fail();
  }
}

void OutputFile::commit() {
  if (std::fflush(stream_.get()) != 0 || (!target_.empty() && fsync(fileno(stream_.get())) != 0)) {
    fail();
  }
  if (!target_.empty()) {
    replace_target();
  }
}

void OutputFile::replace_target() const {
  const HeldSignals held;
  const int unnamed = fileno(stream_.get());
  struct stat earlier{};
  const bool exists = stat(target_.c_str(), &earlier) == 0;
  // A new file could not stand for one that has other names, or an owner whom we cannot give it.
  if (exists && (earlier.st_nlink > 1 || fchown(unnamed, earlier.st_uid, earlier.st_gid) != 0)) {
    return copy_contents(unnamed, target_) ? void() : fail();
  }
  const std::filesystem::path name = temporary_beside(target_);
  const std::string handle = fmt::format("/proc/self/fd/{}", unnamed);
  const bool named =
      linkat(AT_FDCWD, handle.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0 ||
      copy_contents(unnamed, name);
  if (named && exists && chown(name.c_str(), earlier.st_uid, earlier.st_gid) == 0) {
    chmod(name.c_str(), earlier.st_mode);
  }
  if (!named || std::rename(name.c_str(), target_.c_str()) != 0) {
    const int cause = errno;
    unlink(name.c_str());
    errno = cause;
    fail();
  }
}

void OutputFile::fail() const {
  const std::string cause = std::generic_category().message(errno);
  throw DataError(
      fmt::format("cannot write {}: {}", path_ == "-" ? "standard output" : path_.string(), cause));
}

void write_file(const std::filesystem::path& path, std::string_view text) {
  OutputFile output(path);
  output.write(text);
  output.commit();
}

bool is_standard_output(const std::filesystem::path& path) {
  struct stat named{};
  struct stat standard{};
  return path == "-" || (stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &standard) == 0 &&
                         named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw DataError(fmt::format("cannot create folder {}: {}", folder.string(), error.message()));
  }
}

}  // namespace rbfn::internal
