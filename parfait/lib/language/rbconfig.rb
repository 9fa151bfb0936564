# frozen_string_literal: true

# What libraries ask about the platform. There is no Ruby installation, so nothing here names one.
module RbConfig
  CONFIG = {
    "host_cpu" => RUBY_PLATFORM.partition("-").first, "target_cpu" => RUBY_PLATFORM.partition("-").first,
    "host_os" => RUBY_PLATFORM.partition("-").last, "target_os" => RUBY_PLATFORM.partition("-").last,
    "arch" => RUBY_PLATFORM, "ruby_version" => RUBY_VERSION, "RUBY_PROGRAM_VERSION" => RUBY_VERSION,
    "MAJOR" => "4", "MINOR" => "0", "TEENY" => "0", "ruby_install_name" => RUBY_ENGINE,
    "RUBY_INSTALL_NAME" => RUBY_ENGINE, "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "PATH_SEPARATOR" => ":"
  }.dup

  SIZEOF = {
    "char" => 1, "short" => 2, "int" => 4, "long" => Risc::WORD_BYTES, "long long" => 8, "float" => 4, "double" => 8,
    "void*" => Risc::WORD_BYTES, "size_t" => Risc::WORD_BYTES
  }.freeze
end
