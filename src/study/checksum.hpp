#pragma once

#include <fmt/format.h>

#include <boost/crc.hpp>
#include <cstdint>
#include <string>

namespace rbfn::study {

/// CRC-64/ECMA-182. Checkpoints and result folders hold it, so it must never change.
class Checksum {
 public:
  template <class Values>
  Checksum& add(const Values& values) {
    const auto size = static_cast<std::int64_t>(values.size());
    crc_.process_bytes(&size, sizeof size);
    crc_.process_bytes(values.data(), size * sizeof *values.data());
    return *this;
  }
  [[nodiscard]] std::string text() const { return fmt::format("{:016x}", crc_.checksum()); }

 private:
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693> crc_;
};

}  // namespace rbfn::study
