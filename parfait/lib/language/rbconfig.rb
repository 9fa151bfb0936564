# frozen_string_literal: true

# What libraries ask about the platform. There is no Ruby installation, so its folders are in the virtual root.
module RbConfig
  CONFIG = {
    "host_cpu" => RUBY_PLATFORM.partition("-").first, "target_cpu" => RUBY_PLATFORM.partition("-").first,
    "host_os" => RUBY_PLATFORM.partition("-").last, "target_os" => RUBY_PLATFORM.partition("-").last,
    "arch" => RUBY_PLATFORM, "ruby_version" => RUBY_VERSION, "RUBY_PROGRAM_VERSION" => RUBY_VERSION,
    "MAJOR" => "4", "MINOR" => "0", "TEENY" => "0", "ruby_install_name" => RUBY_ENGINE,
    "RUBY_INSTALL_NAME" => RUBY_ENGINE, "EXEEXT" => "", "DLEXT" => "so", "SOEXT" => "so", "PATH_SEPARATOR" => ":",
    "host" => RUBY_PLATFORM, "target" => RUBY_PLATFORM, "build" => RUBY_PLATFORM, "sitearch" => RUBY_PLATFORM,
    "host_vendor" => "unknown", "target_vendor" => "unknown", "RUBY_API_VERSION" => "4.0", "RUBY_BASE_NAME" => "ruby",
    "prefix" => "/solder", "exec_prefix" => "/solder", "bindir" => "/solder/bin", "libdir" => "/solder/ruby",
    "datadir" => "/solder/share", "mandir" => "/solder/share/man", "sysconfdir" => "/etc",
    "rubylibprefix" => "/solder/ruby", "rubylibdir" => "/solder/ruby/lib", "rubyarchdir" => "/solder/stdlib",
    "archdir" => "/solder/stdlib", "sitedir" => "/solder/ruby/site", "sitelibdir" => "/solder/ruby/sitelib",
    "sitearchdir" => "/solder/ruby/sitearch", "vendordir" => "/solder/ruby/vendor",
    "vendorlibdir" => "/solder/ruby/vendorlib", "vendorarchdir" => "/solder/ruby/vendorarch"
  }.dup

  SIZEOF = {
    "char" => 1, "short" => 2, "int" => 4, "long" => Risc::WORD_BYTES, "long long" => 8, "float" => 4, "double" => 8,
    "void*" => Risc::WORD_BYTES, "size_t" => Risc::WORD_BYTES
  }.freeze

  # There is no such file, so starting it raises.
  def self.ruby = "#{CONFIG["bindir"]}/#{CONFIG["ruby_install_name"]}"
end
